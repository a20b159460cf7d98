"""Errands: what a worker makes of stored runs on request, since the API handles no uploads."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from payloadbench.store.blobs import drop_unused
from payloadbench.store.broker import wake_after_commit
from payloadbench.store.errors import ConflictError
from payloadbench.store.tables.base import JsonObject
from payloadbench.store.tables.work import ErrandKind, ErrandRow, Queue, TaskRow


def add_errand(
    session: Session,
    kind: ErrandKind,
    run_ids: Sequence[str],
    life: timedelta,
    argument: str = "",
    route: tuple[Queue, str | None] = ("prepare", None),
) -> None:
    """The caller has locked the runs. Its task waits until they are encoded."""
    until = datetime.now(UTC) + life
    errand = ErrandRow(kind=kind, run_ids=list(run_ids), argument=argument, expires_at=until)
    session.add(TaskRow(run_id=run_ids[0], errand=errand, queue=route[0], runtime=route[1]))
    wake_after_commit(session, route[0])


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


def delete_errands(session: Session, which: ColumnElement[bool], *more_blobs: str) -> None:
    kept = session.scalars(delete(ErrandRow).where(which).returning(ErrandRow.blob_ids))
    drop_unused(session, set(more_blobs).union(*kept))
