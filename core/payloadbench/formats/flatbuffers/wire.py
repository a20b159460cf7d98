"""How a Model's types are stored in a FlatBuffer.

In a table, `Field.number` is the vtable slot. A union, or a vector of them, is one field whose
type numbers lie in the slot before its own. In a union, `Field.number` is the type number.
"""

import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from payloadbench.formats.allowance import MalformedError
from payloadbench.model.types import Field, ListOf, Model, Ref, Scalar, ScalarKind, Type, Value

# The `struct` module's code for each kind that is stored in place.
CODES: dict[ScalarKind, str] = {
    "bool": "?",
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


@dataclass(frozen=True)
class StructLayout:
    size: int
    alignment: int
    # By field name.
    offsets: dict[str, int]


@dataclass(frozen=True)
class Inline:
    """A scalar, struct or fixed array: stored in place, not behind an offset."""

    size: int
    alignment: int
    pack: Callable[[Value], bytes]
    unpack: Callable[[bytes, int], Value]
    pack_many: Callable[[list[Value]], bytes]
    unpack_many: Callable[[bytes, int, int], list[Value]]


def is_union(model: Model, type_: Type) -> bool:
    record = model.record(type_)
    return record is not None and record.layout in ("union", "choice")


def has_type_slot(model: Model, field: Field) -> bool:
    return is_union(model, field.type.item if isinstance(field.type, ListOf) else field.type)


def scalar_kind(model: Model, type_: Type) -> ScalarKind | None:
    """The stored kind of a number, bool or enum, and None for any other type."""
    if isinstance(type_, Scalar):
        return type_.kind if type_.kind in CODES else None
    enum = model.enum(type_)
    return enum.base if enum else None


def default_of(model: Model, field: Field) -> bool | int | float | None:
    """The value that a table leaves out, or None if the field is written whenever it is set."""
    kind = scalar_kind(model, field.type)
    if kind is None or field.presence == "optional":
        return None
    if kind == "bool":
        return bool(field.default)
    if kind.startswith("float"):
        return 0.0 if field.default is None else float(field.default)
    return int(field.default or 0)


class Inlines:
    """Finds the `Inline` of a type, or None for a type that lies behind an offset."""

    def __init__(self, model: Model, structs: Mapping[str, StructLayout]) -> None:
        self._model = model
        self._structs = structs
        self._known: dict[Type, Inline] = {}

    def of(self, type_: Type) -> Inline | None:
        stored = scalar_kind(self._model, type_) is not None
        if stored or (isinstance(type_, Ref) and type_.name in self._structs):
            return self._member(type_)
        return None

    def _member(self, type_: Type) -> Inline:
        if type_ not in self._known:
            if kind := scalar_kind(self._model, type_):
                self._known[type_] = scalar_inline(kind)
            elif isinstance(type_, ListOf):
                self._known[type_] = self._array(self._member(type_.item), type_.length or 0)
            else:
                self._known[type_] = self._struct(type_)
        return self._known[type_]

    def _array(self, item: Inline, length: int) -> Inline:
        def unpack(data: bytes, at: int) -> Value:
            return item.unpack_many(data, at, length)

        return _composite(item.size * length, item.alignment, item.pack_many, unpack)

    def _struct(self, type_: Type) -> Inline:
        record = self._model.record(type_)
        if record is None:
            raise MalformedError("a struct holds something that is not stored inline")
        layout = self._structs[record.name]
        members = [(f.name, layout.offsets[f.name], self._member(f.type)) for f in record.fields]

        def pack(value: Value) -> bytes:
            packed = b""
            for name, offset, member in members:
                packed = packed.ljust(offset, b"\0") + member.pack(value[name])
            return packed.ljust(layout.size, b"\0")

        def unpack(data: bytes, at: int) -> Value:
            return {name: member.unpack(data, at + offset) for name, offset, member in members}

        return _composite(layout.size, layout.alignment, pack, unpack)


def scalar_inline(kind: ScalarKind) -> Inline:
    code = CODES[kind]
    one = struct.Struct(f"<{code}")
    unpack_from = one.unpack_from
    return Inline(
        size=one.size,
        alignment=one.size,
        pack=one.pack,
        unpack=lambda data, at: unpack_from(data, at)[0],
        pack_many=lambda items: struct.pack(f"<{len(items)}{code}", *items),
        unpack_many=lambda data, at, count: list(struct.unpack_from(f"<{count}{code}", data, at)),
    )


def _composite(
    size: int,
    alignment: int,
    pack: Callable[[Value], bytes],
    unpack: Callable[[bytes, int], Value],
) -> Inline:
    return Inline(
        size=size,
        alignment=alignment,
        pack=pack,
        unpack=unpack,
        pack_many=lambda items: b"".join(map(pack, items)),
        unpack_many=lambda data, at, count: [unpack(data, at + i * size) for i in range(count)],
    )
