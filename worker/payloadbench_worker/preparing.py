"""The prepare task: encode a run's uploads in every format, storing each size as it comes."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast, get_args

from sqlalchemy.orm import Session

from payloadbench.limits import Limits
from payloadbench.prepare.events import Encoded, Event, Job, Read, SchemaReady
from payloadbench.results import Skipped
from payloadbench.splitting.parts import split
from payloadbench.splitting.types import Piece, Remainder
from payloadbench.store import encodings
from payloadbench.store.deliveries import save_deliveries
from payloadbench.store.parts import add_parts, gather
from payloadbench.store.runs import job_of
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import add_task, finish_task
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.sizing import Compressed, Delivered, prepare_and_deliver, prepare_sizes

PRELOAD = [prepare_and_deliver.__module__, split.__module__]
_SETTING = "PAYLOADBENCH_PREPARE_SECONDS"
# Less than this says little of the time that is left.
_BASIS_SECONDS = 1


def prepare_run(attempt: Attempt) -> None:
    seconds = attempt.settings.prepare_seconds
    begun = attempt.write(partial(_begin, attempt.settings.limits))
    if begun is None:
        return
    job, listed = begun
    if job.options.split:
        *pieces, rest = attempt.in_child(
            split, job, (Piece, Remainder), seconds=seconds, setting=_SETTING
        )
        assert isinstance(rest, Remainder)
        attempt.write(partial(add_parts, cast(list[Piece], pieces), rest))
        return
    events: Iterator[Event | Compressed | Delivered] = attempt.in_child(
        partial(prepare_and_deliver, seconds=seconds) if listed else prepare_sizes,
        job,
        (*get_args(Event), Compressed, Delivered),
        seconds=seconds,
        setting=_SETTING,
    )
    tally, delivered = _Tally(), None
    for event in events:
        if isinstance(event, Delivered):
            delivered = event
            continue
        tally.count(event)
        attempt.write(partial(_store, event, tally))
    attempt.write(partial(_finish, delivered))


def _begin(limits: Limits, session: Session, run: RunRow, task: TaskRow) -> tuple[Job, bool] | None:
    if run.options.get("split") and run.left_out is not None:
        gather(session, run, task)
        return None
    encodings.clear_encodings(session, run)
    return job_of(session, run, limits), run.kind == "listed"


@dataclass
class _Tally:
    """Each size takes two steps, of about the same length: encoding and compressing."""

    expected: int = 0
    encoded: int = 0
    compressed: int = 0
    read_at: float = 0

    def count(self, event: Event | Compressed) -> None:
        if isinstance(event, Read):
            self.expected, self.read_at = event.expected, time.monotonic()
        self.encoded += isinstance(event, Encoded | Skipped)
        self.compressed += isinstance(event, Compressed | Skipped) or (
            isinstance(event, Encoded) and bool(event.size.compressed)
        )

    def show(self, task: TaskRow) -> None:
        task.label = "Measuring deliveries"
        for step, done in (("Compressing", self.compressed), ("Encoding", self.encoded)):
            if done < self.expected:
                task.label = f"{step}: {done} of {self.expected} sizes"
        task.fraction = min((self.encoded + self.compressed) / (2 * self.expected or 1), 1.0)
        spent, task.seconds_left = time.monotonic() - self.read_at, None
        if 0 < task.fraction < 1 and spent > _BASIS_SECONDS:
            task.seconds_left = spent * (1 / task.fraction - 1)


def _store(
    event: Event | Compressed, tally: _Tally, session: Session, run: RunRow, task: TaskRow
) -> None:
    match event:
        case Read():
            run.payloads = [info.model_dump() for info in event.payloads]
            run.notes, run.roots, run.unfilled = event.notes, event.roots, event.unfilled
        case SchemaReady():
            encodings.save_schema(session, run.id, event.format, event.schema)
        case Encoded():
            encodings.save_encoding(session, run.id, tally.encoded, event)
        case Compressed():
            encodings.update_size(session, run.id, event.size)
        case Skipped() if event.model_dump() not in run.skipped:
            run.skipped = [*run.skipped, event.model_dump()]
    tally.show(task)


def _finish(delivered: Delivered | None, session: Session, run: RunRow, task: TaskRow) -> None:
    encodings.mark_encoded(session, run)
    if delivered:
        save_deliveries(session, run.id, delivered.found, delivered.dictionaries)
    if run.options["profile"] != "size":
        add_task(session, run, "measure")
    finish_task(session, run, task)
