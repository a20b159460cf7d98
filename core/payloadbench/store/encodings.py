"""What `prepare` made of a run: its schemas, and each payload's bytes in each format."""

import struct
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, pairwise

import msgspec
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, undefer

from payloadbench.formats.base import Schema
from payloadbench.model.types import Ref
from payloadbench.prepare.events import ENCODER_VERSION, Bundle, Encoded
from payloadbench.results import FORMAT_LABELS, Size
from payloadbench.run import Breakdown, SchemaFiles, SchemaInfo
from payloadbench.store.blobs import blob_of, keep_blobs, read_blob
from payloadbench.store.family import with_parts
from payloadbench.store.tables.results import EncodingRow, SchemaRow
from payloadbench.store.tables.runs import RunRow


@dataclass(frozen=True)
class Prepared:
    """All that runners need of one run."""

    schemas: dict[str, Schema]
    bundles: list[Bundle]


def clear_encodings(session: Session, run: RunRow) -> None:
    """Forget what an interrupted attempt stored."""
    session.execute(delete(EncodingRow).filter_by(run_id=run.id))
    session.execute(delete(SchemaRow).filter_by(run_id=run.id))
    run.skipped = []


def save_schema(session: Session, run_id: str, format_id: str, schema: Schema) -> None:
    root = schema.model.root.name if isinstance(schema.model.root, Ref) else None
    readable = SchemaFiles(
        files=schema.files,
        root=root,
        origin=schema.origin,
        edited=schema.edited,
        notes=list(schema.notes),
    )
    files = blob_of(readable.model_dump_json().encode())
    whole = blob_of(msgspec.msgpack.encode(schema))
    keep_blobs(session, run_id, files, whole)
    session.merge(
        SchemaRow(
            run_id=run_id,
            format=format_id,
            origin=schema.origin,
            root=root,
            files_blob=files.id if schema.files else None,
            schema_blob=whole.id,
        )
    )


def save_encoding(session: Session, run_id: str, position: int, encoded: Encoded) -> None:
    bundle = encoded.bundle
    messages, values = blob_of(b"".join(bundle.messages)), blob_of(bundle.values)
    keep_blobs(session, run_id, messages, values)
    ends = accumulate(map(len, bundle.messages))
    session.merge(
        EncodingRow(
            run_id=run_id,
            position=position,
            payload=bundle.payload,
            items=bundle.items,
            format=bundle.format,
            size=encoded.size.model_dump(),
            breakdown=[field.model_dump() for field in encoded.breakdown],
            messages_blob=messages.id,
            message_ends=struct.pack(f"<{len(bundle.messages)}Q", *ends),
            values_blob=values.id,
        )
    )


def update_size(session: Session, run_id: str, size: Size) -> None:
    which = size.model_dump(include={"payload", "items", "format"})
    row = update(EncodingRow).filter_by(run_id=run_id, **which)
    session.execute(row.values(size=size.model_dump()))


def mark_encoded(session: Session, run: RunRow) -> None:
    """Record that every format is in, with the totals that lists show."""
    sizes = sizes_by_run(session, [run.id])[run.id]
    largest: dict[str, int] = defaultdict(int)
    for size in sizes:
        largest[size.payload] = max(largest[size.payload], size.items or 0)
    counted = [size for size in sizes if (size.items or 0) == largest[size.payload]]
    run.totals = {
        format_id: sum(size.bytes for size in counted if size.format == format_id)
        for format_id, payloads in Counter(size.format for size in counted).items()
        if payloads == len(largest)
    }
    run.lossy = sorted({size.format for size in sizes if size.fidelity == "lossy"})
    run.encoder_version = ENCODER_VERSION


def sizes_by_run(session: Session, run_ids: Collection[str]) -> dict[str, list[Size]]:
    query = select(RunRow.id, RunRow.parent_id, EncodingRow.size).join(EncodingRow)
    query = query.where(RunRow.id.in_(with_parts(*run_ids)))
    sizes: dict[str, list[Size]] = {run_id: [] for run_id in run_ids}
    for *owners, size in session.execute(query.order_by(RunRow.number, EncodingRow.position)):
        for run_id in sizes.keys() & owners:
            sizes[run_id].append(Size.model_validate(size))
    return sizes


def schema_infos(session: Session, run_id: str) -> list[SchemaInfo]:
    rows = _readable_schemas(session, run_id)
    return [SchemaInfo(format=row.format, origin=row.origin, root=row.root) for row in rows]


def schema_files(session: Session, run_id: str) -> dict[str, SchemaFiles]:
    return {
        row.format: SchemaFiles.model_validate_json(read_blob(session, row.files_blob))
        for row in _readable_schemas(session, run_id)
        if row.files_blob
    }


def breakdowns(session: Session, run_id: str) -> list[Breakdown]:
    query = select(EncodingRow).where(EncodingRow.run_id.in_(with_parts(run_id)))
    query = query.options(undefer(EncodingRow.breakdown))
    return [
        Breakdown(payload=row.payload, items=row.items, format=row.format, fields=row.breakdown)
        for row in session.scalars(query.order_by(EncodingRow.position))
        if row.breakdown
    ]


def encodings_of(session: Session, run_id: str) -> list[EncodingRow]:
    query = select(EncodingRow).filter_by(run_id=run_id).order_by(EncodingRow.position)
    return list(session.scalars(query))


def message_spans(encoding: EncodingRow) -> list[tuple[int, int]]:
    """Where each message starts and ends in the encoding's `messages_blob`."""
    ends = (end for (end,) in struct.iter_unpack("<Q", encoding.message_ends))
    return list(pairwise([0, *ends]))


def has_schema(session: Session, run_id: str, format_id: str) -> bool:
    return session.get(SchemaRow, (run_id, format_id)) is not None


def load_schemas(session: Session, run_id: str) -> dict[str, Schema]:
    return {
        row.format: msgspec.msgpack.decode(read_blob(session, row.schema_blob), type=Schema)
        for row in session.scalars(select(SchemaRow).filter_by(run_id=run_id))
    }


def load_prepared(session: Session, run_id: str) -> Prepared:
    bundles = [_bundle(session, row) for row in encodings_of(session, run_id)]
    return Prepared(load_schemas(session, run_id), bundles)


def _bundle(session: Session, row: EncodingRow) -> Bundle:
    joined = read_blob(session, row.messages_blob)
    return Bundle(
        payload=row.payload,
        items=row.items,
        format=row.format,
        messages=[joined[start:end] for start, end in message_spans(row)],
        values=read_blob(session, row.values_blob),
        lossy=row.size["fidelity"] == "lossy",
    )


def _readable_schemas(session: Session, run_id: str) -> list[SchemaRow]:
    query = select(SchemaRow).filter_by(run_id=run_id).where(SchemaRow.files_blob.is_not(None))
    rows = {row.format: row for row in session.scalars(query)}
    return [rows[format_id] for format_id in FORMAT_LABELS if format_id in rows]
