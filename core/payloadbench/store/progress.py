"""A run's progress, put together from that of its tasks."""

from collections.abc import Sequence
from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.run import ACTIVE, Progress
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import tasks_of
from payloadbench.store.workers import live_workers

# The part of a timed run's bar that preparing takes.
_PREPARING = 0.1


def progress_of(session: Session, run: RunRow, parts: Sequence[RunRow] = ()) -> Progress | None:
    """None exactly when `run` has ended, since clients poll for as long as there is progress."""
    if run.status not in ACTIVE:
        return None
    if parts:
        return _of_parts(session, run, parts)
    tasks = tasks_of(session, run.id)
    unfinished = [task for task in tasks if task.state != "finished"]
    if not unfinished:
        # The last task ended after the run's row was read.
        if run.options["profile"] == "size":
            return Progress(stage="preparing", label="Finishing", fraction=1)
        return Progress(stage="measuring", label="Finishing", fraction=1)
    fraction = _fraction(run, tasks)
    if stalled := _stalled(session, unfinished):
        label = "Waiting for a worker to be started"
        return Progress(stage="waiting", label=label, fraction=fraction, stalled=stalled)
    current = next((task for task in unfinished if task.state == "claimed"), None)
    if current is None:
        return Progress(stage="waiting", label=_waiting(session, unfinished[0]), fraction=fraction)
    if current.queue == "prepare":
        label, left = current.label or "Reading the files", current.seconds_left
        return Progress(stage="preparing", label=label, fraction=fraction, seconds_left=left)
    return Progress(
        stage="measuring",
        label=current.label or "Starting the runners",
        fraction=fraction,
        seconds_left=_seconds_left(current, unfinished),
    )


def _stalled(session: Session, unfinished: list[TaskRow]) -> str | None:
    """Only a worker takes back a dead one's task, so that of the last worker stays claimed."""
    workers = live_workers(session)
    runtimes = {c["runtime"] for worker in workers for c in worker.codecs if c["available"]}
    served = [task for task in unfinished if any(task.queue in w.queues for w in workers)]
    if any(task.runtime is None or task.runtime in runtimes for task in served):
        return None
    if served:
        missing = ", ".join(task.runtime or "" for task in served)
        return f"No worker that is running has {missing}. The run waits a while for one that does."
    which = f" for the {unfinished[0].queue} queue" if workers else ""
    return (
        f"No worker is running{which}. Nothing is lost: the run goes on when one is started, "
        "with `payloadbench worker` or `payloadbench up`."
    )


def _of_parts(session: Session, run: RunRow, parts: Sequence[RunRow]) -> Progress:
    share = 1 if run.options["profile"] == "size" else _PREPARING
    if run.encoder_version is None:
        ended = sum(part.status not in ACTIVE for part in parts)
        label, fraction = f"Encoding: {ended} of {len(parts)} parts", share * ended / len(parts)
        stalled = _stalled(session, [TaskRow(queue="prepare")])
        return Progress(stage="preparing", label=label, fraction=fraction, stalled=stalled)
    timed = {p.name: progress_of(session, p) for p in parts if p.options["profile"] != "size"}
    fraction = share + (1 - share) * fmean([p.fraction if p else 1 for p in timed.values()] or [1])
    going = [(name, each) for name, each in timed.items() if each]
    if not going:
        return Progress(stage="measuring", label="Finishing", fraction=fraction)
    name, current = min(going, key=lambda pair: pair[1].stage == "waiting")
    changes = {"label": f"{name}: {current.label}", "fraction": fraction, "seconds_left": None}
    return current.model_copy(update=changes)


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
