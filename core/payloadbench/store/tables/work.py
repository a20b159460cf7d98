"""Work that is waiting or under way, and the workers that do it."""

from datetime import datetime
from typing import Literal

from sqlalchemy import BigInteger, Identity, Text
from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.store.tables.base import Base, Id, JsonList, JsonObject, Now, owned_by

Queue = Literal["prepare", "measure"]
QUEUES: tuple[Queue, ...] = ("prepare", "measure")


class TaskRow(Base):
    """Exists until its run ends."""

    __tablename__ = "tasks"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    run_id: Mapped[str] = mapped_column(owned_by("runs"), index=True)
    queue: Mapped[Queue] = mapped_column(Text)
    # A measure task without one is still to be split into a task for each runtime.
    runtime: Mapped[str | None]
    state: Mapped[Literal["waiting", "claimed", "finished"]] = mapped_column(
        Text, default="waiting"
    )
    # Grows with every claim. A write that names an older attempt is refused.
    attempt: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[JsonObject | None]
    worker_id: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    label: Mapped[str | None]
    fraction: Mapped[float] = mapped_column(default=0.0)
    seconds_left: Mapped[float | None]


class TurnRow(Base):
    """When a queue last served a project."""

    __tablename__ = "turns"

    project_id: Mapped[str] = mapped_column(owned_by("projects"), primary_key=True)
    queue: Mapped[Queue] = mapped_column(Text, primary_key=True)
    served_at: Mapped[datetime]


class WorkerRow(Base):
    __tablename__ = "workers"

    id: Mapped[Id]
    host: Mapped[str]
    version: Mapped[str]
    queues: Mapped[JsonList]
    codecs: Mapped[JsonList]
    sandboxed: Mapped[bool]
    started_at: Mapped[Now]
    alive_until: Mapped[datetime]
