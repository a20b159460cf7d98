"""Writes `pack`, which puts a value into a Builder and returns its offset."""

from payloadbench.formats.flatbuffers.layout import Layout, is_union, scalar_kind
from payloadbench.formats.flatbuffers.wire import has_type_slot
from payloadbench.model.types import ListOf, Model, Record, Scalar, Type
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.python.functions import Functions
from payloadbench_worker.runtimes.python.source import Lines, block, literal


class Packer(Functions[Type]):
    parameters = "builder, value"

    def __init__(self, model: Model, layout: Layout, names: Names) -> None:
        super().__init__(model, "pack")
        self._packing = Packing(model, layout)
        self._names = names

    def body(self, type_: Type) -> Lines:
        if isinstance(type_, ListOf):
            return self._vector(type_.item)
        record = self.model.record(type_)
        assert record
        if is_union(self.model, type_):
            return self._union(record)
        return self._struct(record) if self._packing.struct(type_) else self._table(record)

    def _offset(self, type_: Type, expression: str) -> str:
        match type_:
            case Scalar(kind="string"):
                return f"builder.CreateString({expression})"
            case Scalar(kind="bytes"):
                return f"builder.CreateByteVector({expression})"
            case ListOf(item) if kind := scalar_kind(self.model, item):
                return f'builder.CreateNumpyVector(numpy.array({expression}, "{kind}"))'
        return f"{self.function(type_)}(builder, {expression})"

    def _table(self, table: Record) -> Lines:
        """Whatever lies behind an offset must be finished before the table is started."""
        name = self._names.of(table.name)
        before: Lines = []
        slots: Lines = []
        for field in self._packing.table_order(table):
            slot, get = f"slot{field.number:d}", f"(field := value.get({literal(field.name)}))"
            add = f"{name}Add{self._names.pascal(table, field)}"
            if scalar_kind(self.model, field.type):
                slots += block(f"if {get} is not None", [f"{add}(builder, field)"])
                continue
            offset = self._offset(field.type, "field")
            if self._packing.struct(field.type):
                slots += block(f"if {get} is not None", [f"{add}(builder, {offset})"])
                continue
            before.append(f"{slot} = None if {get} is None else {offset}")
            adds = [f"{add}(builder, {slot})"]
            if has_type_slot(self.model, field):
                adds = [f"{add}(builder, {slot}[1])", f"{add}Type(builder, {slot}[0])"]
            slots += block(f"if {slot} is not None", adds)
        return [*before, f"{name}Start(builder)", *slots, f"return {name}End(builder)"]

    def _union(self, union: Record) -> Lines:
        """Returns the branch's type number too."""
        lines: Lines = []
        for field in union.fields:
            offset = self._offset(field.type, f"value[{literal(field.name)}]")
            lines += block(
                f"if {literal(field.name)} in value", [f"return {field.number:d}, {offset}"]
            )
        return [*lines, "return 0, 0"]

    def _vector(self, item: Type) -> Lines:
        if struct := self._packing.struct(item):
            return [
                f"builder.StartVector({struct.size:d}, len(value), {struct.alignment:d})",
                *block("for item in reversed(value)", [self._offset(item, "item")]),
                "return builder.EndVector()",
            ]
        packed = f"[{self._offset(item, 'item')} for item in value]"
        if not is_union(self.model, item):
            return [f"return builder.CreateVectorOfTables({packed})"]
        return [
            f"packed = {packed}",
            "kinds = builder.CreateByteVector(bytes([kind for kind, _ in packed]))",
            "return kinds, builder.CreateVectorOfTables([offset for _, offset in packed])",
        ]

    def _struct(self, record: Record) -> Lines:
        """The calls of flatc's `Create` function, which takes nested structs as one flat list."""
        layout = self._packing.layout.structs[record.name]
        lines = [f"builder.Prep({layout.alignment:d}, {layout.size:d})"]
        for padding, field in self._packing.struct_order(record):
            lines += [f"builder.Pad({padding:d})"] * bool(padding)
            lines += self._inline(field.type, f"value[{literal(field.name)}]")
        return [*lines, "return builder.Offset()"]

    def _inline(self, type_: Type, expression: str) -> Lines:
        if isinstance(type_, ListOf):
            return block(f"for item in reversed({expression})", self._inline(type_.item, "item"))
        if kind := scalar_kind(self.model, type_):
            return [f"builder.Prepend{kind.capitalize()}({expression})"]
        return [self._offset(type_, expression)]
