"""Packing and unpacking a list of numbers that travels as one little-endian block."""

from payloadbench.formats.flatbuffers.wire import CODES
from payloadbench.model.types import ListOf, Scalar, Type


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
    return CODES[item.kind]
