"""A run's Protobuf code in each language, which a worker makes as an errand."""

from datetime import timedelta
from typing import Literal, TypeAlias

from sqlalchemy.orm import Session

from payloadbench.store.tables.work import Queue
from payloadbench.store.workers import live_workers

Target: TypeAlias = Literal[
    "java", "java-wire", "kotlin", "kotlin-wire", "go", "csharp", "python", "ruby", "rust"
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
    "rust": ("Rust (prost)", ("rust",)),
}
# After this it is made again, by whichever generator is then installed.
KEPT_FOR = timedelta(days=1)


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
