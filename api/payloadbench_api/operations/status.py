"""The state of workers and queues."""

from datetime import datetime

from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.results import Result
from payloadbench.store.tables.work import QUEUES, Queue, TaskRow
from payloadbench.store.workers import live_workers


class Worker(Result):
    id: str
    host: str
    version: str
    queues: list[Queue]
    runtimes: list[str]
    sandboxed: bool = Field(description="Whether it handles uploads inside bubblewrap.")
    started_at: datetime
    tasks: int = Field(description="How many it is working on.")


class QueueLength(Result):
    name: Queue
    waiting: int
    running: int


def workers_of(session: Session) -> list[Worker]:
    claimed = list(session.scalars(select(TaskRow.worker_id).filter_by(state="claimed")))
    return [
        Worker(
            id=worker.id,
            host=worker.host,
            version=worker.version,
            queues=worker.queues,
            runtimes=sorted({codec["runtime"] for codec in worker.codecs if codec["available"]}),
            sandboxed=worker.sandboxed,
            started_at=worker.started_at,
            tasks=claimed.count(worker.id),
        )
        for worker in live_workers(session)
    ]


def queue_lengths(session: Session) -> list[QueueLength]:
    query = select(TaskRow.queue, TaskRow.state, func.count())
    rows = session.execute(query.group_by(TaskRow.queue, TaskRow.state))
    counts = {(queue, state): count for queue, state, count in rows}
    return [
        QueueLength(
            name=queue,
            waiting=counts.get((queue, "waiting"), 0),
            running=counts.get((queue, "claimed"), 0),
        )
        for queue in QUEUES
    ]
