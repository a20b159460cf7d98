"""Errands: what a worker makes of stored runs on request, since the API handles no uploads."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from payloadbench.store.blobs import drop_unused
from payloadbench.store.broker import wake_after_commit
from payloadbench.store.errors import BusyError, ConflictError, NotFoundError
from payloadbench.store.tables.base import JsonObject
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import ErrandKind, ErrandRow, Queue, TaskRow

Made = TypeVar("Made", bound=BaseModel)

_KEPT_FOR = timedelta(days=7)
# How long a failure stands, so that whoever polls learns of it.
_RETRY_AFTER = timedelta(minutes=1)
# Even a share link's holder can ask, with one argument after another.
_MOST_WAITING_FOR_A_RUN = 50


def add_errand(
    session: Session,
    kind: ErrandKind,
    run_ids: Sequence[str],
    life: timedelta,
    argument: str = "",
    route: tuple[Queue, str | None] = ("prepare", None),
) -> ErrandRow:
    """The caller has locked the runs. Its task waits until they are encoded."""
    until = datetime.now(UTC) + life
    errand = ErrandRow(kind=kind, run_ids=list(run_ids), argument=argument, expires_at=until)
    session.add(TaskRow(run_id=run_ids[0], errand=errand, queue=route[0], runtime=route[1]))
    wake_after_commit(session, route[0])
    return errand


def errands_of(
    session: Session, kind: ErrandKind, run_ids: Sequence[str], argument: str = ""
) -> list[ErrandRow]:
    """Newest first."""
    query = select(ErrandRow).filter_by(kind=kind, run_ids=list(run_ids), argument=argument)
    return list(session.scalars(query.order_by(ErrandRow.created_at.desc())))


def result_of(errand: ErrandRow) -> JsonObject | None:
    """None while a worker is at it. Raises the reason if it failed."""
    if errand.error:
        raise ConflictError(errand.error["title"], errand.error["detail"])
    return errand.result


def ask(
    session: Session, kind: ErrandKind, run_ids: Sequence[str], argument: str = ""
) -> ErrandRow:
    """The errand that answers this, which is added if there is none. Fit for any GET."""
    if standing := _standing(session, kind, run_ids, argument):
        return standing
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"{kind} {run_ids[0]}"))))
    # This lock only keeps the runs from being deleted.
    held = select(RunRow.id).where(RunRow.id.in_(run_ids)).order_by(RunRow.id)
    if set(session.scalars(held.with_for_update(read=True, key_share=True))) != set(run_ids):
        raise NotFoundError("The run has been deleted.")
    if standing := _standing(session, kind, run_ids, argument):
        return standing
    waiting = select(func.count()).where(TaskRow.run_id == run_ids[0])
    if argument and session.scalars(waiting).one() >= _MOST_WAITING_FOR_A_RUN:
        raise BusyError("Too many requests", "Workers have much to do for this run already.", 10)
    return add_errand(session, kind, run_ids, _KEPT_FOR, argument)


def worked_out(
    session: Session, kind: ErrandKind, run_ids: Sequence[str], made: type[Made], argument: str = ""
) -> Made | None:
    """Asks. None while a worker is at it; raises the reason if it failed."""
    result = result_of(ask(session, kind, run_ids, argument))
    return None if result is None else made.model_validate(result)


def _standing(
    session: Session, kind: ErrandKind, run_ids: Sequence[str], argument: str
) -> ErrandRow | None:
    for latest in errands_of(session, kind, run_ids, argument)[:1]:
        if (
            not latest.error
            or datetime.now(UTC) < (latest.ended_at or latest.created_at) + _RETRY_AFTER
        ):
            return latest
    return None


def delete_errands(session: Session, which: ColumnElement[bool], *more_blobs: str) -> None:
    kept = session.scalars(delete(ErrandRow).where(which).returning(ErrandRow.blob_ids))
    drop_unused(session, set(more_blobs).union(*kept))
