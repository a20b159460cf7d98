"""Times one operation of one trial within one round."""

import random
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.host import Host
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Pace

SECOND = 1e9
# A batch spans at least this many steps of the runner's clock.
CLOCK_STEPS = 100
# Cold caches are lost in a pass this long, and discarding one would double its cost.
LONG_PASS_NS = 0.02 * SECOND
# Warm-up goes on while batches still gain this much.
STILL_WARMING = 0.05


class Timer:
    def __init__(
        self, trial: Trial, metric: str, operation: pb.Operation, host: Host, pace: Pace
    ) -> None:
        self.trial = trial
        self.batches = 0
        self._metric = metric
        self._operation = operation
        self._host = host
        # These two follow the whole jobs that they are part of, so their code is warm already.
        is_part = operation in (pb.DECODE, pb.ENCODE)
        self._pace = replace(pace, warm_up=pace.warm_up / 3) if is_part else pace
        self._generation = 0
        self._passes = 1
        self._pass_ns = 0.0
        self._warmed_up = True
        self._timed: list[tuple[int, pb.Timing]] = []

    def warm_up(self) -> None:
        """Run until steady, and find how many passes make a batch."""
        pace, step = self._pace, self._host.greeting().clock_step_ns
        batch_ns = max(pace.batch * SECOND, CLOCK_STEPS * step)
        history: list[float] = []
        spent, since_compiling, passes = 0.0, 0.0, 1
        while True:
            timing = self._run(passes, discard_first=False)
            took = max(timing.ns if timing.ns >= 10 * step else timing.wall_ns, 1)
            spent += took
            since_compiling = 0 if timing.compiled else since_compiling + took
            self._pass_ns = took / passes
            if took >= batch_ns / 4:
                history.append(self._pass_ns)
            steady = _steady(history)
            settled = steady and since_compiling >= pace.warm_up * SECOND
            if settled or (history and spent >= pace.warm_up_cap * SECOND):
                break
            # Half batches, which reach three readings sooner. A first call is too slow to go by.
            passes = min(ceil(batch_ns / 2 / self._pass_ns), passes * 100)
        self._warmed_up = steady or len(history) < 3
        self._generation = self._host.generation
        self._passes = max(1, round(batch_ns / self._pass_ns))
        fewest = 3 if self._pass_ns < LONG_PASS_NS else 1
        self.batches = max(fewest, round(pace.timed * SECOND / (self._passes * self._pass_ns)))

    def rewarm(self) -> None:
        """Discard batches until nothing has been compiled for the pace's `rewarm`."""
        if self._pass_ns >= LONG_PASS_NS:
            return
        pace, spent, since_compiling = self._pace, 0.0, 0.0
        while since_compiling < pace.rewarm * SECOND and spent < pace.warm_up_cap * SECOND:
            timing = self._run(self._passes, discard_first=False)
            spent += timing.wall_ns
            since_compiling = 0 if timing.compiled else since_compiling + timing.ns

    def run_batch(self) -> None:
        self._host.start()
        if self._generation != self._host.generation:
            self.warm_up()
        timing = self._run(self._passes, discard_first=self._pass_ns < LONG_PASS_NS)
        self._timed.append((self._passes, timing))

    def record(self) -> None:
        """Add the round's sample: the mean, since a median would hide the collector's share."""
        calls = sum(passes for passes, _ in self._timed) * len(self.trial.case.bundle.messages)
        clock_ns = sum(timing.ns for _, timing in self._timed)
        wall_ns = sum(timing.wall_ns for _, timing in self._timed)
        series = self.trial.series[self._metric]
        series.add(clock_ns, wall_ns, calls=calls)
        series.warmed_up &= self._warmed_up

    def _run(self, passes: int, *, discard_first: bool) -> pb.Timing:
        request = pb.Time(
            case_id=self.trial.staged.id,
            operation=self._operation,
            passes=passes,
            discard_first=discard_first,
        )
        return self._host.ask(self.trial, pb.Request(time=request)).timing


def interleave(timers: Sequence[Timer]) -> list[Timer]:
    """One entry a batch, shuffled so that each timer's batches spread over the whole round."""
    placed = [
        ((index + random.random()) / timer.batches, timer)
        for timer in timers
        for index in range(timer.batches)
    ]
    return [timer for _, timer in sorted(placed, key=lambda pair: pair[0])]


def _steady(history: Sequence[float]) -> bool:
    return len(history) >= 3 and min(history[-2:]) >= min(history[:-2]) * (1 - STILL_WARMING)
