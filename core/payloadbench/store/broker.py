"""Waking workers through Celery. A message carries no work, so losing or repeating one is safe."""

import logging
from collections.abc import Iterable

from celery import Celery
from sqlalchemy import event
from sqlalchemy.orm import Session

from payloadbench.errors import PayloadbenchError
from payloadbench.store.database import Database
from payloadbench.store.tables.work import Queue

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 2


def open_broker(redis_url: str) -> Celery:
    if not redis_url:
        raise PayloadbenchError("No broker", "Set REDIS_URL to a Redis address.")
    if redis_url.startswith("unix://"):
        redis_url = redis_url.replace("unix", "redis+socket", 1).replace("?db=", "?virtual_host=")
    broker = Celery("payloadbench", broker=redis_url, set_as_current=False)
    broker.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        # Without these, publishing hangs for as long as Redis is away.
        broker_transport_options={
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "max_retries": 0,
        },
    )
    return broker


def wake(broker: Celery, queues: Iterable[Queue]) -> None:
    """Never fails: the sweeper sends again for work that nobody has claimed."""
    try:
        for queue in queues:
            broker.send_task(queue, queue=queue)
    except Exception as error:
        log.warning("Could not wake a worker", extra={"error": str(error)})


def wake_after_commit(session: Session, queue: Queue) -> None:
    session.info.setdefault("wake", set()).add(queue)


def send_wakes(database: Database, broker: Celery) -> None:
    """Make `wake_after_commit` take effect for this database's sessions."""

    @event.listens_for(database, "after_commit")
    def send(session: Session) -> None:
        wake(broker, session.info.pop("wake", ()))


def broker_answers(broker: Celery) -> bool:
    try:
        with broker.connection_for_write() as connection:
            return bool(connection.default_channel.client.ping())
    except Exception:
        return False
