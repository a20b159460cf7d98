"""The measure task: conduct one runtime's codecs, storing the figures after each round."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from sqlalchemy.orm import Session

from payloadbench.results import Environment, Measurement, RunOptions, Skipped
from payloadbench.store import reports
from payloadbench.store.compiled import load_compiled, save_compiled
from payloadbench.store.encodings import load_prepared
from payloadbench.store.parts import timed_sources
from payloadbench.store.planning import split_by_runtime
from payloadbench.store.reports import Report
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import finish_task
from payloadbench_worker.adoption.costs import Weighed, weigh
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.conductor.compiled import schema_key
from payloadbench_worker.conductor.conduct import conduct
from payloadbench_worker.conductor.events import (
    Compiled,
    Dropped,
    Event,
    Measured,
    Progress,
    Started,
    TimedCode,
)
from payloadbench_worker.conductor.plan import Case, Plan
from payloadbench_worker.runtimes.registry import RUNTIMES

# Each write makes every open page fetch the run, on the machine that is being measured.
_WRITE_SECONDS = 1.0
# The conductor keeps to the budget itself. The hard cap is for when it cannot.
_GRACE_SECONDS = 600


def measure_run(attempt: Attempt) -> None:
    runtime = attempt.claim.runtime
    if runtime is None:
        attempt.write(split_by_runtime)
        return
    budget = attempt.settings.measure_seconds
    events = attempt.in_child(
        conduct_and_weigh,
        attempt.write(partial(_begin, runtime, budget)),
        (*get_args(Event), Weighed),
        seconds=2 * budget + _GRACE_SECONDS,
        setting="PAYLOADBENCH_MEASURE_SECONDS",
    )
    findings, written = _Findings(runtime), 0.0
    for event in events:
        findings.add(event)
        if isinstance(event, Measured) or time.monotonic() - written > _WRITE_SECONDS:
            attempt.write(findings.store)
            findings.mark_stored()
            written = time.monotonic()
    attempt.write(findings.store)
    attempt.write(finish_task)


def conduct_and_weigh(plan: Plan) -> Iterator[Event | Weighed]:
    yield from conduct(plan)
    # Last, so that no figure waits for it. The members of a joint measuring have their own.
    if not plan.is_joint:
        yield weigh(plan)


def _begin(runtime: str, budget: float, session: Session, run: RunRow, _: TaskRow) -> Plan:
    # Rounds of different attempts cannot be paired, so an earlier attempt's figures go.
    reports.delete_reports(session, run.id, runtime)
    cases: list[Case] = []
    for member, source_ids in enumerate(timed_sources(session, run.member_sources or [run.id])):
        for source_id in source_ids:
            prepared, group = load_prepared(session, source_id), f"{member} {source_id}"
            cases += [Case(prepared.schemas[b.format], b, group) for b in prepared.bundles]
    options = RunOptions.model_validate(run.options)
    baseline = next((each["format"] for each in run.payloads if each.get("format")), "json")
    plan = Plan(runtime, cases, options.profile, options.codecs, options.levels, budget, baseline)
    return with_compiled(session, run, plan)


def with_compiled(session: Session, run: RunRow, plan: Plan) -> Plan:
    schemas = (schema_key(plan.runtime, case) for case in plan.cases)
    return replace(plan, compiled=load_compiled(session, run.project_id, schemas))


def _member(event: Dropped | Measured) -> int:
    return int(event.group.partition(" ")[0])


class _Findings:
    """The conductor's events so far, by member. A group is a member's index and a run's id."""

    def __init__(self, runtime: str) -> None:
        self._runtime = runtime
        self._environment: Environment | None = None
        self._progress: Progress | None = None
        self._measurements: dict[int, dict[object, Measurement]] = defaultdict(dict)
        self._skipped: dict[int, list[Skipped]] = defaultdict(list)
        self._changed: set[int] = set()
        # Files by codec and format.
        self._code: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
        self._new_code: set[tuple[str, str | None]] = set()
        self._new_programs: list[Compiled] = []

    def add(self, event: Event | Weighed) -> None:
        match event:
            case Started():
                self._environment = event.environment
                self._changed.update(self._measurements)
            case Weighed() if self._environment:
                self._environment.adoption = event.costs
                self._changed.update(self._measurements)
            case Progress():
                self._progress = event
            case TimedCode():
                stem = "partial" if event.is_partial else "timed"
                name = f"{stem}.{RUNTIMES[self._runtime].suffix or event.language}"
                self._code[event.codec, event.format][name] = event.code
                self._new_code.add((event.codec, event.format))
            case Compiled():
                self._new_programs.append(event)
            case Dropped():
                self._skipped[_member(event)].append(event.skipped)
                self._changed.add(_member(event))
            case Measured():
                for found in event.measurements:
                    key = (found.payload, found.items, found.codec, found.format, found.metric)
                    self._measurements[_member(event)][key] = found
                self._changed.add(_member(event))

    def store(self, session: Session, run: RunRow, task: TaskRow) -> None:
        for member in self._changed:
            measurements = list(self._measurements[member].values())
            report = Report(self._environment, measurements, self._skipped[member], member)
            reports.save_report(session, run.id, self._runtime, report)
        # The members of a joint measuring have their code already.
        for key in self._new_code if run.members is None else ():
            reports.save_timed_code(session, run.id, *key, self._code[key])
        for made in self._new_programs:
            save_compiled(session, run.id, made.schema_key, made.program_key, made.archive)
        if self._progress is not None:
            task.label, task.fraction = self._progress.activity, self._progress.done
            task.seconds_left = self._progress.seconds_left

    def mark_stored(self) -> None:
        self._changed, self._new_code, self._new_programs = set(), set(), []
