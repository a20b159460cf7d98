"""Work that is waiting or under way, and the workers that do it."""

from datetime import datetime
from typing import Literal

from sqlalchemy import BigInteger, Identity, Index, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column, relationship

from payloadbench.store.tables.base import AnyText, Base, Id, JsonList, JsonObject, Now, owned_by

Queue = Literal["prepare", "measure"]
QUEUES: tuple[Queue, ...] = ("prepare", "measure")
ErrandKind = Literal[
    "kit",
    "android-kit",
    "code",
    "deliveries",
    "compatibility",
    "advice",
    "delivered-advice",
    "tuned-deliveries",
]


class ErrandRow(Base):
    """Something that a worker makes of stored runs on request. It goes with any of them."""

    __tablename__ = "errands"

    id: Mapped[Id]
    kind: Mapped[ErrandKind] = mapped_column(Text)
    run_ids: Mapped[list[str]] = mapped_column(ARRAY(AnyText))
    # What tells it from others of its kind and runs, such as a language.
    argument: Mapped[str]
    # Both are null until its task ends.
    result: Mapped[JsonObject | None]
    error: Mapped[JsonObject | None]
    # The blobs that it keeps alive.
    blob_ids: Mapped[list[str]] = mapped_column(ARRAY(AnyText), default=list)
    created_at: Mapped[Now]
    ended_at: Mapped[datetime | None]
    expires_at: Mapped[datetime | None] = mapped_column(index=True)

    __table_args__ = (
        Index(None, "run_ids", postgresql_using="gin"),
        Index(None, "blob_ids", postgresql_using="gin"),
    )


class TaskRow(Base):
    """Prepares or measures a run, or does an errand on it. Exists until that run or errand ends."""

    __tablename__ = "tasks"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    run_id: Mapped[str] = mapped_column(owned_by("runs"), index=True)
    errand_id: Mapped[str | None] = mapped_column(owned_by("errands"))
    errand: Mapped[ErrandRow | None] = relationship()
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
