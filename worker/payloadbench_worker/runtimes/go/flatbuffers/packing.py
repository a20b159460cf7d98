"""Writes `pack`, which puts a plain value into a Builder and returns its offset."""

from payloadbench.formats.flatbuffers.layout import Layout, is_union, scalar_kind
from payloadbench.formats.flatbuffers.wire import has_type_slot
from payloadbench.model.types import Field, ListOf, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.routines import Lines, Routines


def _backwards(items: str, body: Lines) -> Lines:
    return block(f"for index := len({items}) - 1; index >= 0; index--", body)


class Packer(Routines[Type]):
    def __init__(self, structs: Structs, layout: Layout, names: Names) -> None:
        super().__init__(structs.model, "pack")
        self._structs = structs
        self._packing = Packing(self.model, layout)
        self._names = names

    def define(self, name: str, type_: Type) -> Lines:
        record, result = self.model.record(type_), "offset"
        if isinstance(type_, ListOf):
            body = self._vector(type_.item)
            result = "(offset, offset)" if is_union(self.model, type_.item) else result
        elif record and is_union(self.model, type_):
            body, result = self._union(record), "(uint8, offset)"
        else:
            assert record
            body = self._struct(record) if self._packing.struct(type_) else self._table(record)
        value = "*" * bool(record) + self._structs.type(type_)
        return block(f"func {name}(builder *flatbuffers.Builder, value {value}) {result}", body)

    def _offset(self, type_: Type, place: str) -> str:
        """`place` holds a record by pointer, and anything else by value."""
        if isinstance(type_, Scalar):
            return f"builder.Create{'String' if type_.kind == 'string' else 'ByteVector'}({place})"
        return f"{self.function(type_)}(builder, {place})"

    def _members(self, record: Record) -> dict[str, tuple[str, str]]:
        """By name: the test that a field is there (if it may not be), and its place."""
        members = {}
        for name, field in self._structs.fields(record):
            is_pointer = self._structs.is_pointer(field)
            test = f"if value.{name} != nil" * (is_pointer or self._structs.has_nil(field.type))
            star = "*" * (is_pointer and not self.model.record(field.type))
            members[field.name] = test, f"{star}value.{name}"
        return members

    def _table(self, table: Record) -> Lines:
        """Whatever lies behind an offset must be finished before the table is started."""
        before: Lines = []
        slots: Lines = []
        name, members = f"fb.{self._names.of(table.name)}", self._members(table)
        for field in self._packing.table_order(table):
            test, place = members[field.name]
            function = f"{name}Add{self._names.pascal(table, field)}"
            if scalar_kind(self.model, field.type):
                add = [f"{function}(builder, {place})"]
            elif self._packing.struct(field.type):
                add = [f"{function}(builder, {self._offset(field.type, place)})"]
            else:
                before += self._prepare(field, test, place)
                test, add = "", self._add_offset(field, function)
            slots += block(test, add) if test else add
        return [*before, f"{name}Start(builder)", *slots, f"return {name}End(builder)"]

    def _prepare(self, field: Field, test: str, place: str) -> Lines:
        names, lines = f"slot{field.number:d}", [f"var slot{field.number:d} offset"]
        if has_type_slot(self.model, field):
            names = f"kind{field.number:d}, {names}"
            kinds = "offset" if isinstance(field.type, ListOf) else "uint8"
            lines.append(f"var kind{field.number:d} {kinds}")
        value = self._offset(field.type, place)
        return [*lines, *block(test, [f"{names} = {value}"])] if test else [f"{names} := {value}"]

    def _add_offset(self, field: Field, function: str) -> Lines:
        lines, kind = [f"{function}(builder, slot{field.number:d})"], f"kind{field.number:d}"
        if has_type_slot(self.model, field):
            if isinstance(field.type, Ref):
                kind = f"fb.{self._names.of(field.type.name)}({kind})"
            lines.append(f"{function}Type(builder, {kind})")
        return lines

    def _union(self, union: Record) -> Lines:
        lines: Lines = []
        for field, (test, place) in zip(union.fields, self._members(union).values(), strict=True):
            lines += block(test, [f"return {field.number:d}, {self._offset(field.type, place)}"])
        return [*lines, "return 0, 0"]

    def _vector(self, item: Type) -> Lines:
        if in_place := self._packing.in_place(item):
            size, alignment = in_place
            return [
                f"builder.StartVector({size:d}, len(value), {alignment:d})",
                *self._inline(ListOf(item), "value"),
                "return builder.EndVector(len(value))",
            ]
        packed = self._offset(item, "&" * bool(self.model.record(item)) + "value[index]")
        lines = ["items := make([]offset, len(value))"]
        if not is_union(self.model, item):
            loop = block("for index := range value", [f"items[index] = {packed}"])
            return [*lines, *loop, "return vector(builder, items)"]
        return [
            *lines,
            "kinds := make([]byte, len(value))",
            *block("for index := range value", [f"kinds[index], items[index] = {packed}"]),
            "return builder.CreateByteVector(kinds), vector(builder, items)",
        ]

    def _struct(self, record: Record) -> Lines:
        """The calls of flatc's `Create` function, which takes nested structs as one flat list."""
        layout, members = self._packing.layout.structs[record.name], self._members(record)
        lines = [f"builder.Prep({layout.alignment:d}, {layout.size:d})"]
        for padding, field in self._packing.struct_order(record):
            lines += [f"builder.Pad({padding:d})"] * bool(padding)
            lines += self._inline(field.type, members[field.name][1])
        return [*lines, "return builder.Offset()"]

    def _inline(self, type_: Type, place: str) -> Lines:
        if isinstance(type_, ListOf):
            item = "&" * bool(self.model.record(type_.item)) + f"{place}[index]"
            return _backwards(place, self._inline(type_.item, item))
        if kind := scalar_kind(self.model, type_):
            return [f"builder.Prepend{kind.capitalize()}({place})"]
        return [self._offset(type_, place)]
