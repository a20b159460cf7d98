"""The bytes that devices download."""

import gzip
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from threading import Lock

from payloadbench.errors import LimitError
from payloadbench.limits import MIB
from payloadbench.store.blobs import stream_blob
from payloadbench.store.database import Database

LARGEST_TIMED_MESSAGE = 16 * MIB
_CACHED_BYTES = 64 * MIB
_CACHED_BODIES = 2000

_cache: OrderedDict[tuple[str, int, int, int | None], bytes] = OrderedDict()
_lock = Lock()


def timed_body(db: Database, blob_id: str, span: tuple[int, int], level: int | None) -> bytes:
    """One message, gzipped if a level is given.

    A device asks once before it starts its clock. From then on the body comes from memory, so
    that neither the database nor the compressor is part of the time.
    """
    if span[1] - span[0] > LARGEST_TIMED_MESSAGE:
        raise LimitError(
            "Over a limit",
            f"This route sends a message of up to {LARGEST_TIMED_MESSAGE:,} bytes. "
            "Fetch a larger one from `messages`.",
        )
    key = (blob_id, *span, level)
    with _lock:
        if key in _cache:
            _cache.move_to_end(key)
            return _cache[key]
    body = b"".join(stream_blob(db, blob_id, *span))
    if level is not None:
        body = gzip.compress(body, level, mtime=0)
    with _lock:
        _cache[key] = body
        while len(_cache) > _CACHED_BODIES or sum(map(len, _cache.values())) > _CACHED_BYTES:
            _cache.popitem(last=False)
    return body


def framed(db: Database, blob_id: str, spans: Sequence[tuple[int, int]]) -> Iterator[bytes]:
    """Every message, each after its length in four bytes, little endian."""
    chunks = stream_blob(db, blob_id, 0, spans[-1][1])
    chunk, out = memoryview(b""), bytearray()
    for start, end in spans:
        left = end - start
        out += left.to_bytes(4, "little")
        while left:
            chunk = chunk or memoryview(next(chunks))
            taken, chunk = chunk[:left], chunk[left:]
            out += taken
            left -= len(taken)
            if len(out) >= MIB:
                yield bytes(out)
                out.clear()
    yield bytes(out)
