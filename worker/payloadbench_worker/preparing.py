"""The prepare task: encode a run's uploads in every format, storing each size as it comes."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from sqlalchemy.orm import Session

from payloadbench.limits import Limits
from payloadbench.prepare.events import Encoded, Event, Job, Read, SchemaReady, Upload
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import RunOptions, Skipped
from payloadbench.store import encodings
from payloadbench.store.blobs import read_blob
from payloadbench.store.deliveries import save_deliveries
from payloadbench.store.runs import input_files
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import add_task, finish_task
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.delivering import Delivered, prepare_and_deliver

PRELOAD = [prepare_and_deliver.__module__]


def prepare_run(attempt: Attempt) -> None:
    seconds = attempt.settings.prepare_seconds
    job, listed = attempt.write(partial(_begin, attempt.settings.limits))
    events: Iterator[Event | Delivered] = attempt.in_child(
        partial(prepare_and_deliver, seconds=seconds) if listed else prepare,
        job,
        (*get_args(Event), Delivered),
        seconds=seconds,
        setting="PAYLOADBENCH_PREPARE_SECONDS",
    )
    expected = done = 0
    delivered = None
    for event in events:
        if isinstance(event, Delivered):
            delivered = event
            continue
        expected = event.expected if isinstance(event, Read) else expected
        done += isinstance(event, Encoded | Skipped)
        attempt.write(partial(_store, event, done, expected))
    attempt.write(partial(_finish, delivered))


def _begin(limits: Limits, session: Session, run: RunRow, _: TaskRow) -> tuple[Job, bool]:
    encodings.clear_encodings(session, run)
    uploads: dict[str, list[Upload]] = {"payload": [], "schema": []}
    for file in input_files(session, run.id):
        uploads[file.kind].append(Upload(file.name, read_blob(session, file.blob.id)))
    options = RunOptions.model_validate(run.options)
    return Job(uploads["payload"], uploads["schema"], options, limits), run.kind == "listed"


def _store(
    event: Event, done: int, expected: int, session: Session, run: RunRow, task: TaskRow
) -> None:
    match event:
        case Read():
            run.payloads = [info.model_dump() for info in event.payloads]
            run.notes, run.roots, run.unfilled = event.notes, event.roots, event.unfilled
        case SchemaReady():
            encodings.save_schema(session, run.id, event.format, event.schema)
        case Encoded():
            encodings.save_encoding(session, run.id, done, event)
        case Skipped() if event.model_dump() not in run.skipped:
            run.skipped = [*run.skipped, event.model_dump()]
    if expected:
        task.label = f"Encoding: {min(done, expected)} of {expected} sizes"
        if done >= expected:
            task.label = "Measuring deliveries"
        task.fraction = min(done / expected, 1.0)


def _finish(delivered: Delivered | None, session: Session, run: RunRow, task: TaskRow) -> None:
    encodings.mark_encoded(session, run)
    if delivered:
        save_deliveries(session, run.id, delivered.found, delivered.dictionaries)
    if run.options["profile"] != "size":
        add_task(session, run, "measure")
    finish_task(session, run, task)
