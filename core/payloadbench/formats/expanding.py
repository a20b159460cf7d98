"""Decompresses the blocks inside binary payloads, never further than a given size."""

import bz2
import lzma
import zlib
from collections.abc import Callable
from io import BytesIO

import brotli as brotli_library
import cramjam
import zstandard

# Takes the data, and the most bytes that it may expand to.
Expand = Callable[[bytes, int], bytes]

DAMAGED = (
    ValueError,
    EOFError,
    OSError,
    zlib.error,
    brotli_library.error,
    lzma.LZMAError,
    zstandard.ZstdError,
    cramjam.DecompressionError,
)
_CHECKSUM = 4


class TooLargeError(Exception):
    """The data holds more than the room that it was given."""


def _within(data: bytes, room: int) -> bytes:
    if len(data) > room:
        raise TooLargeError
    return data


def stored(data: bytes, room: int) -> bytes:
    return _within(data, room)


def deflate(data: bytes, room: int) -> bytes:
    return _within(zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, room + 1), room)


def wrapped_deflate(data: bytes, room: int) -> bytes:
    return gzip(data, room, window=zlib.MAX_WBITS)


def brotli(data: bytes, room: int) -> bytes:
    stream = brotli_library.Decompressor()
    expanded = _within(stream.process(data, output_buffer_limit=room + 1), room)
    if not stream.is_finished():
        raise EOFError("the data is cut short")
    return expanded


def gzip(data: bytes, room: int, window: int = 16 + zlib.MAX_WBITS) -> bytes:
    stream = zlib.decompressobj(window)
    expanded = _within(stream.decompress(data, room + 1), room)
    if not stream.eof:
        raise EOFError("the data is cut short")
    return expanded


def bzip2(data: bytes, room: int) -> bytes:
    return _within(bz2.BZ2Decompressor().decompress(data, room + 1), room)


def xz(data: bytes, room: int) -> bytes:
    return _within(lzma.LZMADecompressor().decompress(data, room + 1), room)


def zip_lzma(data: bytes, size: int) -> bytes:
    """A version and a length, five bytes of properties, then a stream that may have no end mark."""
    unknown_size = b"\xff" * 8
    stream = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
    return stream.decompress(data[4:9] + unknown_size + data[9:], size)


def zstd(data: bytes, room: int) -> bytes:
    expanded = bytearray()
    with zstandard.ZstdDecompressor().stream_reader(BytesIO(data)) as stream:
        while len(expanded) <= room and (piece := stream.read(1 << 18)):
            expanded += piece
    return _within(bytes(expanded), room)


def checked_snappy(data: bytes, room: int) -> bytes:
    """A raw block, then the CRC-32 of what it holds."""
    block = data[:-_CHECKSUM]
    if cramjam.snappy.decompress_raw_len(block) > room:
        raise TooLargeError
    expanded = bytes(cramjam.snappy.decompress_raw(block))
    if zlib.crc32(expanded) != int.from_bytes(data[-_CHECKSUM:]):
        raise ValueError("its checksum is wrong")
    return expanded


def sized_lz4(data: bytes, room: int) -> bytes:
    """A little-endian size, then a raw block."""
    if int.from_bytes(data[:4], "little") > room:
        raise TooLargeError
    return bytes(cramjam.lz4.decompress_block(data))
