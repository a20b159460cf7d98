"""Kits, which a worker makes as the task of a hidden run, since only workers generate code."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.devices.kit import Kit
from payloadbench.results import RunOptions
from payloadbench.store.runs import get_run
from payloadbench.store.tables.devices import KitRow
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tasks import add_task

# A kit holds the libraries of the version that made it, so an old one is not handed on for ever.
_REUSED_FOR = timedelta(hours=1)


def request_kit(session: Session, run_id: str, until: datetime) -> None:
    """See to it that the run has a kit, or soon will, and that it lasts until `until`."""
    run = get_run(session, run_id, lock=True)
    latest = kit_run(session, run_id)
    if latest and latest.expires_at:
        # Links that are already out will be served by whichever kit is the latest.
        until = max(until, latest.expires_at)
        if latest.status != "failed" and latest.created_at > datetime.now(UTC) - _REUSED_FOR:
            latest.expires_at = until
            return
    maker = RunRow(
        kind="kit",
        project_id=run.project_id,
        name="Kit for browsers",
        named=True,
        options=RunOptions(profile="size").model_dump(),
        rerun_of=run.id,
        # Keeps the task waiting until the run is encoded.
        member_sources=[run.id],
        expires_at=until,
    )
    session.add(maker)
    session.flush()
    add_task(session, maker, "prepare")


def kit_run(session: Session, run_id: str) -> RunRow | None:
    found = session.scalars(select(RunRow).filter_by(kind="kit", rerun_of=run_id))
    return max(found, key=lambda run: run.number, default=None)


def save_kit(session: Session, maker: RunRow, kit: Kit) -> None:
    session.merge(KitRow(run_id=maker.id, kit=kit.model_dump()))


def kits_of(session: Session, run_id: str) -> list[Kit]:
    """Newest first. A browser may still be fetching the files of an older one."""
    query = select(KitRow.kit).join(RunRow).filter_by(kind="kit", rerun_of=run_id)
    return list(map(Kit.model_validate, session.scalars(query.order_by(RunRow.number.desc()))))
