"""Compressing many messages on the other cores, in helpers that run this module.

Threads would not do: each short call would wait for the GIL while the next format is encoded.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from payloadbench.compression import Levels, compressed_sizes

# Work is counted in bytes. Setting the compressors up for a message takes as long as this many.
_BYTES_A_MESSAGE = 1_000
# About a tenth of a second. Less is not worth handing over.
_SLICE = 2_000_000
_MOST_HELPERS = 4


def is_long(messages: Sequence[bytes]) -> bool:
    return sum(map(len, messages)) + _BYTES_A_MESSAGE * len(messages) > _SLICE


@dataclass(frozen=True)
class Promised:
    slices: list[Future[dict[str, int]]]

    def done(self) -> bool:
        return all(each.done() for each in self.slices)

    def sizes(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for each in self.slices:
            totals.update(each.result())
        return dict(totals)


class Helpers:
    """They start with the first work. What waits for them lies on disk, not in memory."""

    def __init__(self, levels: Levels) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, levels.model_dump_json()]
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

    def compress(self, messages: Sequence[bytes]) -> Promised:
        futures = []
        for part in _slices(messages):
            with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as file:
                file.write(msgspec.msgpack.encode(part))
            futures.append(self._threads.submit(self._ask, file.name))
        return Promised(futures)

    def _ask(self, path: str) -> dict[str, int]:
        if (thread := threading.get_ident()) not in self._by_thread:
            pipe = subprocess.PIPE
            self._by_thread[thread] = subprocess.Popen(self._command, 0, stdin=pipe, stdout=pipe)
        helper = self._by_thread[thread]
        assert helper.stdin and helper.stdout
        with suppress(BrokenPipeError):
            helper.stdin.write(os.fsencode(path) + b"\n")
        if not (answer := helper.stdout.readline()):
            # Valid levels on plain bytes leave no other way to fail.
            raise MemoryError
        return msgspec.json.decode(answer, type=dict[str, int])


def _slices(messages: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    start = work = 0
    for end, length in enumerate(map(len, messages), 1):
        work += length + _BYTES_A_MESSAGE
        if work >= _SLICE or end == len(messages):
            yield messages[start:end]
            start, work = end, 0


def _serve(levels: Levels) -> None:
    # The uncompressed sizes, and any timings on this machine, come first.
    os.nice(5)
    for line in sys.stdin:
        path = Path(line.removesuffix("\n"))
        messages = msgspec.msgpack.decode(path.read_bytes())
        path.unlink()
        print(msgspec.json.encode(compressed_sizes(messages, levels)).decode(), flush=True)


if __name__ == "__main__":
    _serve(Levels.model_validate_json(sys.argv[1]))
