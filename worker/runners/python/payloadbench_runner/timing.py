"""The timed loops, and the clock."""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from payloadbench_runner.case import Case

DECODE_READ, DECODE, BUILD_ENCODE, ENCODE, COMPRESS, DECOMPRESS = range(1, 7)
# A CPU clock with longer steps would need batches too long to interleave.
COARSEST_STEP_NS = 50_000


class Clock:
    def __init__(self) -> None:
        self.step = _step(time.process_time_ns)
        self.cpu = self.step <= COARSEST_STEP_NS
        self._read = time.process_time_ns if self.cpu else time.perf_counter_ns
        if not self.cpu:
            self.step = _step(time.perf_counter_ns)

    def time(self, work: Callable[[], object]) -> tuple[int, int]:
        """Nanoseconds on this clock, and on the wall clock."""
        wall = time.perf_counter_ns()
        began = self._read()
        work()
        return self._read() - began, time.perf_counter_ns() - wall


def batch(case: Case, operation: int, passes: int) -> Callable[[], None]:
    program = case.program
    if operation == DECODE_READ:
        return _twice(program.decode, program.read, case.messages * passes)
    if operation == DECODE:
        return _once(program.decode, case.messages * passes)
    if operation == BUILD_ENCODE:
        return _twice(program.build, program.encode, case.values * passes)
    if operation == ENCODE:
        return _once(program.encode, case.built * passes)
    if operation == COMPRESS:
        return _once(program.compress, case.messages * passes)
    if operation == DECOMPRESS:
        return _once(program.decompress, case.compressed * passes)
    raise ValueError(f"unknown operation {operation}")


def _once(function: Callable[[object], object], inputs: Sequence[object]) -> Callable[[], None]:
    def loop() -> None:
        for each in inputs:
            function(each)

    return loop


def _twice(
    first: Callable[[object], object], second: Callable[[object], object], inputs: Sequence[object]
) -> Callable[[], None]:
    def loop() -> None:
        for each in inputs:
            second(first(each))

    return loop


def _step(read: Callable[[], int]) -> int:
    seen = [read()]
    while len(seen) < 6:
        if (now := read()) != seen[-1]:
            seen.append(now)
    return min(later - earlier for earlier, later in pairwise(seen))
