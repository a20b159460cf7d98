"""Kits, which a worker makes as the task of a hidden run, since only workers generate code."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.devices.kit import AndroidKit, Kit
from payloadbench.results import RunOptions
from payloadbench.store.runs import get_run
from payloadbench.store.tables.devices import KitRow
from payloadbench.store.tables.runs import RunKind, RunRow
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
        if is_reusable(latest):
            latest.expires_at = until
            return
    add_task(session, add_maker(session, run, "kit", "Kit for browsers", until), "prepare")


def is_reusable(maker: RunRow) -> bool:
    return maker.status != "failed" and maker.created_at > datetime.now(UTC) - _REUSED_FOR


def add_maker(session: Session, run: RunRow, kind: RunKind, name: str, until: datetime) -> RunRow:
    maker = RunRow(
        kind=kind,
        project_id=run.project_id,
        name=name,
        named=True,
        options=RunOptions(profile="size").model_dump(),
        rerun_of=run.id,
        # Keeps the task waiting until the run is encoded.
        member_sources=[run.id],
        expires_at=until,
    )
    session.add(maker)
    session.flush()
    return maker


def kit_run(session: Session, run_id: str, kind: RunKind = "kit") -> RunRow | None:
    found = session.scalars(select(RunRow).filter_by(kind=kind, rerun_of=run_id))
    return max(found, key=lambda run: run.number, default=None)


def save_kit(session: Session, maker: RunRow, kit: Kit | AndroidKit) -> None:
    session.merge(KitRow(run_id=maker.id, kit=kit.model_dump()))


def kits_of(session: Session, run_id: str) -> list[Kit]:
    """Newest first. A browser may still be fetching the files of an older one."""
    query = select(KitRow.kit).join(RunRow).filter_by(kind="kit", rerun_of=run_id)
    return list(map(Kit.model_validate, session.scalars(query.order_by(RunRow.number.desc()))))
