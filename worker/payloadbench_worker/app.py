"""Puts a worker together: a Celery task for each queue, which drains that queue's lane."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from celery import Celery, signals
from sqlalchemy.exc import SQLAlchemyError

from payloadbench.settings import Settings
from payloadbench.store.broker import open_broker, send_wakes
from payloadbench.store.database import connect
from payloadbench.store.tables.work import Queue, WorkerRow
from payloadbench.store.tokens import new_id
from payloadbench.store.workers import Codec, report_stopped
from payloadbench_worker.child.sandbox import use_sandbox
from payloadbench_worker.child.supply import ChildSupply
from payloadbench_worker.housekeeping import start_housekeeping
from payloadbench_worker.lanes import Context, Lane
from payloadbench_worker.machine_lock import machine_lock
from payloadbench_worker.measuring import measure_run
from payloadbench_worker.preparing import PRELOAD, prepare_run
from payloadbench_worker.runtimes.registry import RUNTIMES


def serve(settings: Settings, queues: Sequence[Queue]) -> None:
    """Returns once the worker has been told to stop and has handed back its tasks."""
    context, lanes, broker = assemble(settings, queues)
    for lane in lanes:
        lane.children.restock()
    signals.worker_ready.connect(lambda **_: start_housekeeping(context, lanes, broker), weak=False)
    signals.worker_shutting_down.connect(lambda **_: context.stopping.set(), weak=False)
    try:
        _consume(broker, lanes)
    finally:
        context.stopping.set()
        for lane in lanes:
            lane.children.close()
        with suppress(SQLAlchemyError), context.database.begin() as session:
            report_stopped(session, context.worker.id)


def assemble(settings: Settings, queues: Sequence[Queue]) -> tuple[Context, list[Lane], Celery]:
    codecs = _codecs() if "measure" in queues else []
    runtimes = {codec.runtime for codec in codecs if codec.available}
    worker = WorkerRow(
        id=new_id(),
        host=socket.gethostname(),
        version=version("payloadbench"),
        queues=list(queues),
        codecs=[codec.model_dump() for codec in codecs],
        sandboxed=use_sandbox(settings),
    )
    context = Context(worker, settings, connect(settings), runtimes)
    broker = open_broker(settings.redis_url)
    send_wakes(context.database, broker)
    return context, [_lane(context, queue) for queue in queues], broker


def _codecs() -> list[Codec]:
    found = []
    for runtime in RUNTIMES.values():
        installed = runtime.version() is not None
        found += [
            Codec(
                id=codec.id,
                format=codec.format,
                runtime=runtime.id,
                library=codec.library,
                version=codec.version,
                transport=codec.transport,
                available=installed and bool(codec.version),
            )
            for codec in runtime.codecs()
        ]
    return found


def _lane(context: Context, queue: Queue) -> Lane:
    settings = context.settings
    supply = partial(ChildSupply, settings.child_memory_bytes, context.worker.sandboxed)
    if queue == "prepare":
        slots = settings.prepare_slots
        return Lane(context, queue, prepare_run, supply(PRELOAD), slots, small_slots=1)
    guard = partial(machine_lock, settings.measure_lock)
    return Lane(context, queue, measure_run, supply(), guard=guard)


def _consume(broker: Celery, lanes: Sequence[Lane]) -> None:
    for lane in lanes:
        broker.task(name=lane.queue)(lane.drain)
    broker.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        # Wakes cost nothing to hold, and a full prefetch window would stall the thread pool.
        worker_prefetch_multiplier=0,
    )
    # A receiver keeps Celery from replacing our logging.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    broker.Worker(
        queues=[lane.queue for lane in lanes],
        # Tasks only wait for children, which have the caps. One spare thread turns wakes away.
        pool_cls="threads",
        concurrency=sum(lane.slots + lane.small_slots for lane in lanes) + 1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
        redirect_stdouts=False,
    ).start()
