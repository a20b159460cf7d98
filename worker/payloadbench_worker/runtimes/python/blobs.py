"""Packing and unpacking a list of numbers that travels as one little-endian block."""

from payloadbench.model.types import ListOf, Scalar, Type

_CODES = {
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "float32": "f",
    "float64": "d",
}


def is_blob(type_: Type) -> bool:
    return isinstance(type_, ListOf) and type_.blob


def pack(item: Type, expression: str) -> str:
    """Needs `struct`, which is quicker at this than `array` or numpy."""
    return f'struct.pack("<%d{_code(item)}" % len({expression}), *{expression})'


def unpack(item: Type, expression: str) -> str:
    # Every supported platform is little-endian.
    return f'memoryview({expression}).cast("{_code(item)}")'


def _code(item: Type) -> str:
    assert isinstance(item, Scalar)
    return _CODES[item.kind]
