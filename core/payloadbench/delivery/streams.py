"""One compressor for a whole connection, flushed after each message."""

import zlib
from collections.abc import Callable

import zstandard

from payloadbench.compression import Transform

# Every flush of DEFLATE ends so, and WebSocket's permessage-deflate leaves it off.
_FLUSH_TAIL = b"\0\0\xff\xff"
# HTTP allows zstd a window of 8 MiB at most, which only the highest levels pass.
_LARGEST_WINDOW_LOG = 23


def _deflate(level: int) -> tuple[Transform, Transform]:
    sender, receiver = zlib.compressobj(level, wbits=-15), zlib.decompressobj(wbits=-15)

    def send(message: bytes) -> bytes:
        flushed = sender.compress(message) + sender.flush(zlib.Z_SYNC_FLUSH)
        # With nothing new to flush, zlib writes nothing, and an empty block must be begun.
        return flushed.removesuffix(_FLUSH_TAIL) or b"\0"

    return send, lambda packed: receiver.decompress(packed + _FLUSH_TAIL)


def _zstd(level: int) -> tuple[Transform, Transform]:
    usual = zstandard.ZstdCompressionParameters.from_level(level)
    chosen = zstandard.ZstdCompressionParameters.from_level(
        level, window_log=min(usual.window_log, _LARGEST_WINDOW_LOG)
    )
    sender = zstandard.ZstdCompressor(compression_params=chosen).compressobj()
    return (
        lambda message: sender.compress(message) + sender.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK),
        zstandard.ZstdDecompressor().decompressobj().decompress,
    )


# Each opens a connection at a level, and returns its two ends.
STREAMS: dict[str, Callable[[int], tuple[Transform, Transform]]] = {
    "gzip": _deflate,
    "zstd": _zstd,
}
