"""Measures a plan. This is the conductor's entry point, and it knows nothing of the database."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench_worker.conductor.budget import Budget, too_slow
from payloadbench_worker.conductor.environment import describe
from payloadbench_worker.conductor.events import Event, Progress, Started
from payloadbench_worker.conductor.figures import publish
from payloadbench_worker.conductor.host import Host
from payloadbench_worker.conductor.metrics import operations
from payloadbench_worker.conductor.plan import ROUNDS, Plan, select_codecs
from payloadbench_worker.conductor.process import RunnerError
from payloadbench_worker.conductor.progress import Reporter
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.runner_pb2 import Greeting
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Codec, Runtime
from payloadbench_worker.runtimes.registry import RUNTIMES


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
    if not (codecs and formats and ROUNDS[plan.profile]):
        return
    environment = describe(runtime, codecs, _greeting(runtime, codecs[0], budget))
    yield Started(environment=environment)
    yield Progress(activity=f"Generating code for {runtime.id}", done=0)
    with TemporaryDirectory(prefix="payloadbench-") as folder:
        stage = Stage(plan, runtime, Path(folder))
        for codec in codecs:
            yield from stage.add(codec)
        yield from _rounds(plan, runtime, stage.trials, budget, environment.id)
    yield Progress(activity="Finished", done=1, seconds_left=0)


def _rounds(
    plan: Plan, runtime: Runtime, trials: Sequence[Trial], budget: Budget, environment: str
) -> Iterator[Event]:
    rounds = ROUNDS[plan.profile]
    reporter = Reporter(rounds, budget)
    active = list(trials)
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
        reporter.begin_round(number + 1, starting + sum(trial.seconds for trial in active))


def _greeting(runtime: Runtime, codec: Codec, budget: Budget) -> Greeting | None:
    with closing(Host(codec, runtime.command(), budget.patience)) as host:
        try:
            return host.greeting()
        except RunnerError:
            # The first round meets the same failure, and reports it.
            return None
