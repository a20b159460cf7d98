"""Writes `pack`, which puts a value into a Builder and returns its offset."""

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.formats.flatbuffers.wire import has_type_slot
from payloadbench.model.types import Field, ListOf, Model, Record, Scalar, Type
from payloadbench_worker.runtimes.flatbuffers import Packing, slot_count
from payloadbench_worker.runtimes.python.functions import Functions
from payloadbench_worker.runtimes.python.source import Lines, block, literal


class Packer(Functions[Type]):
    parameters = "builder, value"

    def __init__(self, model: Model, layout: Layout) -> None:
        super().__init__(model, "pack")
        self._packing = Packing(model, layout)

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
        before: Lines = []
        slots: Lines = []
        for field in self._packing.table_order(table):
            slot, get = f"{field.number:d}", f"(field := value.get({literal(field.name)}))"
            if kind := scalar_kind(self.model, field.type):
                default = literal(default_of(self.model, field))
                add = f"builder.Prepend{kind.capitalize()}Slot({slot}, field, {default})"
                slots += block(f"if {get} is not None", [add])
            elif self._packing.struct(field.type):
                add = f"builder.PrependStructSlot({slot}, {self._offset(field.type, 'field')}, 0)"
                slots += block(f"if {get} is not None", [add])
            else:
                offset = self._offset(field.type, "field")
                before.append(f"slot{slot} = None if {get} is None else {offset}")
                slots += block(f"if slot{slot} is not None", self._add_offset(field))
        start = f"builder.StartObject({slot_count(table):d})"
        return [*before, start, *slots, "return builder.EndObject()"]

    def _add_offset(self, field: Field) -> Lines:
        slot, is_list = field.number, isinstance(field.type, ListOf)
        if not has_type_slot(self.model, field):
            return [f"builder.PrependUOffsetTRelativeSlot({slot:d}, slot{slot:d}, 0)"]
        kinds = "UOffsetTRelative" if is_list else "Uint8"
        return [
            f"builder.PrependUOffsetTRelativeSlot({slot:d}, slot{slot:d}[1], 0)",
            f"builder.Prepend{kinds}Slot({slot - 1:d}, slot{slot:d}[0], 0)",
        ]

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
