"""Only one process at a time runs a home's embedded servers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.locks import try_lock


class HomeInUseError(PayloadbenchError):
    def __init__(self, home: Path, holder: str) -> None:
        super().__init__(
            "Payloadbench is already running",
            f"{home} is in use by {holder or 'another process'}. Stop that first, "
            "or set PAYLOADBENCH_HOME to another folder.",
        )


@contextmanager
def home_lock(home: Path, purpose: str) -> Iterator[None]:
    """`purpose` is shown to whoever else wants the home, as in "`payloadbench backup`"."""
    with (home / "run" / "lock").open("a+") as file:
        if not try_lock(file):
            file.seek(0)
            raise HomeInUseError(home, file.read())
        file.truncate(0)
        file.write(f"{purpose} (process {os.getpid()})")
        file.flush()
        yield


def home_holder(home: Path) -> str | None:
    """Who holds the home's lock, if anyone does."""
    try:
        with (home / "run" / "lock").open() as file:
            return None if try_lock(file) else file.read()
    except FileNotFoundError:
        return None
