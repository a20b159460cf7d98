"""The task that makes a run's project for Android."""

from functools import partial

from sqlalchemy.orm import Session

from payloadbench.devices.kit import AndroidKit
from payloadbench.results import RunOptions
from payloadbench.store.encodings import load_prepared
from payloadbench.store.runs import get_run
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import finish_task
from payloadbench_worker.android.project import make_project
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.conductor.plan import Case, Plan
from payloadbench_worker.kits import store_kit_event
from payloadbench_worker.runtimes.js.kit import KitFile


def prepare_android_kit(attempt: Attempt) -> None:
    seconds = attempt.settings.prepare_seconds
    events = attempt.in_child(
        make_project,
        attempt.write(partial(_begin, seconds)),
        (KitFile, AndroidKit),
        seconds=seconds,
        setting="PAYLOADBENCH_PREPARE_SECONDS",
    )
    for event in events:
        attempt.write(partial(store_kit_event, event))
    attempt.write(finish_task)


def _begin(seconds: float, session: Session, maker: RunRow, _: TaskRow) -> Plan:
    assert maker.rerun_of is not None
    prepared = load_prepared(session, maker.rerun_of)
    cases = [Case(prepared.schemas[bundle.format], bundle) for bundle in prepared.bundles]
    levels = RunOptions.model_validate(get_run(session, maker.rerun_of).options).levels
    return Plan("jvm", cases, levels=levels, budget_seconds=seconds)
