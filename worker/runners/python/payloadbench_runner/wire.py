"""Just enough of Protobuf's wire format for `runner.proto`.

The protobuf package would slow every start, and would already be warm when its own first decode is
timed.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedIOBase


def frames(stream: BufferedIOBase) -> Iterator[bytes]:
    while len(header := stream.read(4)) == 4:
        yield stream.read(int.from_bytes(header, "little"))


class Message:
    """A parsed message whose fields are varints or length-delimited."""

    def __init__(self, data: bytes) -> None:
        self.integers: dict[int, int] = {}
        self.chunks: dict[int, list[bytes]] = {}
        position = 0
        while position < len(data):
            tag, position = _read_varint(data, position)
            value, position = _read_varint(data, position)
            if tag & 7 == 0:
                self.integers[tag >> 3] = value
            else:
                self.chunks.setdefault(tag >> 3, []).append(data[position : position + value])
                position += value

    def integer(self, number: int) -> int:
        return self.integers.get(number, 0)

    def texts(self, number: int) -> list[str]:
        return [chunk.decode() for chunk in self.chunks.get(number, [])]

    def text(self, number: int) -> str:
        return "".join(self.texts(number))


def integer(number: int, value: int) -> bytes:
    return _varint(number << 3) + _varint(value)


def double(number: int, value: float) -> bytes:
    return _varint(number << 3 | 1) + struct.pack("<d", value)


def chunk(number: int, content: bytes) -> bytes:
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def chunks(number: int, contents: Iterable[bytes]) -> bytes:
    return b"".join([chunk(number, content) for content in contents])


def doubles(number: int, values: Sequence[float]) -> bytes:
    return chunk(number, struct.pack(f"<{len(values)}d", *values))


def signed_integers(number: int, values: Iterable[int]) -> bytes:
    return chunk(number, b"".join([_varint(value << 1 ^ value >> 63) for value in values]))


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def _read_varint(data: bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        byte = data[position]
        position += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, position
        shift += 7
