"""What workers and devices find out about a run."""

from sqlalchemy import BigInteger, Text
from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.formats.base import Origin
from payloadbench.store.tables.base import Base, JsonList, JsonObject, Now, owned_by


class SchemaRow(Base):
    __tablename__ = "run_schemas"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    format: Mapped[str] = mapped_column(primary_key=True)
    origin: Mapped[Origin] = mapped_column(Text)
    root: Mapped[str | None]
    # The texts for readers, as `SchemaFiles`; null for a format without a schema language.
    files_blob: Mapped[str | None]
    # The whole `Schema` for runners, as MessagePack.
    schema_blob: Mapped[str]


class EncodingRow(Base):
    """One payload at one sweep point in one format."""

    __tablename__ = "encodings"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    payload: Mapped[str]
    items: Mapped[int | None] = mapped_column(BigInteger)
    format: Mapped[str]
    size: Mapped[JsonObject]
    breakdown: Mapped[JsonList] = mapped_column(deferred=True)
    # The messages end to end, and where each ends, as little-endian 64-bit offsets.
    messages_blob: Mapped[str]
    message_ends: Mapped[bytes] = mapped_column(deferred=True)
    values_blob: Mapped[str]


class ReportRow(Base):
    """The measurements of one environment. Each write replaces the last, so none counts twice."""

    __tablename__ = "reports"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    # Who reports, such as a worker's runtime.
    source: Mapped[str] = mapped_column(primary_key=True)
    # Of a "together" run, the index of the member that was measured; else 0.
    member: Mapped[int] = mapped_column(primary_key=True)
    environment: Mapped[JsonObject | None]
    measurements: Mapped[JsonList]
    skipped: Mapped[JsonList]
    created_at: Mapped[Now]


class TimedCodeRow(Base):
    __tablename__ = "timed_code"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    codec: Mapped[str] = mapped_column(primary_key=True)
    # Empty for a compression codec, whose code serves every format.
    format: Mapped[str] = mapped_column(primary_key=True)
    # Source texts by file name, as JSON.
    files_blob: Mapped[str]


class CompiledRow(Base):
    """What a slow compiler made for a run. Each run that uses it has a row, and keeps it alive."""

    __tablename__ = "compiled_programs"

    run_id: Mapped[str] = mapped_column(owned_by("runs"), primary_key=True)
    # Hashes: of a runtime, format and Model, and of the sources and tools.
    schema: Mapped[str] = mapped_column(primary_key=True, index=True)
    program: Mapped[str] = mapped_column(primary_key=True)
    archive_blob: Mapped[str]
