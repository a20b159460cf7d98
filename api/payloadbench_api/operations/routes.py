"""What operators and clients ask about the service itself."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy.exc import SQLAlchemyError

from payloadbench.results import Result
from payloadbench.store.broker import broker_answers
from payloadbench.store.database import Database
from payloadbench.store.tables.work import QUEUES
from payloadbench.store.workers import Codec, known_codecs, live_workers
from payloadbench_api.access.rules import MONITOR, PUBLIC, MemberOrKey, Person
from payloadbench_api.context import Broker, Config, Db
from payloadbench_api.operations.metrics import render_metrics
from payloadbench_api.operations.status import QueueLength, Worker, queue_lengths, workers_of
from payloadbench_api.problems import UnavailableError
from payloadbench_api.schemas import Page

router = APIRouter(tags=["Service"])

VERSION = version("payloadbench")


class Health(Result):
    status: Literal["ok"] = "ok"
    version: str = VERSION


class Workers(Page[Worker]):
    queues: list[QueueLength]


@router.get("/health", dependencies=[PUBLIC])
def health(db: Db, broker: Broker) -> Health:
    """200 once the database, the broker and a worker answer; else 503, naming which does not."""
    faults = _database_or_worker_faults(db)
    if not broker_answers(broker):
        faults.append("The broker (Redis) does not answer.")
    if faults:
        raise UnavailableError("Not ready", " ".join(faults))
    return Health()


@router.get("/codecs")
def list_codecs(_: MemberOrKey, db: Db) -> Page[Codec]:
    """What the workers report. A compression codec's `format` is null: it serves them all."""
    with db.begin() as session:
        return Page(items=known_codecs(session))


@router.get("/limits")
def get_limits(_: MemberOrKey, settings: Config) -> dict[str, int]:
    """By the name of their setting, without `PAYLOADBENCH_`."""
    return settings.limits.model_dump()


@router.get("/workers")
def list_workers(_: Person, db: Db) -> Workers:
    """Live workers, and how much is waiting for them."""
    with db.begin() as session:
        return Workers(items=workers_of(session), queues=queue_lengths(session))


@router.get("/metrics", dependencies=[MONITOR], response_class=PlainTextResponse)
def metrics(db: Db) -> Response:
    """In Prometheus's text format."""
    with db.begin() as session:
        return Response(render_metrics(session), media_type=CONTENT_TYPE_LATEST)


def _database_or_worker_faults(db: Database) -> list[str]:
    try:
        with db.begin() as session:
            served = {queue for worker in live_workers(session) for queue in worker.queues}
    except SQLAlchemyError:
        return ["The database (PostgreSQL) does not answer, or is not migrated."]
    return [f"No worker answers for the {queue} queue." for queue in QUEUES if queue not in served]
