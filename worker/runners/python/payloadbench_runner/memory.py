"""Memory by memray, which also sees what native libraries allocate. tracemalloc does not."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import memray
from memray._memray import compute_statistics

from payloadbench_runner.case import Case, settle

# Of a payload's many messages, this many are traced, spread evenly over their sizes.
MOST_MESSAGES = 2000
# A peak needs a trace of its own for each message.
MOST_PEAKS = 9


def measure(case: Case) -> tuple[float | None, float, float | None]:
    """Retained, allocated and peak bytes for one message."""
    # The conductor removes the program's folder, even if this process is killed.
    path = f"{case.program.__file__}.trace"
    program = case.program
    if case.compresses:
        packed = _spread(case.compressed, MOST_MESSAGES)
        return None, _traffic(program.decompress, packed, path)[0] / len(packed), None

    def decode_read(message: bytes) -> None:
        program.read(program.decode(message))

    messages = _spread(case.messages, MOST_MESSAGES)
    allocated, peak = _traffic(decode_read, messages, path)
    if len(messages) > 1:
        few = _spread(messages, MOST_PEAKS)
        peak = sum(_traffic(decode_read, [message], path)[1] for message in few) / len(few)
    return _retained(program.decode, messages, path), allocated / len(messages), peak


def _traffic(
    work: Callable[[bytes], object], messages: Sequence[bytes], path: str
) -> tuple[float, float]:
    """All the bytes allocated, and the most that were live at once."""
    each = iter(messages)
    with _trace(path):
        for message in each:
            work(message)
            # Without this, one message's objects would be recycled unseen for the next.
            gc.collect()
    statistics = compute_statistics(path)
    os.remove(path)
    return statistics.total_memory_allocated, statistics.peak_memory_allocated


def _retained(decode: Callable[[bytes], object], messages: Sequence[bytes], path: str) -> float:
    held: list[object] = [None] * len(messages)
    places = list(enumerate(messages))
    with _trace(path):
        for index, message in places:
            # A copy of the input, which stays alive only if the result points into it.
            held[index] = decode(bytes(memoryview(message)))
        gc.collect()
    with memray.FileReader(path) as reader:
        total = sum(record.size for record in reader.get_leaked_allocation_records())
    os.remove(path)
    return total / len(messages)


@contextmanager
def _trace(path: str) -> Iterator[None]:
    destination = memray.FileDestination(path, overwrite=True, compress_on_exit=False)
    tracker = memray.Tracker(destination=destination, trace_python_allocators=True)
    # A full collection empties CPython's free lists, whose objects are reused without allocating.
    settle()
    with tracker:
        # memray's profile hook makes CPython allocate a frame object for every call.
        sys.setprofile(None)
        yield


def _spread(messages: Sequence[bytes], most: int) -> list[bytes]:
    ordered = sorted(messages, key=len)
    count = min(most, len(ordered))
    return [ordered[int((index + 0.5) * len(ordered) / count)] for index in range(count)]
