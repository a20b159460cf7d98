"""Creating, renaming and deleting runs."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from payloadbench.errors import InputError
from payloadbench.limits import Limits
from payloadbench.prepare.events import Job, Upload
from payloadbench.results import RunOptions
from payloadbench.run import ACTIVE, InputKind
from payloadbench.store import blobs
from payloadbench.store.blobs import Blob
from payloadbench.store.errands import delete_errands
from payloadbench.store.errors import BusyError, NotFoundError
from payloadbench.store.tables.blobs import BlobUseRow
from payloadbench.store.tables.runs import FileRow, RunKind, RunRow, ShareRow
from payloadbench.store.tables.work import ErrandRow, TaskRow
from payloadbench.store.tasks import add_task

PREVIEW_LIFE = timedelta(hours=1)
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class InputFile:
    kind: InputKind
    name: str
    blob: Blob


@dataclass(frozen=True)
class NewRun:
    project_id: str
    files: Sequence[InputFile]
    options: RunOptions
    kind: RunKind = "listed"
    name: str | None = None
    branch: str | None = None
    commit: str | None = None
    example: str | None = None
    rerun_of: str | None = None

    def digest(self) -> str:
        """Equal for two requests that ask for the same run."""
        files = [(file.kind, file.name, file.blob.id) for file in self.files]
        asked = {**vars(self), "files": files, "options": self.options.model_dump()}
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()


def create_run(
    session: Session, new: NewRun, limits: Limits, idempotency_key: str | None = None
) -> RunRow:
    blobs.store_blobs(session, [file.blob for file in new.files])
    lock_project(session, new.project_id)
    if idempotency_key and (earlier := _earlier_run(session, new, idempotency_key)):
        return earlier
    check_backlog(session, new.project_id, limits)
    return add_run(session, new, idempotency_key)


def add_run(session: Session, new: NewRun, idempotency_key: str | None = None) -> RunRow:
    """Its files' blobs are already stored."""
    run = RunRow(
        kind=new.kind,
        project_id=new.project_id,
        branch=new.branch,
        commit=new.commit,
        options=new.options.model_dump(),
        example=new.example,
        rerun_of=new.rerun_of,
        idempotency_key=idempotency_key or None,
        request_digest=new.digest(),
        expires_at=func.now() + PREVIEW_LIFE if new.kind == "preview" else None,
    )
    _set_name(run, new.name, new.files)
    session.add(run)
    session.flush()
    session.add_all(
        FileRow(
            run_id=run.id,
            position=position,
            kind=file.kind,
            name=file.name,
            size=file.blob.size,
            blob_id=file.blob.id,
        )
        for position, file in enumerate(new.files)
    )
    blobs.use_blobs(session, run.id, [file.blob for file in new.files])
    add_task(session, run, "prepare")
    return run


def lock_project(session: Session, project_id: str) -> None:
    """Make those who add runs to a project take turns, until the transaction ends."""
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext(project_id))))


def check_backlog(session: Session, project_id: str, limits: Limits) -> None:
    at_work = select(TaskRow.run_id).filter_by(state="claimed")
    waiting = select(func.count()).where(
        RunRow.project_id == project_id,
        RunRow.status.in_(ACTIVE),
        RunRow.id.not_in(at_work),
        RunRow.parent_id.is_(None),
    )
    if session.scalars(waiting).one() >= limits.max_waiting_runs:
        refusal = limits.refusal("max_waiting_runs", "The number of this project's waiting runs")
        raise BusyError(refusal.title, refusal.detail, retry_seconds=10)


def get_run(session: Session, run_id: str, *, lock: bool = False) -> RunRow:
    run = session.get(RunRow, run_id, with_for_update={"key_share": True} if lock else None)
    if run is None:
        raise missing_run(run_id)
    return run


def missing_run(run_id: str) -> NotFoundError:
    return NotFoundError(f"There is no run {run_id!r}.")


def input_files(session: Session, run_id: str) -> list[InputFile]:
    rows = session.scalars(select(FileRow).filter_by(run_id=run_id).order_by(FileRow.position))
    return [InputFile(row.kind, row.name, Blob(row.blob_id, row.size)) for row in rows]


def job_of(session: Session, run: RunRow, limits: Limits) -> Job:
    uploads: dict[str, list[Upload]] = defaultdict(list)
    for file in input_files(session, run.id):
        uploads[file.kind].append(Upload(file.name, blobs.read_blob(session, file.blob.id)))
    options = RunOptions.model_validate(run.options)
    return Job(uploads["payload"], uploads["schema"], options, limits, uploads["edit"])


def rename_run(session: Session, run_id: str, name: str) -> None:
    run = get_run(session, run_id, lock=True)
    _set_name(run, name, input_files(session, run_id))
    run.version += 1


def delete_runs(session: Session, run_ids: Collection[str]) -> None:
    """With them go their links, what was derived from them, and blobs that no other run uses."""
    # A parent is locked before its parts, and cannot get more of them meanwhile.
    locked = select(RunRow.id).order_by(RunRow.id).with_for_update()
    ids = list(session.scalars(locked.where(RunRow.id.in_(run_ids))))
    found = ids.copy()
    while found:
        derived = or_(
            RunRow.parent_id.in_(found),
            RunRow.members.overlap(found),
            (RunRow.kind == "reencoding") & RunRow.rerun_of.in_(found),
        )
        found = list(session.scalars(locked.where(derived)))
        ids += found
    used = set(session.scalars(select(BlobUseRow.blob_id).where(BlobUseRow.run_id.in_(ids))))
    session.execute(delete(ShareRow).where(ShareRow.run_ids.overlap(ids)))
    session.execute(delete(RunRow).where(RunRow.id.in_(ids)))
    delete_errands(session, ErrandRow.run_ids.overlap(ids), *used)


def _earlier_run(session: Session, new: NewRun, key: str) -> RunRow | None:
    run = session.scalar(select(RunRow).filter_by(project_id=new.project_id, idempotency_key=key))
    if run is not None and run.request_digest != new.digest():
        raise InputError(
            "The Idempotency-Key was used for another request",
            f"It made the run {run.id}, from other files or fields. Send a new key.",
        )
    return run


def _set_name(run: RunRow, name: str | None, files: Sequence[InputFile]) -> None:
    names = [file.name for file in files if file.kind == "payload"] or [files[0].name]
    more = f" and {len(names) - 1} more" if len(names) > 1 else ""
    run.name = name or names[0][: MAX_NAME_LENGTH - len(more)] + more
    run.named = bool(name)
    run.search = "\n".join(filter(None, [name, run.branch, run.commit, *names])).lower()
