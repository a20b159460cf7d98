"""Writes a bundle's values in Marshal's format, which Ruby loads without any library."""

import math

import msgpack

from payloadbench.model.types import Value

# An array that starts with the symbol :E, so that every string can refer back to it.
_HEAD = b"\x04\x08[\x07:\x06E"
# One instance variable: E is true, which means UTF-8.
_IN_UTF8 = b"\x06;\x00T"
_FIXNUMS = range(-(2**30), 2**30)


def stage(values: bytes) -> bytes:
    """The file holds `[:E, values]`."""
    out = bytearray(_HEAD)
    _write(msgpack.unpackb(values, strict_map_key=False), out)
    return bytes(out)


def _write(value: Value, out: bytearray) -> None:
    match value:
        case str():
            out += b'I"' + _counted(value.encode()) + _IN_UTF8
        case None | bool():
            out += {None: b"0", True: b"T", False: b"F"}[value]
        case int():
            out += b"i" + _long(value) if value in _FIXNUMS else _bignum(value)
        case float():
            out += b"f" + _counted(b"nan" if math.isnan(value) else repr(value).encode())
        case bytes():
            out += b'"' + _counted(value)
        case list():
            out += b"[" + _long(len(value))
            for item in value:
                _write(item, out)
        case dict():
            out += b"{" + _long(len(value))
            for key, item in value.items():
                _write(key, out)
                _write(item, out)


def _long(number: int) -> bytes:
    return (b"\xfc" if number < 0 else b"\x04") + number.to_bytes(4, "little", signed=True)


def _bignum(number: int) -> bytes:
    shorts = (abs(number).bit_length() + 15) // 16
    sign = b"l-" if number < 0 else b"l+"
    return sign + _long(shorts) + abs(number).to_bytes(2 * shorts, "little")


def _counted(data: bytes) -> bytes:
    return _long(len(data)) + data
