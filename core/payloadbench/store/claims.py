"""How workers take tasks, and prove at each write that a task is still theirs."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import (
    ColumnElement,
    Text,
    and_,
    any_,
    case,
    exists,
    func,
    or_,
    select,
    true,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session, aliased

from payloadbench.run import ACTIVE
from payloadbench.store.family import touch_parent
from payloadbench.store.tables.runs import FileRow, RunRow
from payloadbench.store.tables.work import ErrandRow, Queue, TaskRow, TurnRow
from payloadbench.store.tasks import retry_task

# Or an errand on an old run would go ahead of the sizes of newer ones.
_HAS_ERRAND = TaskRow.errand_id.is_not(None)
# A run with no more than this has its sizes in a few seconds.
SMALL_RUN_BYTES = 1_000_000
_ARCHIVE, _USUAL_INFLATION = r"\.(zip|t?gz|zst|br)$", 10
# A split run has many parts, and the runs that come after it should not wait for them all.
_IS_BULK = RunRow.parent_id.is_not(None) & TaskRow.errand_id.is_(None)


class SupersededError(Exception):
    """The run was cancelled or deleted, or the task went to another attempt."""


@dataclass(frozen=True)
class Claim:
    task_id: int
    attempt: int
    run_id: str
    runtime: str | None
    errand_id: str | None
    parent_id: str | None = None


def claim_task(
    session: Session,
    queue: Queue,
    runtimes: Collection[str],
    worker_id: str,
    lease: timedelta,
    *,
    small_only: bool = False,
) -> Claim | None:
    """The oldest task of the project that this queue served least recently."""
    turn = and_(TurnRow.project_id == RunRow.project_id, TurnRow.queue == queue)
    found = session.execute(
        select(TaskRow, RunRow)
        .join(RunRow, RunRow.id == TaskRow.run_id)
        .outerjoin(TurnRow, turn)
        .where(_claimable(queue, runtimes), _is_small() if small_only else true())
        .order_by(TurnRow.served_at.nulls_first(), _IS_BULK, _HAS_ERRAND, RunRow.number, TaskRow.id)
        .limit(1)
        .with_for_update(of=[RunRow, TaskRow], key_share=True, skip_locked=True)
    ).first()
    if found is None:
        return None
    task, run = found
    task.state, task.worker_id, task.lease_until = "claimed", worker_id, func.now() + lease
    task.attempt += 1
    if task.errand_id is None:
        run.status, run.started_at = "running", run.started_at or func.now()
        run.version += 1
    served = insert(TurnRow).values(project_id=run.project_id, queue=queue, served_at=func.now())
    session.execute(
        served.on_conflict_do_update(constraint="turns_pkey", set_={"served_at": func.now()})
    )
    return Claim(task.id, task.attempt, run.id, task.runtime, task.errand_id, run.parent_id)


def has_claimable(session: Session, queue: Queue, runtimes: Collection[str]) -> bool:
    query = select(TaskRow.id).join(RunRow, RunRow.id == TaskRow.run_id)
    return session.scalar(query.where(_claimable(queue, runtimes)).limit(1)) is not None


def hold(session: Session, claim: Claim) -> tuple[RunRow, TaskRow]:
    """Begin a write on behalf of a claim."""
    run = session.get(RunRow, claim.run_id, with_for_update={"key_share": True})
    task = session.scalar(select(TaskRow).where(_current(claim)))
    if run is None or task is None:
        raise SupersededError
    run.version += task.errand_id is None
    if task.runtime:
        touch_parent(session, run)
    return run, task


def renew(session: Session, claim: Claim, lease: timedelta) -> bool:
    """False if the claim is superseded."""
    renewal = update(TaskRow).where(_current(claim)).values(lease_until=func.now() + lease)
    return session.scalar(renewal.returning(TaskRow.id)) is not None


def retry_expired(session: Session) -> None:
    expired = session.execute(
        select(TaskRow, RunRow)
        .join(RunRow, RunRow.id == TaskRow.run_id)
        .where(TaskRow.state == "claimed", TaskRow.lease_until < func.now())
        .with_for_update(key_share=True, skip_locked=True)
    )
    for task, run in expired.all():
        run.version += task.errand_id is None
        retry_task(session, run, task, "Its worker died or lost touch with the database.")


def _current(claim: Claim) -> ColumnElement[bool]:
    return and_(
        TaskRow.id == claim.task_id, TaskRow.attempt == claim.attempt, TaskRow.state == "claimed"
    )


def _is_small() -> ColumnElement[bool]:
    """Judged before anything is read. A sweep can make any payload large."""
    packed = FileRow.name.regexp_match(_ARCHIVE, "i")
    inflated = FileRow.size * case((packed, _USUAL_INFLATION), else_=1)
    weight = select(func.sum(inflated)).where(FileRow.run_id == RunRow.id).scalar_subquery()
    # As text, since Postgres looks into no JSON that holds U+0000.
    no_sweep = RunRow.options.cast(Text).regexp_match(r'"sweep": ?\[\]')
    return and_(weight <= SMALL_RUN_BYTES, no_sweep, ~_IS_BULK)


def _claimable(queue: Queue, runtimes: Collection[str]) -> ColumnElement[bool]:
    source = aliased(RunRow)
    errand = select(ErrandRow.run_ids).where(ErrandRow.id == TaskRow.errand_id).correlate(TaskRow)
    awaits_encoding = exists().where(
        source.id == any_(func.coalesce(errand.scalar_subquery(), RunRow.member_sources)),
        source.status.in_(ACTIVE),
        source.encoder_version.is_(None),
    )
    awaits_parts = exists().where(source.parent_id == RunRow.id, source.status.in_(ACTIVE))
    return and_(
        TaskRow.queue == queue,
        TaskRow.state == "waiting",
        or_(TaskRow.runtime.is_(None), TaskRow.runtime.in_(runtimes)),
        ~awaits_encoding,
        _HAS_ERRAND | ~awaits_parts,
    )
