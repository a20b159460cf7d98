"""Values to messages of one segment, in the order in which capnp copies a message."""

import struct
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from payloadbench.errors import UnsupportedError
from payloadbench.formats.capnproto.layout import (
    CODES,
    POINTERS,
    SIZE_CODES,
    STRUCTS,
    Layout,
    Shape,
    Slot,
    Tag,
    bits_of,
    stored_kind,
)
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type, Value

# Stores a number at a position. For any other value, appends it and stores a pointer there.
Write: TypeAlias = Callable[[bytearray, int, Value], None]
_Pointers: TypeAlias = list[tuple[int, Write, Value]]

# A pointer's low half is its kind and an offset in words, which is half of that in bytes.
_POINTER = struct.Struct("<iI").pack_into
_U16 = struct.Struct("<H").pack_into
_LIST = 1
_PADDING = [bytes(size) for size in range(9)]


class _Plan(NamedTuple):
    """A field has one of the first three, unless it is `Void`."""

    number: Write | None
    pointer: Write | None
    group: str | None
    offset: int
    tags: tuple[Tag, ...]


class Encoder:
    def __init__(self, model: Model, layout: Layout) -> None:
        self._model = model
        self._layout = layout
        self._plans: dict[str, dict[str, _Plan]] = {}

    def encode(self, value: Value, root: str) -> bytes:
        out = bytearray(16)
        try:
            self._write_struct(root, out, 8, value)
        except UnicodeEncodeError:
            raise UnsupportedError(
                "Cap'n Proto's text is UTF-8, which cannot hold half of a surrogate pair."
            ) from None
        _POINTER(out, 0, 0, len(out) // 8 - 1)
        return bytes(out)

    def _write_struct(self, name: str, out: bytearray, cell: int, value: Value) -> None:
        shape, at = self._layout[name], len(out)
        size = shape.words + shape.pointers
        # An empty struct points at its own pointer, which would otherwise be null.
        _POINTER(out, cell, at - cell - 8 >> 1 if size else -4, shape.words | shape.pointers << 16)
        out += bytes(size * 8)
        self._fill(name, out, at, value)

    def _fill(
        self, name: str, out: bytearray, at: int, value: Value, outer: _Pointers | None = None
    ) -> None:
        plans = self._plans.get(name) or self._plan(name)
        pointers: _Pointers = [] if outer is None else outer
        for key, item in value.items():
            number, pointer, group, offset, tags = plans[key]
            if number:
                number(out, at + offset, item)
            elif pointer:
                pointers.append((offset, pointer, item))
            elif group:
                self._fill(group, out, at, item, pointers)
            if tags:
                for offset, which in tags:
                    _U16(out, at + offset, which)
        if outer is None:
            pointers.sort(key=itemgetter(0))
            for offset, pointer, item in pointers:
                pointer(out, at + offset, item)

    def _plan(self, name: str) -> dict[str, _Plan]:
        record, shape = self._model.definitions[name], self._layout[name]
        assert isinstance(record, Record)
        plans = self._plans[name] = {f.name: self._plan_field(shape, f) for f in record.fields}
        return plans

    def _plan_field(self, shape: Shape, field: Field) -> _Plan:
        slot = shape.slots[field.name]
        if slot.place == "pointer":
            offset = (shape.words + slot.offset) * 8
            return _Plan(None, self._writer(field.type), None, offset, slot.tags)
        if slot.place == "data":
            number = _number_writer(stored_kind(self._model, field.type) or "", slot)
            return _Plan(number, None, None, slot.offset // 8, slot.tags)
        assert isinstance(field.type, Ref)
        return _Plan(None, None, field.type.name if slot.place == "group" else None, 0, slot.tags)

    def _writer(self, type_: Type) -> Write:
        match type_:
            case Scalar(kind):
                return _write_text if kind == "string" else _write_data
            case ListOf(item):
                if stored := stored_kind(self._model, item):
                    return _numbers_writer(stored)
                if isinstance(item, Ref):
                    return self._structs_writer(item.name)
                return _pointers_writer(self._writer(item))
        assert isinstance(type_, Ref)
        name = type_.name
        return lambda out, cell, value: self._write_struct(name, out, cell, value)

    def _structs_writer(self, name: str) -> Write:
        shape = self._layout[name]
        size = shape.words + shape.pointers

        def write(out: bytearray, cell: int, items: Value) -> None:
            at = len(out)
            _POINTER(out, cell, at - cell - 8 >> 1 | _LIST, len(items) * size << 3 | STRUCTS)
            out += bytes(8 + len(items) * size * 8)
            _POINTER(out, at, len(items) << 2, shape.words | shape.pointers << 16)
            for index, item in enumerate(items):
                self._fill(name, out, at + 8 + index * size * 8, item)

        return write


def _number_writer(kind: str, slot: Slot) -> Write:
    if kind == "bool":
        bit = 1 << slot.offset % 8

        def write_bit(out: bytearray, at: int, value: Value) -> None:
            if value != slot.mask:
                out[at] |= bit

        return write_bit
    one = struct.Struct(f"<{CODES[kind]}")

    def write_masked(out: bytearray, at: int, value: Value) -> None:
        bits = int.from_bytes(one.pack(value), "little") ^ slot.mask
        out[at : at + one.size] = bits.to_bytes(one.size, "little")

    return write_masked if slot.mask else one.pack_into


def _write_text(out: bytearray, cell: int, text: str) -> None:
    data = text.encode()
    _POINTER(out, cell, len(out) - cell - 8 >> 1 | _LIST, len(data) + 1 << 3 | 2)
    out += data
    out += _PADDING[8 - len(data) % 8]


def _write_data(out: bytearray, cell: int, data: bytes, count: int = 0, code: int = 2) -> None:
    _POINTER(out, cell, len(out) - cell - 8 >> 1 | _LIST, (count or len(data)) << 3 | code)
    out += data
    out += _PADDING[-len(data) % 8]


def _numbers_writer(kind: str) -> Write:
    code = SIZE_CODES[bits_of(kind)]

    def packed(items: list[Value]) -> bytes:
        if kind == "bool":
            digits = "".join("01"[item] for item in reversed(items))
            return int(digits or "0", 2).to_bytes((len(items) + 7) // 8, "little")
        return b"" if kind == "void" else struct.pack(f"<{len(items)}{CODES[kind]}", *items)

    return lambda out, cell, items: _write_data(out, cell, packed(items), len(items), code)


def _pointers_writer(write_item: Write) -> Write:
    def write(out: bytearray, cell: int, items: Value) -> None:
        at = len(out)
        _write_data(out, cell, bytes(len(items) * 8), len(items), POINTERS)
        for index, item in enumerate(items):
            write_item(out, at + index * 8, item)

    return write
