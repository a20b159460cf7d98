"""Messages and progress for the person at the terminal, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

Report = Callable[[str], None]

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def warn(message: str) -> None:
    console.print(Text.assemble(("Warning: ", "yellow"), message))


@contextmanager
def step(title: str) -> Iterator[Report]:
    """Show that `title` is under way. The function yielded sets the detail beside it."""
    started = time.monotonic()
    if console.is_terminal:
        with console.status(Text(title)) as status:
            room = max(console.width - len(title) - 6, 0)
            yield lambda detail: status.update(Text.assemble(title, (f"  {detail[:room]}", "dim")))
    else:
        console.print(f"{title} ...")
        yield lambda detail: None
    console.print(Text.assemble(title, (f": done in {time.monotonic() - started:.1f} s", "dim")))
