"""Finding a split run's parts, for the queries that count them as the run's own."""

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session, undefer_group

from payloadbench.store.tables.runs import RunRow


def with_parts(*run_ids: str) -> Select[str]:
    return select(RunRow.id).where(RunRow.id.in_(run_ids) | RunRow.parent_id.in_(run_ids))


def parts_of(session: Session, run_id: str, *, lock: bool = False) -> list[RunRow]:
    query = select(RunRow).filter_by(parent_id=run_id).options(undefer_group("detail"))
    if lock:
        query = query.with_for_update(key_share=True).execution_options(populate_existing=True)
    return list(session.scalars(query.order_by(RunRow.number)))


def touch_parent(session: Session, run: RunRow) -> None:
    """Waiting for the parent's lock could deadlock, and whoever has it raises its version."""
    if run.parent_id:
        parent = select(RunRow.id).filter_by(id=run.parent_id)
        free = parent.with_for_update(key_share=True, skip_locked=True).scalar_subquery()
        session.execute(update(RunRow).where(RunRow.id == free).values(version=RunRow.version + 1))
