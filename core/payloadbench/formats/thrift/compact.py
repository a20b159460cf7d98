"""Thrift's compact protocol: zigzag varints, and field ids as steps from the one before."""

import struct

from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.thrift.protocol import Protocol, Read, fixed_reader
from payloadbench.formats.thrift.wire import Wire

# A bool field's value is its type number.
_TRUE, _FALSE = 1, 2
_CODES: dict[Wire, int] = {
    "bool": _TRUE,
    "i8": 3,
    "i16": 4,
    "i32": 5,
    "i64": 6,
    "double": 7,
    "binary": 8,
    "list": 9,
    "set": 10,
    "map": 11,
    "struct": 12,
    "uuid": 13,
}
# The largest step or count that shares a byte with a type number. As a count it means "more".
_NIBBLE = 15
# How a call, a reply and a one-way call start.
_ENVELOPES = (b"\x82\x21", b"\x82\x41", b"\x82\x81")
_BYTES = [bytes([number]) for number in range(256)]


def _varint(number: int) -> bytes:
    if number < 0x80:
        return _BYTES[number]
    groups = []
    while number >= 0x80:
        groups.append(number & 0x7F | 0x80)
        number >>= 7
    groups.append(number)
    return bytes(groups)


def _zigzag(number: int) -> bytes:
    return _varint(number << 1 ^ number >> 63)


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    number = data[at]
    if number < 0x80:
        return number, at + 1
    number &= 0x7F
    for shift in range(7, 70, 7):
        at += 1
        number |= (data[at] & 0x7F) << shift
        if data[at] < 0x80:
            return number, at + 1
    raise MalformedError(f"the number at byte {at:,} has no end")


def _zigzag_reader(bits: int) -> Read:
    def read(data: bytes, at: int) -> tuple[int, int]:
        number, end = _read_varint(data, at)
        if number >> bits:
            raise MalformedError(f"the number at byte {at:,} does not fit {bits} bits")
        return number >> 1 ^ -(number & 1), end

    return read


def _read_bool(data: bytes, at: int) -> tuple[bool, int]:
    # In a list, some libraries write false as 0.
    if data[at] > _FALSE:
        raise MalformedError(f"the bool at byte {at:,} is {data[at]}")
    return data[at] == _TRUE, at + 1


def _header(previous: int, number: int, code: int) -> bytes:
    if 0 < number - previous <= _NIBBLE:
        return _BYTES[number - previous << 4 | code]
    return _BYTES[code] + _zigzag(number)


class Compact(Protocol):
    def __init__(self) -> None:
        self.format = "thrift-compact"
        self.label = "Thrift compact"
        self.codes = _CODES
        self.wires = {code: wire for wire, code in _CODES.items()}
        self.wires[_FALSE] = "bool"
        self.packers = {
            "bool": lambda value: _BYTES[_TRUE if value else _FALSE],
            "i8": struct.Struct("b").pack,
            "i16": _zigzag,
            "i32": _zigzag,
            "i64": _zigzag,
            "double": struct.Struct("<d").pack,
            "size": _varint,
        }
        self.readers = {
            "bool": _read_bool,
            "i8": fixed_reader("b"),
            "i16": _zigzag_reader(16),
            "i32": _zigzag_reader(32),
            "i64": _zigzag_reader(64),
            "double": fixed_reader("<d"),
            "size": _read_varint,
        }

    def field_header(self, previous: int, number: int, wire: Wire) -> bytes:
        return _header(previous, number, _CODES[wire])

    def bool_field(self, previous: int, number: int, value: bool) -> bytes:
        return _header(previous, number, _TRUE if value else _FALSE)

    def list_header(self, item: Wire, count: int) -> bytes:
        if count < _NIBBLE:
            return _BYTES[count << 4 | _CODES[item]]
        return _BYTES[_NIBBLE << 4 | _CODES[item]] + _varint(count)

    def map_header(self, key: Wire, value: Wire, count: int) -> bytes:
        return _varint(count) + _BYTES[_CODES[key] << 4 | _CODES[value]] if count else b"\0"

    def read_field(self, data: bytes, at: int, previous: int) -> tuple[int, Wire, bool | None, int]:
        step, code = divmod(data[at], 16)
        number, at = (previous + step, at + 1) if step else self.readers["i16"](data, at + 1)
        wire = self.wire(code)
        return number, wire, code == _TRUE if wire == "bool" else None, at

    def read_list(self, data: bytes, at: int) -> tuple[int, int, int]:
        count, code = divmod(data[at], 16)
        return (code, count, at + 1) if count < _NIBBLE else (code, *_read_varint(data, at + 1))

    def read_map(self, data: bytes, at: int) -> tuple[int, int, int, int]:
        count, at = _read_varint(data, at)
        return (data[at] >> 4, data[at] & 15, count, at + 1) if count else (0, 0, 0, at)

    def read_envelope(self, data: bytes, at: int) -> tuple[bytes, int]:
        if not data.startswith(_ENVELOPES, at):
            raise MalformedError("it is not a call or a reply")
        _sequence, at = _read_varint(data, at + 2)
        size, at = _read_varint(data, at)
        return data[at : at + size], at + size
