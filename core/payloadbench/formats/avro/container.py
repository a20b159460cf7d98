"""Reads an Avro object container file, which carries its own schema.

fastavro's reader expands a block without bounds, so the blocks are taken apart here.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import fastavro

from payloadbench.errors import InputError
from payloadbench.formats import expanding
from payloadbench.formats.avro.reading import read_writer_schema
from payloadbench.formats.avro.untrusted import MALFORMED, Collector
from payloadbench.formats.base import Decoded, Schema
from payloadbench.limits import Limits

MAGIC = b"Obj\x01"

_TITLE = "The Avro container cannot be read"
_SYNC_SIZE = 16
_CODECS: dict[str, expanding.Expand] = {
    "null": expanding.stored,
    "deflate": expanding.deflate,
    "snappy": expanding.checked_snappy,
    "bzip2": expanding.bzip2,
    "xz": expanding.xz,
    "zstandard": expanding.zstd,
    "lz4": expanding.sized_lz4,
}


def read_container(name: str, data: bytes, limits: Limits) -> tuple[Schema, Decoded]:
    stream = BytesIO(data)
    metadata, sync = _header(name, stream)
    text = metadata["avro.schema"]
    limits.check("max_schema_bytes", len(text), f"The size of the schema in {name}")
    schema = read_writer_schema(name, text.decode(errors="replace"))
    codec = metadata.get("avro.codec", b"null").decode(errors="replace")
    if codec not in _CODECS:
        detail = (
            f'{name} is compressed with "{codec[:40]}", which is not one of {", ".join(_CODECS)}.'
        )
        raise InputError(_TITLE, detail, file=name)
    collector = Collector(name, schema, limits)
    room = limits.max_payload_bytes
    try:
        for count, block in _blocks(stream, len(data), sync):
            expanded = _CODECS[codec](block, room)
            room -= len(expanded)
            collector.read(expanded, count)
    except expanding.TooLargeError:
        raise limits.refusal("max_payload_bytes", f"The size of {name}, expanded,") from None
    except (*MALFORMED, *expanding.DAMAGED) as error:
        raise InputError(
            _TITLE,
            f"{name} is damaged or cut short after {len(collector.messages):,} messages: "
            f"{str(error) or 'the data ends early'}.",
            file=name,
        ) from None
    if not collector.messages:
        raise InputError(_TITLE, f"{name} has a schema but no messages.", file=name)
    left_out = (
        "header and framing" if codec == "null" else f"header, framing and {codec} compression"
    )
    return schema, collector.decoded([f"Sizes for {name} leave out the container's {left_out}."])


def _header(name: str, stream: BytesIO) -> tuple[dict[str, bytes], bytes]:
    if stream.read(len(MAGIC)) != MAGIC:
        raise InputError(_TITLE, f'{name} does not start with "Obj", as containers do.', file=name)
    try:
        metadata: Any = fastavro.schemaless_reader(stream, {"type": "map", "values": "bytes"})
    except MALFORMED:
        metadata = {}
    sync = stream.read(_SYNC_SIZE)
    if "avro.schema" not in metadata or len(sync) < _SYNC_SIZE:
        raise InputError(_TITLE, f"The header of {name} is damaged or cut short.", file=name)
    return metadata, sync


def _blocks(stream: BytesIO, size: int, sync: bytes) -> Iterator[tuple[int, bytes]]:
    while stream.tell() < size:
        count: Any = fastavro.schemaless_reader(stream, "long")
        block: Any = fastavro.schemaless_reader(stream, "bytes")
        if count < 0 or stream.read(_SYNC_SIZE) != sync:
            raise ValueError("a block does not end with the file's marker")
        yield count, block
