"""Prometheus metrics. Those of workers and runs come from the database, so one target is enough."""

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import QUEUES
from payloadbench_api.middleware import REQUEST_SECONDS
from payloadbench_api.operations.status import queue_lengths, workers_of


def render_metrics(session: Session) -> bytes:
    registry = CollectorRegistry()
    registry.register(REQUEST_SECONDS)
    ProcessCollector(registry=registry)

    tasks = Gauge("payloadbench_tasks", "Unfinished tasks.", ["queue", "state"], registry=registry)
    for length in queue_lengths(session):
        tasks.labels(length.name, "waiting").set(length.waiting)
        tasks.labels(length.name, "running").set(length.running)

    workers = Gauge("payloadbench_workers", "Live workers.", ["queue"], registry=registry)
    live = workers_of(session)
    for queue in QUEUES:
        workers.labels(queue).set(sum(queue in worker.queues for worker in live))

    runs = Gauge("payloadbench_runs", "Stored runs.", ["status"], registry=registry)
    listed = select(RunRow.status, func.count()).where(RunRow.kind == "listed")
    for status, count in session.execute(listed.group_by(RunRow.status)):
        runs.labels(status).set(count)
    return generate_latest(registry)
