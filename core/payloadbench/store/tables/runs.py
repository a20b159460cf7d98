"""Runs, their inputs and their share links."""

from datetime import datetime
from typing import Literal

from sqlalchemy import BigInteger, Identity, Index, Text, text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.run import InputKind, Status, Visibility
from payloadbench.store.tables.access import Made
from payloadbench.store.tables.base import AnyText, Base, Id, JsonList, JsonObject, Now, owned_by

# Only "listed" runs appear in lists and history.
#   preview     a size run that expires, made to look at its schemas
#   reencoding  an old run's inputs, encoded by the present version
#   together    measures its members' bundles, and has no inputs of its own
#   part        an endpoint or a file of a run that was split
RunKind = Literal["listed", "preview", "reencoding", "together", "part"]

_LISTED = text("kind = 'listed'")


class RunRow(Base):
    __tablename__ = "runs"

    id: Mapped[Id]
    # The order of creation, and the key that lists are paged by.
    number: Mapped[int] = mapped_column(BigInteger, Identity(), unique=True)
    kind: Mapped[RunKind] = mapped_column(Text)
    project_id: Mapped[str] = mapped_column(owned_by("projects"))
    name: Mapped[str]
    # False while the name is made from file names, which a default share must not show.
    named: Mapped[bool]
    branch: Mapped[str | None]
    commit: Mapped[str | None]
    # The labels and file names, in lower case.
    search: Mapped[str] = mapped_column(default="")
    options: Mapped[JsonObject]
    example: Mapped[str | None]
    rerun_of: Mapped[str | None]
    # Of a "together" run: the runs that were asked for, and those whose bundles stand for them.
    members: Mapped[list[str] | None] = mapped_column(ARRAY(AnyText))
    member_sources: Mapped[list[str] | None] = mapped_column(ARRAY(AnyText))
    # Of a part: its run, and its `Part`. Of that run, once it is split: what no part holds.
    parent_id: Mapped[str | None] = mapped_column(owned_by("runs"))
    part: Mapped[JsonObject | None]
    left_out: Mapped[JsonList | None] = mapped_column(deferred=True)
    idempotency_key: Mapped[str | None]
    request_digest: Mapped[str | None]

    status: Mapped[Status] = mapped_column(Text, default="queued")
    error: Mapped[JsonObject | None]
    version: Mapped[int] = mapped_column(default=1)
    # Set once every format is encoded.
    encoder_version: Mapped[int | None]
    created_at: Mapped[Now]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    expires_at: Mapped[datetime | None]

    payloads: Mapped[JsonList] = mapped_column(default=list)
    totals: Mapped[JsonObject] = mapped_column(default=dict)
    lossy: Mapped[JsonList] = mapped_column(default=list)
    notes: Mapped[JsonList] = mapped_column(default=list, deferred_group="detail")
    roots: Mapped[JsonList] = mapped_column(default=list, deferred_group="detail")
    unfilled: Mapped[JsonList] = mapped_column(default=list, deferred_group="detail")
    skipped: Mapped[JsonList] = mapped_column(default=list, deferred_group="detail")
    # The last request to gate this run.
    gate: Mapped[JsonObject | None]

    __table_args__ = (
        Index(None, "project_id", "number"),
        Index(None, "project_id", "status", "number"),
        Index(None, "project_id", "branch", "number"),
        Index(None, "project_id", "name", "branch", "created_at", postgresql_where=_LISTED),
        Index(None, "commit", postgresql_where=text("commit IS NOT NULL")),
        Index(None, "search", postgresql_using="gin", postgresql_ops={"search": "gin_trgm_ops"}),
        Index(None, "members", postgresql_using="gin"),
        Index(None, "rerun_of", postgresql_where=text("rerun_of IS NOT NULL")),
        Index(None, "parent_id", postgresql_where=text("parent_id IS NOT NULL")),
        Index(None, "expires_at", postgresql_where=text("expires_at IS NOT NULL")),
        Index(None, "finished_at"),
        Index(None, "project_id", "idempotency_key", unique=True),
    )


class FileRow(Base):
    __tablename__ = "run_files"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[InputKind] = mapped_column(Text)
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)
    blob_id: Mapped[str]


class ShareRow(Made, Base):
    __tablename__ = "shares"

    # Kept as it is, so that its owner can copy the link again.
    token: Mapped[str] = mapped_column(primary_key=True)
    # One run, or those of a comparison in their order.
    run_ids: Mapped[list[str]] = mapped_column(ARRAY(AnyText))
    visibility: Mapped[Visibility] = mapped_column(Text)
    created_at: Mapped[Now]

    __table_args__ = (Index(None, "run_ids", postgresql_using="gin"),)
