"""Thrift's binary protocol: fixed widths, big-endian."""

import struct

from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.thrift.protocol import Protocol, fixed_reader
from payloadbench.formats.thrift.wire import Wire

_CODES: dict[Wire, int] = {
    "bool": 2,
    "i8": 3,
    "double": 4,
    "i16": 6,
    "i32": 8,
    "i64": 10,
    "binary": 11,
    "struct": 12,
    "map": 13,
    "set": 14,
    "list": 15,
    "uuid": 16,
}
_LAYOUTS = {"i8": ">b", "i16": ">h", "i32": ">i", "i64": ">q", "double": ">d", "size": ">I"}
_ENVELOPE = b"\x80\x01\x00"
_FIELD = struct.Struct(">Bh")
_LIST = struct.Struct(">BI")
_MAP = struct.Struct(">BBI")


def _read_bool(data: bytes, at: int) -> tuple[bool, int]:
    if data[at] > 1:
        raise MalformedError(f"the bool at byte {at:,} is {data[at]}")
    return data[at] == 1, at + 1


class Binary(Protocol):
    def __init__(self) -> None:
        self.format = "thrift-binary"
        self.label = "Thrift binary"
        self.codes = _CODES
        self.wires = {code: wire for wire, code in _CODES.items()}
        self.packers = {name: struct.Struct(layout).pack for name, layout in _LAYOUTS.items()}
        self.packers["bool"] = struct.Struct("?").pack
        self.readers = {name: fixed_reader(layout) for name, layout in _LAYOUTS.items()}
        self.readers["bool"] = _read_bool

    def field_header(self, previous: int, number: int, wire: Wire) -> bytes:
        return _FIELD.pack(_CODES[wire], number)

    def bool_field(self, previous: int, number: int, value: bool) -> bytes:
        return self.field_header(previous, number, "bool") + bytes([value])

    def list_header(self, item: Wire, count: int) -> bytes:
        return _LIST.pack(_CODES[item], count)

    def map_header(self, key: Wire, value: Wire, count: int) -> bytes:
        return _MAP.pack(_CODES[key], _CODES[value], count)

    def read_field(self, data: bytes, at: int, previous: int) -> tuple[int, Wire, bool | None, int]:
        code, number = _FIELD.unpack_from(data, at)
        if code == _CODES["bool"]:
            return number, "bool", *_read_bool(data, at + 3)
        return number, self.wire(code), None, at + 3

    def read_list(self, data: bytes, at: int) -> tuple[int, int, int]:
        item, count = _LIST.unpack_from(data, at)
        return item, count, at + 5

    def read_map(self, data: bytes, at: int) -> tuple[int, int, int, int]:
        key, value, count = _MAP.unpack_from(data, at)
        return key, value, count, at + 6

    def read_envelope(self, data: bytes, at: int) -> tuple[bytes, int]:
        if not data.startswith(_ENVELOPE, at):
            raise MalformedError("it is not a call or a reply")
        size, at = self.readers["size"](data, at + 4)
        # A sequence number follows the name.
        return data[at : at + size], at + size + 4
