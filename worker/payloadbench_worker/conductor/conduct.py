"""Measures a plan. This is the conductor's entry point, and it knows nothing of the database."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench.statistics.comparison import LOOKS
from payloadbench_worker.conductor.budget import Budget, too_slow
from payloadbench_worker.conductor.close_calls import narrow
from payloadbench_worker.conductor.environment import describe
from payloadbench_worker.conductor.events import Dropped, Event, Progress, Started
from payloadbench_worker.conductor.figures import fit_timings, publish
from payloadbench_worker.conductor.host import Host
from payloadbench_worker.conductor.metrics import operations
from payloadbench_worker.conductor.partial import partial_cases
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.conductor.process import RunnerError
from payloadbench_worker.conductor.progress import Reporter
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.runner_pb2 import Greeting
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Codec, Runtime
from payloadbench_worker.runtimes.registry import RUNTIMES

# What close calls may cost, as a share of the time that the rounds before them took.
CLOSE_CALLS_SHARE = 0.35


def conduct(plan: Plan, runtime: Runtime | None = None) -> Iterator[Event]:
    """`runtime` stands in for the registered one. Closing the iterator stops every runner."""
    runtime = runtime or RUNTIMES[plan.runtime]
    budget = Budget(plan.budget_seconds)
    plan = replace(plan, cases=[case.for_codecs() for case in plan.cases])
    formats = {case.bundle.format for case in plan.cases}
    codecs = [
        codec
        for codec in select_codecs(runtime, plan.codecs)
        if (codec.compression or codec.format in formats) and operations(codec, plan.profile)
    ]
    if not (codecs and formats and plan.rounds):
        return
    environment = describe(runtime, codecs, _greeting(runtime, codecs[0], budget))
    yield Started(environment=environment)
    yield Progress(activity=f"Generating code for {runtime.id}", done=0)
    for found in partial_cases(list(plan.cases)):
        if isinstance(found, Dropped):
            yield found
        else:
            plan.cases.append(found)
    with TemporaryDirectory(prefix="payloadbench-") as folder:
        stage = Stage(plan, runtime, Path(folder), budget)
        yield from stage.add(*codecs)
        yield from _rounds(plan, runtime, stage.trials, budget, environment.id)
    if (drift := fit_timings(stage.trials).drift) > 1:
        slower = f"The slowest round took {drift - 1:.0%} longer than the quickest, for all codecs"
        details = environment.details | {"drift": f"{slower}. Figures have that taken out"}
        yield Started(environment=environment.model_copy(update={"details": details}))
    yield Progress(activity="Finished", done=1, seconds_left=0)


def _rounds(
    plan: Plan, runtime: Runtime, trials: Sequence[Trial], budget: Budget, environment: str
) -> Iterator[Event]:
    rounds = plan.rounds
    reporter = Reporter(rounds, budget)
    active, allowance = list(trials), 0.0
    for number in range(1, rounds + 1):
        began = time.monotonic()
        with closing(Round(runtime, plan.profile, active, budget)) as current:
            yield from reporter.follow("starting", current.start())
            starting = time.monotonic() - began
            yield from reporter.follow("first decode with", current.first_decodes(number))
            if number == 1:
                yield from reporter.follow("verifying", current.verify())
            yield from reporter.follow("timing", current.time())
            if number == 1:
                yield from publish(trials, environment)
                yield from reporter.follow("measuring the memory of", current.measure_memory())
        active = [trial for trial in active if trial.active]
        if left := rounds - number:
            for trial in too_slow(active, left, budget.left() - starting):
                trial.shortfall = f"Only {number} of {rounds} rounds fitted in the time budget."
                active.remove(trial)
        yield from publish(trials, environment)
        if not active:
            return
        seconds = starting + sum(trial.seconds for trial in active)
        if plan.profile != "quick" and not plan.is_joint:
            least = runtime.pace(active[0].codec).close_calls
            allowance = max(CLOSE_CALLS_SHARE * rounds * seconds, least)
        reporter.begin_round(number + 1, seconds * (rounds - number) + allowance)

    # Each further round has only the timings that a verdict cannot yet tell apart.
    deadline = time.monotonic() + min(allowance, budget.left())
    for number in range(rounds + 1, round(rounds * LOOKS[-1]) + 1):
        if (number - 1) / rounds in LOOKS:
            active = narrow(active, fit_timings(trials), plan.baseline)
        spare = deadline - time.monotonic()
        if not active or sum(trial.seconds for trial in active) >= spare:
            return
        reporter.begin_round(number, spare)
        with closing(Round(runtime, plan.profile, active, budget)) as current:
            yield from reporter.follow("starting", current.start())
            yield from reporter.follow("timing", current.time())
        active = [trial for trial in active if trial.active]
        yield from publish(trials, environment)


def _greeting(runtime: Runtime, codec: Codec, budget: Budget) -> Greeting | None:
    with closing(Host(codec, runtime.command(), budget.patience)) as host:
        try:
            return host.greeting()
        except RunnerError:
            # The first round meets the same failure, and reports it.
            return None
