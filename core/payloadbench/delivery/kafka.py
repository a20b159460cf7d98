"""Kafka's record batches, version 2, with no headers and one timestamp."""

from collections.abc import Sequence
from functools import cache
from random import Random

import cramjam
import lz4.frame

from payloadbench.compression import Transform
from payloadbench.delivery.types import DeliveryOptions

# The batch's own fields, which are never compressed.
HEADER_BYTES = 61

# A zero, and a schema's id in four bytes.
_REGISTRY_PREFIX = b"\0\0\0\0\1"
_XERIAL_HEADER = b"\x82SNAPPY\0\0\0\0\1\0\0\0\1"
_XERIAL_BLOCK = 32 * 1024


def record_batches(
    messages: Sequence[bytes], batch: int, options: DeliveryOptions, format_id: str
) -> list[bytes]:
    """The records of each batch that the messages fill."""
    # Protobuf adds the message's index in its file: one zero for the first.
    prefix = (_REGISTRY_PREFIX + b"\0" * format_id.startswith("protobuf")) * options.registry
    # Each key differs, and compresses as an id in hex would.
    size, draw = options.key_bytes, Random(0)
    records = []
    for index in range(len(messages) // batch * batch):
        key = _varint(size) + draw.randbytes(size).hex().encode()[:size] if size else _varint(-1)
        value = prefix + messages[index]
        # Attributes and the timestamp's delta come first, and the count of headers last.
        record = b"\0\0%b%b%b%b\0" % (_varint(index % batch), key, _varint(len(value)), value)
        records.append(_varint(len(record)) + record)
    return [b"".join(records[start : start + batch]) for start in range(0, len(records), batch)]


@cache
def _varint(number: int) -> bytes:
    rest, written = (number << 1) ^ (number >> 63), bytearray()
    while rest > 0x7F:
        written.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*written, rest])


def _to_xerial(records: bytes) -> bytes:
    parts = [_XERIAL_HEADER]
    for start in range(0, len(records), _XERIAL_BLOCK):
        block = bytes(cramjam.snappy.compress_raw(records[start : start + _XERIAL_BLOCK]))
        parts += len(block).to_bytes(4), block
    return b"".join(parts)


def _from_xerial(packed: bytes) -> bytes:
    parts, end = [], len(_XERIAL_HEADER)
    while (start := end + 4) < len(packed):
        end = start + int.from_bytes(packed[start - 4 : start])
        parts.append(bytes(cramjam.snappy.decompress_raw(packed[start:end])))
    return b"".join(parts)


# The compressors that have no level, as Kafka frames them: each way there and back.
FRAMED: dict[str, tuple[Transform, Transform]] = {
    "snappy": (_to_xerial, _from_xerial),
    "lz4": (lambda records: lz4.frame.compress(records, block_linked=False), lz4.frame.decompress),
}
