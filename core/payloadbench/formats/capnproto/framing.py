"""The table of segments that starts a message, and rows of messages."""

import struct
from collections.abc import Iterator
from itertools import accumulate

from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.capnproto.packing import unpack

# As in capnp's own readers.
_MOST_SEGMENTS = 512


def segment_starts(data: bytes, at: int = 0) -> list[int]:
    """Of the message at `at`, and then its end."""
    count, table = _table(data, at)
    if at + table > len(data):
        raise MalformedError("it ends in the middle of a message")
    sizes = struct.unpack_from(f"<{count}I", data, at + 4)
    if not sizes[0]:
        raise MalformedError(f"the message at byte {at:,} has no root")
    return list(accumulate((size * 8 for size in sizes), initial=at + table))


def _table(data: bytes, at: int) -> tuple[int, int]:
    """Its segments, and its own size."""
    count = int.from_bytes(data[at : at + 4], "little") + 1
    if count > _MOST_SEGMENTS:
        raise MalformedError("there is no table of segments where a message should start")
    return count, (count // 2 + 1) * 8


def plain_messages(data: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(data):
        end = segment_starts(data, at)[-1]
        if end > len(data):
            raise MalformedError("it ends in the middle of a message")
        yield data[at:end]
        at = end


def packed_messages(data: bytes, allowance: Allowance) -> Iterator[tuple[bytes, bytes]]:
    """Each as it is, and unpacked."""
    at = 0
    while at < len(data):
        table, end = unpack(data, at, 1, allowance)
        more, end = unpack(data, end, _table(table, 0)[1] // 8 - 1, allowance)
        table += more
        body, end = unpack(data, end, (segment_starts(table)[-1] - len(table)) // 8, allowance)
        yield data[at:end], table + body
        at = end


def framed(segment: bytes) -> bytes:
    return struct.pack("<II", 0, len(segment) // 8) + segment
