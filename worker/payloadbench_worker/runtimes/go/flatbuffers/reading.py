"""Writes `read` and `visit` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Model, Record, Scalar, Type
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.syntax import block, number, switch
from payloadbench_worker.runtimes.python.codecs.flatbuffers.inline import is_struct, size_of
from payloadbench_worker.runtimes.routines import Lines


class TableReader(Reader):
    def __init__(self, model: Model, layout: Layout, verb: str) -> None:
        super().__init__(model, verb)
        self._layout = layout

    def define(self, name: str, type_: Type) -> Lines:
        record = self.model.record(type_)
        assert record
        if is_union(self.model, type_):
            parameters = "table *flatbuffers.Table, kind uint8, at offset"
            return self.summing(name, parameters, self._union(record))
        lines: Lines = []
        struct = self._layout.structs.get(record.name)
        for field in record.fields:
            if struct:
                lines += self._at(field.type, f"at + {struct.offsets[field.name]:d}")
            else:
                lines += self._field(field)
        if struct:
            return self.summing(name, "table *flatbuffers.Table, at offset", lines)
        pointer = ["table := &value"] if lines else []
        return self.summing(name, "value flatbuffers.Table", [*pointer, *lines])

    def _field(self, field: Field) -> Lines:
        # Where its slot lies in the vtable. A union's type numbers lie in the slot before.
        entry = 4 + 2 * field.number
        kind, default = scalar_kind(self.model, field.type), default_of(self.model, field)
        if kind and default is not None:
            get = f"table.Get{kind.capitalize()}Slot({entry:d}, {number(default, kind)})"
            return self.leaf(field.type, get)
        if is_union(self.model, field.type):
            kinds = f"table.GetUint8Slot({entry - 2:d}, 0)"
            body = [f"sum += {self.function(field.type)}(table, {kinds}, table.Pos+found)"]
        elif isinstance(field.type, ListOf):
            body = block("for index := range table.VectorLen(found)", self._item(field.type, entry))
        else:
            body = self._at(field.type, "table.Pos+found")
        return block(f"if found := offset(table.Offset({entry:d})); found != 0", body)

    def _item(self, vector: ListOf, entry: int) -> Lines:
        size = size_of(self.model, self._layout, vector.item)
        place = f"item(table, {entry:d}, index, {size:d})"
        if not is_union(self.model, vector.item):
            return self._at(vector.item, place)
        kind = f"table.GetUint8(item(table, {entry - 2:d}, index, 1))"
        return [f"sum += {self.function(vector.item)}(table, {kind}, {place})"]

    def _union(self, union: Record) -> Lines:
        cases = {
            # In a union, even a struct lies behind an offset.
            f"{field.number:d}": self._at(
                field.type, "table.Indirect(at)" if is_struct(self._layout, field.type) else "at"
            )
            for field in union.fields
        }
        return switch("kind", cases)

    def _at(self, type_: Type, place: str) -> Lines:
        if kind := scalar_kind(self.model, type_):
            return self.leaf(type_, f"table.Get{kind.capitalize()}({place})")
        if isinstance(type_, Scalar):
            function = "Text" if type_.kind == "string" else "Bytes"
            return [f"sum += {self.leaves}.{function}(table.ByteVector({place}))"]
        if isinstance(type_, ListOf):
            step = size_of(self.model, self._layout, type_.item)
            header = f"for index := range offset({type_.length or 0:d})"
            return block(header, self._at(type_.item, f"{place} + index*{step:d}"))
        if is_struct(self._layout, type_):
            return [f"sum += {self.function(type_)}(table, {place})"]
        child = f"flatbuffers.Table{{Bytes: table.Bytes, Pos: table.Indirect({place})}}"
        return [f"sum += {self.function(type_)}({child})"]
