"""Putting runs of different days on one footing: encoded by one version, measured in one go."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from payloadbench.limits import Limits
from payloadbench.prepare.events import ENCODER_VERSION
from payloadbench.results import Profile, RunOptions
from payloadbench.run import ACTIVE, RunError, Together
from payloadbench.store.progress import progress_of
from payloadbench.store.reports import environments_of, load_reports
from payloadbench.store.runs import (
    NewRun,
    check_backlog,
    create_run,
    get_run,
    input_files,
    lock_project,
)
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tasks import add_task, cancel_run

# How long a copy that failed stands, so that whoever polls for it learns of the failure.
_RETRY_AFTER = timedelta(minutes=10)


def current_encoding(session: Session, run_id: str, limits: Limits) -> RunRow:
    """The run, or if another version encoded it, an unlisted copy that may still be queued."""
    run = get_run(session, run_id, lock=True)
    if run.encoder_version in (None, ENCODER_VERSION):
        return run
    copy = session.scalar(
        select(RunRow)
        .filter_by(kind="reencoding", rerun_of=run.id)
        .where(
            or_(
                RunRow.status.in_(ACTIVE),
                RunRow.encoder_version == ENCODER_VERSION,
                RunRow.encoder_version.is_(None) & (RunRow.finished_at > func.now() - _RETRY_AFTER),
            )
        )
        .limit(1)
    )
    if copy is not None:
        return copy
    new = NewRun(
        project_id=run.project_id,
        files=input_files(session, run.id),
        options=RunOptions.model_validate({**run.options, "profile": "size"}),
        kind="reencoding",
        name=run.name if run.named else None,
        branch=run.branch,
        commit=run.commit,
        rerun_of=run.id,
    )
    return create_run(session, new, limits)


def start_together(
    session: Session,
    run_ids: Sequence[str],
    limits: Limits,
    profile: Profile = "standard",
    codecs: Sequence[str] = (),
) -> None:
    """Does nothing while the same request is under way."""
    # In a fixed order, because each is locked.
    members = sorted(set(run_ids))
    runs = [get_run(session, run_id, lock=True) for run_id in members]
    sources = [current_encoding(session, run_id, limits).id for run_id in members]
    newest = max(runs, key=lambda run: run.number)
    options = RunOptions(profile=profile, codecs=list(codecs), levels=newest.options["levels"])
    latest = _latest(session, members)
    if latest and latest.status in ACTIVE and latest.options == options.model_dump():
        return
    lock_project(session, newest.project_id)
    check_backlog(session, newest.project_id, limits)
    run = RunRow(
        kind="together",
        project_id=newest.project_id,
        name="Measured together",
        named=True,
        options=options.model_dump(),
        members=members,
        member_sources=sources,
    )
    session.add(run)
    session.flush()
    add_task(session, run, "measure")


def cancel_together(session: Session, run_ids: Sequence[str]) -> None:
    run = _latest(session, run_ids)
    if run is not None:
        session.refresh(run, with_for_update={"key_share": True})
        cancel_run(session, run)


def latest_together(session: Session, run_ids: Sequence[str]) -> Together | None:
    """The newest joint measuring that included all these runs."""
    run = _latest(session, run_ids)
    if run is None or run.members is None:
        return None
    reports = load_reports(session, run.id)
    together = Together(
        id=run.id,
        status=run.status,
        error=RunError.model_validate(run.error) if run.error else None,
        progress=progress_of(session, run),
        profile=run.options["profile"],
        codecs=run.options["codecs"],
        created_at=run.created_at,
        environments=environments_of(reports),
        measurements={run_id: [] for run_id in run_ids},
        skipped={run_id: [] for run_id in run_ids},
    )
    for report in reports:
        if (run_id := run.members[report.member]) in run_ids:
            together.measurements[run_id] += report.measurements
            together.skipped[run_id] += report.skipped
    return together


def _latest(session: Session, run_ids: Sequence[str]) -> RunRow | None:
    # Not ordered in SQL, which would tempt the planner to walk all runs from the newest.
    found = session.scalars(select(RunRow).where(RunRow.members.contains(list(run_ids))))
    # One with further members counts only once done: those may not be the reader's to see or stop.
    usable = (run for run in found if run.members == sorted(run_ids) or run.status == "done")
    return max(usable, key=lambda run: run.number, default=None)
