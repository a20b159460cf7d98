"""A run's Protobuf code in each language, which a worker makes as the task of a hidden run."""

from datetime import UTC, datetime, timedelta
from typing import Literal, TypeAlias, cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.store import reports
from payloadbench.store.devices.kits import add_maker
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import Queue
from payloadbench.store.tasks import add_task
from payloadbench.store.workers import live_workers

Target: TypeAlias = Literal[
    "java", "java-wire", "kotlin", "kotlin-wire", "go", "csharp", "python", "ruby"
]

# Each target's name, and the runtimes whose set-up brings its generator.
TARGETS: dict[Target, tuple[str, tuple[str, ...]]] = {
    "java": ("Java", ("jvm", "ruby")),
    "java-wire": ("Java (Wire)", ("jvm",)),
    "kotlin": ("Kotlin", ("jvm", "ruby")),
    "kotlin-wire": ("Kotlin (Wire)", ("jvm",)),
    "go": ("Go", ("go",)),
    "csharp": ("C#", ("jvm", "ruby")),
    "python": ("Python", ("python",)),
    "ruby": ("Ruby", ("jvm", "ruby")),
}
# After this it is made again, by whichever generator is then installed.
_KEPT_FOR = timedelta(days=1)


def route_for(session: Session, target: Target) -> tuple[Queue, str] | None:
    """The queue and runtime by which a live worker can make it, without waiting for timings."""
    routes = [
        ("prepare" in worker.queues, codec["runtime"])
        for worker in live_workers(session)
        for codec in worker.codecs
        if codec["available"] and codec["runtime"] in TARGETS[target][1]
    ]
    if not routes:
        return None
    prepares, runtime = max(routes, key=lambda route: route[0])
    return "prepare" if prepares else "measure", runtime


def order_code(session: Session, run: RunRow, target: Target, route: tuple[Queue, str]) -> None:
    maker = add_maker(session, run, "code", target, datetime.now(UTC) + _KEPT_FOR)
    add_task(session, maker, *route)


def target_of(maker: RunRow) -> Target:
    return cast(Target, maker.name)


def makers_of(session: Session, run_id: str) -> dict[Target, RunRow]:
    """The latest for each target."""
    query = select(RunRow).filter_by(kind="code", rerun_of=run_id).order_by(RunRow.number)
    return {target_of(maker): maker for maker in session.scalars(query)}


def save_code(session: Session, maker: RunRow, files: dict[str, str]) -> None:
    reports.save_timed_code(session, maker.id, maker.name, None, files)


def load_code(session: Session, maker: RunRow) -> dict[str, str]:
    return reports.timed_code(session, maker.id, maker.name, "")
