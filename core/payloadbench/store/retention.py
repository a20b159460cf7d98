"""Removing what has expired."""

from datetime import timedelta

from sqlalchemy import any_, delete, exists, func, select
from sqlalchemy.orm import Session, aliased

from payloadbench.store.errands import delete_errands
from payloadbench.store.passwords import ATTEMPT_WINDOW
from payloadbench.store.runs import delete_runs
from payloadbench.store.tables.access import AttemptRow, LinkRow, SignInRow
from payloadbench.store.tables.runs import RunRow, ShareRow
from payloadbench.store.tables.work import ErrandRow, WorkerRow

_BATCH = 500


def remove_expired(session: Session, retention_days: int | None) -> None:
    """Takes one batch of runs at a call, so that no transaction is long."""
    now = func.now()
    run_ids = list(session.scalars(select(RunRow.id).where(RunRow.expires_at < now).limit(_BATCH)))
    if retention_days is not None:
        run_ids += _past_retention(session, timedelta(days=retention_days))
    if run_ids:
        delete_runs(session, run_ids)
    delete_errands(session, ErrandRow.expires_at < now)
    session.execute(delete(SignInRow).where(SignInRow.expires_at < now))
    session.execute(delete(LinkRow).where(LinkRow.expires_at < now))
    session.execute(delete(AttemptRow).where(AttemptRow.created_at < now - ATTEMPT_WINDOW))
    session.execute(delete(WorkerRow).where(WorkerRow.alive_until < now - timedelta(days=1)))


def _past_retention(session: Session, age: timedelta) -> list[str]:
    """Spares shared runs, and the last finished run of a branch, which gates compare with."""
    later, part = aliased(RunRow), aliased(RunRow)
    replaced = exists().where(
        later.kind == "listed",
        later.status == "done",
        later.project_id == RunRow.project_id,
        later.name == RunRow.name,
        later.branch == RunRow.branch,
        later.created_at > RunRow.created_at,
    )
    query = select(RunRow.id).where(
        RunRow.kind == "listed",
        RunRow.finished_at < func.now() - age,
        RunRow.branch.is_(None) | (RunRow.status != "done") | replaced,
        ~exists().where(RunRow.id == any_(ShareRow.run_ids)),
        ~exists().where(part.parent_id == RunRow.id, part.id == any_(ShareRow.run_ids)),
    )
    return list(session.scalars(query.limit(_BATCH)))
