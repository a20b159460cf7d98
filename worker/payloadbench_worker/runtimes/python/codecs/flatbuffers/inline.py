"""Types that a FlatBuffer stores in place."""

import struct

from payloadbench.formats.flatbuffers.layout import Layout, scalar_kind
from payloadbench.formats.flatbuffers.wire import CODES
from payloadbench.model.types import ListOf, Model, Ref, Type

OFFSET_SIZE = 4


def scalar_name(model: Model, type_: Type) -> str | None:
    """As in `PrependInt32` and `Int32Flags`."""
    kind = scalar_kind(model, type_)
    return kind.capitalize() if kind else None


def is_struct(layout: Layout, type_: Type) -> bool:
    return isinstance(type_, Ref) and type_.name in layout.structs


def size_of(model: Model, layout: Layout, type_: Type) -> int:
    """The bytes that it takes in a struct or a vector."""
    if kind := scalar_kind(model, type_):
        return struct.calcsize(f"<{CODES[kind]}")
    if isinstance(type_, ListOf):
        return size_of(model, layout, type_.item) * (type_.length or 0)
    if isinstance(type_, Ref) and type_.name in layout.structs:
        return layout.structs[type_.name].size
    return OFFSET_SIZE
