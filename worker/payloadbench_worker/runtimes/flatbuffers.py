"""The order in which every language's code hands a value to a FlatBuffers builder."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from payloadbench.formats.flatbuffers.layout import Layout, StructLayout, scalar_kind
from payloadbench.formats.flatbuffers.wire import CODES
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Type

_OFFSET_SIZE = 4


@dataclass(frozen=True)
class Packing:
    model: Model
    layout: Layout

    def struct(self, type_: Type) -> StructLayout | None:
        return self.layout.structs.get(type_.name) if isinstance(type_, Ref) else None

    def size(self, type_: Type) -> int:
        """The bytes that it takes in its table, struct or vector."""
        if kind := scalar_kind(self.model, type_):
            return struct.calcsize(f"<{CODES[kind]}")
        if isinstance(type_, ListOf) and type_.length is not None:
            return type_.length * self.size(type_.item)
        return found.size if (found := self.struct(type_)) else _OFFSET_SIZE

    def in_place(self, item: Type) -> tuple[int, int] | None:
        """The size and alignment of a vector's items, unless it holds offsets to them."""
        if found := self.struct(item):
            return found.size, found.alignment
        return (self.size(item),) * 2 if scalar_kind(self.model, item) else None

    def table_order(self, table: Record) -> list[Field]:
        """Widest first, to save padding. What lies behind an offset is packed before them all."""
        return sorted(table.fields, key=lambda field: -self.size(field.type))

    def struct_order(self, record: Record) -> Iterator[tuple[int, Field]]:
        """Last first, since a builder writes backwards. Each comes with the padding after it."""
        layout = self.layout.structs[record.name]
        end = layout.size
        for field in sorted(record.fields, key=lambda each: -layout.offsets[each.name]):
            start = layout.offsets[field.name]
            yield end - start - self.size(field.type), field
            end = start
