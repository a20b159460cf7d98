"""A run's progress, put together from that of its tasks."""

from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.run import ACTIVE, Progress
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import tasks_of

# The part of a timed run's bar that preparing takes.
_PREPARING = 0.1


def progress_of(session: Session, run: RunRow) -> Progress | None:
    """None exactly when `run` has ended, since clients poll for as long as there is progress."""
    if run.status not in ACTIVE:
        return None
    tasks = tasks_of(session, run.id)
    unfinished = [task for task in tasks if task.state != "finished"]
    if not unfinished:
        # The last task ended after the run's row was read.
        if run.options["profile"] == "size":
            return Progress(stage="preparing", label="Finishing", fraction=1)
        return Progress(stage="measuring", label="Finishing", fraction=1)
    fraction = _fraction(run, tasks)
    current = next((task for task in unfinished if task.state == "claimed"), None)
    if current is None:
        return Progress(stage="waiting", label=_waiting(session, unfinished[0]), fraction=fraction)
    if current.queue == "prepare":
        label = current.label or "Reading the files"
        return Progress(stage="preparing", label=label, fraction=fraction)
    return Progress(
        stage="measuring",
        label=current.label or "Starting the runners",
        fraction=fraction,
        seconds_left=_seconds_left(current, unfinished),
    )


def _fraction(run: RunRow, tasks: list[TaskRow]) -> float:
    prepared = next((task.fraction for task in tasks if task.queue == "prepare"), 1.0)
    if run.options["profile"] == "size":
        return prepared
    measured = fmean([task.fraction for task in tasks if task.runtime] or [0.0])
    return _PREPARING * prepared + (1 - _PREPARING) * measured


def _seconds_left(current: TaskRow, unfinished: list[TaskRow]) -> float | None:
    """Runtimes that have not started are taken to need as long as the current one."""
    if current.seconds_left is None or current.fraction >= 1:
        return None
    whole = current.seconds_left / (1 - current.fraction)
    return current.seconds_left + whole * sum(task.state == "waiting" for task in unfinished)


def _waiting(session: Session, task: TaskRow) -> str:
    others = select(func.count()).where(TaskRow.queue == task.queue, TaskRow.state == "claimed")
    if task.failures:
        return "Interrupted; waiting to try again"
    if task.queue == "measure" and session.scalar(others):
        return "Waiting for another run's timings, so that neither disturbs the other"
    return "Waiting for a worker"
