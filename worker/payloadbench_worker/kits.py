"""The task that makes a run's kit for browsers."""

from functools import partial

from sqlalchemy.orm import Session

from payloadbench.devices.kit import AndroidKit, Kit
from payloadbench.store.blobs import blob_of, keep_blobs
from payloadbench.store.devices.kits import save_kit
from payloadbench.store.encodings import load_prepared
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import finish_task
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.runtimes.js.kit import KitFile, KitOrder, make_kit


def prepare_kit(attempt: Attempt) -> None:
    events = attempt.in_child(
        make_kit,
        attempt.write(_begin),
        (KitFile, Kit),
        seconds=attempt.settings.prepare_seconds,
        setting="PAYLOADBENCH_PREPARE_SECONDS",
    )
    for event in events:
        attempt.write(partial(store_kit_event, event))
    attempt.write(finish_task)


def _begin(session: Session, run: RunRow, _: TaskRow) -> KitOrder:
    assert run.rerun_of is not None
    prepared = load_prepared(session, run.rerun_of)
    return KitOrder(prepared.schemas, prepared.bundles)


def store_kit_event(
    event: KitFile | Kit | AndroidKit, session: Session, run: RunRow, _: TaskRow
) -> None:
    if isinstance(event, Kit | AndroidKit):
        save_kit(session, run, event)
    else:
        keep_blobs(session, run.id, blob_of(event.content))
