"""The life of a run's tasks, from the first being added to the run's end.

Whoever changes a task locks its run first, which orders workers, the sweeper and cancelling.
"""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from payloadbench.run import ACTIVE, RunError, Status
from payloadbench.store.broker import wake_after_commit
from payloadbench.store.family import parts_of, touch_parent
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import Queue, TaskRow

MAX_ATTEMPTS = 3


def add_task(session: Session, run: RunRow, queue: Queue, runtime: str | None = None) -> None:
    session.add(TaskRow(run_id=run.id, queue=queue, runtime=runtime))
    wake_after_commit(session, queue)


def tasks_of(session: Session, run_id: str) -> list[TaskRow]:
    own = select(TaskRow).filter_by(run_id=run_id, errand_id=None)
    return list(session.scalars(own.order_by(TaskRow.id)))


def finish_task(
    session: Session, run: RunRow, task: TaskRow, error: RunError | None = None
) -> None:
    """The run ends with its last task, and fails if any did. An errand leaves it as it is."""
    task.state, task.fraction = "finished", 1.0
    task.error = error.model_dump() if error else None
    if task.errand:
        task.errand.error, task.errand.ended_at = task.error, func.now()
        session.delete(task)
        return
    tasks = tasks_of(session, run.id)
    if all(other.state == "finished" for other in tasks):
        run.error = next((other.error for other in tasks if other.error), None)
        _end_run(session, run, "failed" if run.error else "done")


def retry_task(session: Session, run: RunRow, task: TaskRow, cause: str) -> None:
    """Count a failure that another attempt may not meet. `cause` is a sentence."""
    task.failures += 1
    if task.failures < MAX_ATTEMPTS:
        release_task(session, task)
        return
    work = "Preparing the run" if task.queue == "prepare" else "Measuring"
    where = f" in the {task.runtime} runtime" if task.runtime else ""
    error = RunError(
        title=f"Gave up after {MAX_ATTEMPTS} attempts",
        detail=f"{work}{where} was interrupted {MAX_ATTEMPTS} times. The last time: {cause}",
    )
    finish_task(session, run, task, error)


def release_task(session: Session, task: TaskRow) -> None:
    task.state, task.worker_id, task.lease_until = "waiting", None, None
    task.label, task.fraction, task.seconds_left = None, 0.0, None
    wake_after_commit(session, task.queue)


def cancel_run(session: Session, run: RunRow) -> None:
    """Its worker finds the task gone and kills the child. Results so far are kept."""
    if run.status in ACTIVE:
        for part in parts_of(session, run.id, lock=True):
            cancel_run(session, part)
        run.version += 1
        _end_run(session, run, "cancelled")


def _end_run(session: Session, run: RunRow, status: Status) -> None:
    run.status, run.finished_at = status, func.now()
    session.execute(delete(TaskRow).filter_by(run_id=run.id, errand_id=None))
    if run.parent_id:
        touch_parent(session, run)
        wake_after_commit(session, "prepare")
