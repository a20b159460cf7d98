"""Work on the other cores, in processes that run this module.

Threads would not do: each short call of a compressor would wait for the GIL.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_MOST_HELPERS = 4


class Helpers:
    """They start with the first work. What waits for them lies on disk, not in memory."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_HELPERS))
        self._by_thread: dict[int, subprocess.Popen[bytes]] = {}
        self._folder = tempfile.TemporaryDirectory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        for helper in self._by_thread.values():
            helper.communicate()
        self._folder.cleanup()

    def submit(self, work: Callable[[Argument], Result], argument: Argument) -> Future[Result]:
        """`work` must be importable by its name."""
        with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as file:
            pickle.dump((work, argument), file)
        return self._threads.submit(self._ask, file.name)

    def map(self, work: Callable[[Argument], Result], each: Iterable[Argument]) -> list[Result]:
        return [future.result() for future in [self.submit(work, argument) for argument in each]]

    def _ask(self, path: str) -> Any:
        if (thread := threading.get_ident()) not in self._by_thread:
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            self._by_thread[thread] = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        helper = self._by_thread[thread]
        assert helper.stdin and helper.stdout
        with suppress(BrokenPipeError):
            os.write(helper.stdin.fileno(), os.fsencode(path) + b"\n")
        try:
            answer = pickle.load(helper.stdout)
        except EOFError:
            # It answers with any other failure.
            raise MemoryError from None
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve() -> None:
    # The uncompressed sizes, and any timings on this machine, come first.
    os.nice(5)
    for line in sys.stdin:
        path = Path(line.removesuffix("\n"))
        work, argument = pickle.loads(path.read_bytes())
        path.unlink()
        try:
            answer = work(argument)
        except Exception as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
