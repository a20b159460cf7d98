"""One round: fresh processes for each codec, and one sample of each metric from them."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from payloadbench.results import Profile
from payloadbench_worker.conductor import metrics
from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.events import Dropped
from payloadbench_worker.conductor.host import place
from payloadbench_worker.conductor.judge import Judge
from payloadbench_worker.conductor.process import CrashError, HangError, RunnerError
from payloadbench_worker.conductor.timer import Timer, interleave
from payloadbench_worker.conductor.trial import Trial, dropped
from payloadbench_worker.runtimes.base import Runtime

# Each `first_decode` needs a process of its own. A codec with many cases gets three rounds of them.
FIRST_DECODES_A_CODEC = 24
# The share of the budget that verifying may take. The first round's timings need the rest.
VERIFYING_SHARE = 0.4


class Round:
    """Its steps yield the trial that they turn to next, and each trial that they drop."""

    def __init__(
        self, runtime: Runtime, profile: Profile, trials: Sequence[Trial], budget: Budget
    ) -> None:
        self._runtime = runtime
        self._profile = profile
        self._budget = budget
        # Smallest first, so that the large cases are the ones to go if time runs out.
        self._trials = sorted(trials, key=lambda trial: (trial.size, id(trial.case)))
        self._places = dict(place(runtime, self._trials, budget.patience))
        self._hosts = dict.fromkeys(host for hosts in self._places.values() for host in hosts)
        # Kept back until the trial has been verified and timed.
        self._first_decodes: dict[Trial, pb.Timing] = {}

    def start(self) -> Iterator[Trial | Dropped]:
        for host in self._hosts:
            # The same failure comes again below, where it is reported.
            with suppress(RunnerError):
                host.start()
        for host in self._hosts:
            try:
                host.greeting()
            except RunnerError as error:
                yield from self._fail([t for t in self._trials if host in self._places[t]], error)
        for trial in self._trials:
            trial.seconds = 0

    def verify(self) -> Iterator[Trial | Dropped]:
        judge: Judge | None = None
        for trial in self._trials:
            if trial.active and self._budget.left() < self._budget.seconds * (1 - VERIFYING_SHARE):
                yield self._out_of_time(trial)
            if judge is None or judge.case is not trial.case:
                judge = Judge(trial.case)
            yield from self._attempt(trial, partial(self._verify, trial, judge))

    def first_decodes(self, number: int) -> Iterator[Trial | Dropped]:
        cases = Counter(trial.codec for trial in self._trials)
        for trial in random.sample(self._trials, len(self._trials)):
            wanted = number <= max(3, FIRST_DECODES_A_CODEC // cases[trial.codec])
            if wanted and metrics.has_first_decode(trial, self._profile):
                yield from self._attempt(trial, partial(self._first_decode, trial))

    def time(self) -> Iterator[Trial | Dropped]:
        timers = []
        for trial in self._trials:
            if trial.active and not trial.series and self._budget.left() < 0:
                yield self._out_of_time(trial)
            hosts, pace = self._places[trial], self._runtime.pace(trial.codec)
            for metric, operation in metrics.timed(trial, self._profile).items():
                if trial.wanted is None or metric in trial.wanted:
                    timer = Timer(trial, metric, operation, hosts.of(operation), pace)
                    timers.append(timer)
                    yield from self._attempt(trial, timer.warm_up)
        for timer in timers:
            yield from self._attempt(timer.trial, timer.rewarm)
        for timer in interleave(timers):
            yield from self._attempt(timer.trial, timer.run_batch)
        for timer in timers:
            if timer.trial.active:
                timer.record()
        for trial, timing in self._first_decodes.items():
            if trial.active and timing.ns > 0:
                trial.series["first_decode"].add(timing.ns, timing.wall_ns, calls=1)

    def measure_memory(self) -> Iterator[Trial | Dropped]:
        for trial in filter(metrics.has_memory, self._trials):
            if trial.active and self._budget.left() < 0:
                yield self._out_of_time(trial, "memory was measured")
            if not trial.active:
                continue
            yield trial
            try:
                self._measure_memory(trial)
            # Its timings are sound all the same, so the trial goes on.
            except RunnerError as error:
                if isinstance(error, HangError):
                    self._budget.refund_hang()
                reason = f"Memory was not measured, because {_sentence(trial, error)}"
                yield dropped(trial.codec, trial.case, reason)

    def close(self) -> None:
        for host in self._hosts:
            host.close()

    def _verify(self, trial: Trial, judge: Judge) -> None:
        reply = self._ask_once(trial, pb.Request(verify=pb.Verify(case_id=trial.staged.id)))
        trial.losses = judge.losses(trial.codec, reply.evidence)
        trial.changes = judge.changes(reply.evidence) if trial.losses else []

    def _first_decode(self, trial: Trial) -> None:
        self._first_decodes[trial] = self._places[trial].reader.first_decode(trial)

    def _measure_memory(self, trial: Trial) -> None:
        request = pb.Request(measure_memory=pb.MeasureMemory(case_id=trial.staged.id))
        memory = self._ask_once(trial, request).memory
        for metric, figure in metrics.memory_figures(trial.codec, memory).items():
            trial.series[metric].samples.append(figure)

    def _ask_once(self, trial: Trial, request: pb.Request) -> pb.Reply:
        """Later rounds do not repeat this, so it stays out of the trial's cost."""
        seconds = trial.seconds
        reader, writer = self._places[trial]
        reply = (writer if request.HasField("verify") else reader).ask(trial, request)
        trial.seconds = seconds
        return reply

    def _attempt(self, trial: Trial, work: Callable[[], None]) -> Iterator[Trial | Dropped]:
        if not trial.active:
            return
        yield trial
        try:
            work()
        except CrashError as error:
            # The first may have been no fault of the codec's, such as a kill from outside.
            if trial.crashed:
                yield from self._fail([trial], error)
            trial.crashed = True
            yield from self._attempt(trial, work)
        except HangError as error:
            # Waiting as long again for each larger case would teach nothing.
            ours = [each for each in self._trials if each.codec == trial.codec]
            yield from self._fail([each for each in ours if each.size >= trial.size], error)
        except RunnerError as error:
            yield from self._fail([trial], error)

    def _fail(self, trials: Sequence[Trial], error: RunnerError) -> Iterator[Dropped]:
        if isinstance(error, HangError):
            self._budget.refund_hang()
        for trial in trials:
            if trial.active:
                yield trial.drop(_sentence(trial, error))

    def _out_of_time(self, trial: Trial, what: str = "it was timed") -> Dropped:
        event = trial.drop(
            f"The time budget of {self._budget.seconds:.0f} s ran out before {what}."
        )
        trial.shortfall = "Only one round fitted in the time budget."
        return event


def _sentence(trial: Trial, error: RunnerError) -> str:
    return f"{trial.codec.id} {error}".rstrip(".") + "."
