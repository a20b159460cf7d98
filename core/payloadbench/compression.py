"""Compressed sizes. Messages are compressed one by one, as on a queue."""

import gzip
from collections.abc import Sequence

import brotli
import zstandard

from payloadbench.results import Levels


def compressed_sizes(messages: Sequence[bytes], levels: Levels) -> dict[str, int]:
    zstd = zstandard.ZstdCompressor(level=levels.zstd)
    return {
        "gzip": sum(len(gzip.compress(message, levels.gzip, mtime=0)) for message in messages),
        "zstd": sum(len(zstd.compress(message)) for message in messages),
        "brotli": sum(len(brotli.compress(message, quality=levels.brotli)) for message in messages),
    }
