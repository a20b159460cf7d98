"""Writes `read` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union
from payloadbench.model.types import Field, ListOf, Record, Scalar, Type
from payloadbench_worker.runtimes.python.codecs.flatbuffers.inline import (
    is_struct,
    scalar_name,
    size_of,
)
from payloadbench_worker.runtimes.python.reading import LeafFunctions
from payloadbench_worker.runtimes.python.source import Lines, block, literal


class TableReader(LeafFunctions):
    def __init__(self, schema: Schema, visiting: bool) -> None:
        super().__init__(schema, visiting)
        self._layout = Layout.of(schema)

    def signature(self, type_: Type) -> str:
        if is_union(self.model, type_):
            return "table, kind, at"
        return "table, at" if is_struct(self._layout, type_) else "table"

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        assert record
        if is_union(self.model, type_):
            return self._union(record)
        if struct := self._layout.structs.get(record.name):
            return [
                line
                for field in record.fields
                for line in self._at(field.type, f"at + {struct.offsets[field.name]:d}")
            ]
        return [line for field in record.fields for line in self._field(field)]

    def _field(self, field: Field) -> Lines:
        found = f"offset := table.Offset({_entry(field.number)})"
        default = default_of(self.model, field)
        if default is not None:
            flags = f"types.{scalar_name(self.model, field.type)}Flags"
            value = f"table.Get({flags}, table.Pos + offset)"
            return self.leaf(f"{value} if ({found}) else {literal(default)}")
        if is_union(self.model, field.type):
            kind = f"table.GetSlot({_entry(field.number - 1)}, 0, types.Uint8Flags)"
            body = [f"{self.function(field.type)}(table, {kind}, table.Pos + offset)"]
        elif isinstance(field.type, ListOf):
            body = self._vector(field.type.item, field.number)
        elif isinstance(field.type, Scalar) and field.type.kind == "bytes":
            body = self.leaf("table.GetVectorAsNumpy(types.Uint8Flags, offset).tobytes()")
        else:
            body = self._at(field.type, "table.Pos + offset")
        return block(f"if {found}", body)

    def _vector(self, item: Type, slot: int) -> Lines:
        if name := scalar_name(self.model, item):
            items = f"table.GetVectorAsNumpy(types.{name}Flags, offset).tolist()"
            return block(f"for item in {items}", self.leaf("item"))
        size = size_of(self.model, self._layout, item)
        places = f"range(start, start + {size:d} * table.VectorLen(offset), {size:d})"
        if is_union(self.model, item):
            kinds = f"table.GetVectorAsNumpy(types.Uint8Flags, table.Offset({_entry(slot - 1)}))"
            call = f"{self.function(item)}(table, kind, at)"
            loop = block(f"for kind, at in zip({kinds}.tolist(), {places})", [call])
        else:
            loop = block(f"for at in {places}", self._at(item, "at"))
        return ["start = table.Vector(offset)", *loop]

    def _union(self, union: Record) -> Lines:
        cases: Lines = []
        for field in union.fields:
            # In a union, even a struct lies behind an offset.
            place = "table.Indirect(at)" if is_struct(self._layout, field.type) else "at"
            cases += block(f"case {field.number:d}", self._at(field.type, place))
        return block("match kind", cases) if cases else []

    def _at(self, type_: Type, place: str) -> Lines:
        if name := scalar_name(self.model, type_):
            return self.leaf(f"table.Get(types.{name}Flags, {place})")
        if isinstance(type_, Scalar):
            return self.leaf(f"table.String({place}).decode()")
        if isinstance(type_, ListOf):
            step = size_of(self.model, self._layout, type_.item)
            header = f"for index in range({type_.length or 0:d})"
            return block(header, self._at(type_.item, f"{place} + index * {step:d}"))
        if is_struct(self._layout, type_):
            return [f"{self.function(type_)}(table, {place})"]
        return [f"{self.function(type_)}(Table(table.Bytes, table.Indirect({place})))"]


def _entry(slot: int) -> int:
    """Where a slot lies in its vtable."""
    return 4 + 2 * slot
