from payloadbench_worker.runtimes.python.codec import CompressionCodec

_GZIP = """\
import zlib

# A 32 KiB window, in gzip's framing.
GZIP = 31


def compress(message):
    return zlib.compress(message, {level}, GZIP)


def decompress(packed):
    return zlib.decompress(packed, GZIP)
"""
_ZSTD = """\
import zstandard

compress = zstandard.ZstdCompressor(level={level}).compress
decompress = zstandard.ZstdDecompressor().decompress
"""
_BROTLI = """\
import brotli

decompress = brotli.decompress


def compress(message):
    return brotli.compress(message, quality={level})
"""

GZIP = CompressionCodec("gzip", None, ("zlib",), _GZIP)
ZSTD = CompressionCodec("zstd", "zstandard", ("zstandard",), _ZSTD)
BROTLI = CompressionCodec("brotli", "brotli", ("brotli",), _BROTLI)
