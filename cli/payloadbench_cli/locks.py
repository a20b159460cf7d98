"""File locks, which the kernel releases when their holder dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from payloadbench_cli.terminal import step


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def exclusive(folder: Path) -> Iterator[int]:
    """Be the only process that writes `folder`. Yields the lock's descriptor."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("a") as file:
        if not try_lock(file):
            with step(f"Waiting for another set-up of {folder}"):
                fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()
