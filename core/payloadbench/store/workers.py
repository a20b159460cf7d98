"""Which workers are alive, and what they can measure."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from payloadbench.results import Result
from payloadbench.selection import is_chosen
from payloadbench.store.tables.work import WorkerRow


class Codec(Result):
    id: str
    format: str | None
    runtime: str
    library: str
    version: str
    # Such as "HTTP/2". Such a codec has only `round_trip`, and runs only when it is named.
    transport: str | None = None
    # Whether a worker that has it is alive.
    available: bool = True


def report_alive(session: Session, worker: WorkerRow, lease: timedelta) -> None:
    described = ("id", "host", "version", "queues", "codecs", "sandboxed")
    until = {"alive_until": func.now() + lease}
    row = insert(WorkerRow).values({name: getattr(worker, name) for name in described} | until)
    session.execute(row.on_conflict_do_update(index_elements=["id"], set_=until))


def report_stopped(session: Session, worker_id: str) -> None:
    session.execute(update(WorkerRow).filter_by(id=worker_id).values(alive_until=func.now()))


def live_workers(session: Session, within: timedelta = timedelta()) -> list[WorkerRow]:
    """Those alive now, or at some time `within` the recent past."""
    alive = select(WorkerRow).where(WorkerRow.alive_until > func.now() - within)
    return list(session.scalars(alive.order_by(WorkerRow.started_at)))


def known_codecs(session: Session) -> list[Codec]:
    """Those of live workers, and those of workers that stopped or went silent lately."""
    found: dict[str, Codec] = {}
    rows = select(WorkerRow.codecs, WorkerRow.alive_until > func.now())
    for codecs, alive in session.execute(rows.order_by(WorkerRow.started_at.desc())):
        for reported in codecs:
            codec = Codec.model_validate(reported)
            codec.available &= alive
            if codec.id not in found or (codec.available and not found[codec.id].available):
                found[codec.id] = codec
    return list(found.values())


def available_codecs(session: Session) -> list[Codec]:
    return [codec for codec in known_codecs(session) if codec.available]


def matching(codecs: Iterable[Codec], patterns: Sequence[str]) -> list[Codec]:
    return [codec for codec in codecs if is_chosen(codec.id, codec.transport, patterns)]
