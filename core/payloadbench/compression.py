"""The compressors. The API, the CLI, exports and pages all take their names from here."""

import gzip
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import brotli
import zstandard
from pydantic import BaseModel, Field

from payloadbench.compression_names import Compression as Compression
from payloadbench.compression_names import WireCompression as WireCompression

Transform = Callable[[bytes], bytes]


class Compressor(NamedTuple):
    levels: range
    usual_level: int
    at_level: Callable[[int], Transform]
    decompressor: Callable[[], Transform]


def _zstd_decompressor() -> Transform:
    context = zstandard.ZstdDecompressor()
    # As a stream, since a frame need not say how long its content is.
    return lambda packed: context.decompressobj().decompress(packed)


COMPRESSORS: dict[str, Compressor] = {
    "gzip": Compressor(
        range(1, 10),
        6,
        lambda n: partial(gzip.compress, compresslevel=n, mtime=0),
        lambda: partial(zlib.decompress, wbits=31),
    ),
    "zstd": Compressor(
        range(1, 23), 3, lambda n: zstandard.ZstdCompressor(level=n).compress, _zstd_decompressor
    ),
    "brotli": Compressor(
        range(12), 5, lambda n: partial(brotli.compress, quality=n), lambda: brotli.decompress
    ),
}


def level_field(name: str, *, optional: bool = False) -> Any:
    levels, usual = COMPRESSORS[name][:2]
    return Field(default=None if optional else usual, ge=levels[0], le=levels[-1])


class Levels(BaseModel, json_schema_serialization_defaults_required=True):
    """Compression levels."""

    gzip: int = level_field("gzip")
    zstd: int = level_field("zstd")
    brotli: int = level_field("brotli")


def compressed_sizes(messages: Sequence[bytes], levels: Levels) -> dict[str, int]:
    """Messages are compressed one by one, as on a queue."""
    return {
        name: sum(map(len, map(compressor.at_level(getattr(levels, name)), messages)))
        for name, compressor in COMPRESSORS.items()
    }
