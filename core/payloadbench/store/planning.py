"""Splitting a run's measuring into a task for each runtime that live workers have."""

from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.results import RunOptions, Skipped
from payloadbench.run import RunError
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import add_task, finish_task
from payloadbench.store.workers import available_codecs, live_workers, matching

# How long a runtime's only worker may be away, as during an upgrade, before runs go on without it.
_PATIENCE = timedelta(minutes=10)


def split_by_runtime(session: Session, run: RunRow, task: TaskRow) -> None:
    if error := _unencoded_member(session, run):
        finish_task(session, run, task, error)
        return
    patterns = RunOptions.model_validate(run.options).codecs
    codecs = available_codecs(session)
    for pattern in patterns:
        if not matching(codecs, [pattern]):
            run.notes = [*run.notes, f"No worker has a codec that matches {pattern}."]
    for runtime in dict.fromkeys(codec.runtime for codec in matching(codecs, patterns)):
        add_task(session, run, "measure", runtime)
    finish_task(session, run, task)


def skip_lost_runtimes(session: Session) -> None:
    """Let runs end whose runtime left with its last worker, while other workers are measuring."""
    # After an outage of them all, the first worker back gives the others time to follow.
    settled = session.scalars(select(func.now())).one() - _PATIENCE
    if not any(each.codecs and each.started_at < settled for each in live_workers(session)):
        return
    runtimes = {
        codec["runtime"]
        for worker in live_workers(session, within=_PATIENCE)
        for codec in worker.codecs
        if codec["available"]
    }
    stranded = session.execute(
        select(TaskRow, RunRow)
        .join(RunRow, RunRow.id == TaskRow.run_id)
        .where(TaskRow.state == "waiting", TaskRow.runtime.not_in(runtimes))
        .with_for_update(key_share=True, skip_locked=True)
    )
    for task, run in stranded.all():
        reason = f"No worker has the {task.runtime} runtime any longer."
        if task.errand:
            finish_task(session, run, task, RunError(title="No worker", detail=reason))
            continue
        skip = Skipped(payload=None, format=None, codec=f"{task.runtime}/*", reason=reason)
        run.skipped = [*run.skipped, skip.model_dump()]
        run.version += 1
        finish_task(session, run, task)


def _unencoded_member(session: Session, run: RunRow) -> RunError | None:
    for source_id in run.member_sources or ():
        source = session.get_one(RunRow, source_id)
        if source.encoder_version is None:
            cause = source.error["detail"] if source.error else "It was cancelled."
            return RunError(
                title="A run has nothing to measure",
                detail=f"The inputs of {source.name} were not encoded. {cause}",
            )
    return None
