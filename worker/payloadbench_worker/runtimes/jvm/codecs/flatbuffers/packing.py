"""Writes `pack`, which puts a plain value into a FlatBufferBuilder and returns its offset."""

from functools import partial

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Record, Scalar, Type, innermost
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.jvm.building import when_given
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.methods import Method, Methods
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal

# By kind: the end of the builder's method names, the stored value, and the value as flatc's
# methods take it, which is in a wider type if it is unsigned.
_SCALARS = {
    "bool": ("Boolean", "(Boolean) {}", "(Boolean) {}"),
    "int8": ("Byte", "(byte) toInt({})", "(byte) toInt({})"),
    "uint8": ("Byte", "(byte) toInt({})", "toInt({})"),
    "int16": ("Short", "(short) toInt({})", "(short) toInt({})"),
    "uint16": ("Short", "(short) toInt({})", "toInt({})"),
    "int32": ("Int", "toInt({})", "toInt({})"),
    "uint32": ("Int", "toInt({})", "toLong({})"),
    "int64": ("Long", "toLong({})", "toLong({})"),
    "uint64": ("Long", "toLong({})", "toLong({})"),
    "float32": ("Float", "toFloat({})", "toFloat({})"),
    "float64": ("Double", "toDouble({})", "toDouble({})"),
}
_BUILDER = "FlatBufferBuilder builder"
_FIELDS = ["Map<?, ?> fields = map(plain);"]
_BACKWARDS = "for (int index = items.size() - 1; index >= 0; index--)"


class Packer:
    def __init__(self, types: JavaTypes, layout: Layout) -> None:
        self._model = types.model
        self._names = types.names
        self._packing = Packing(types.model, layout)
        self.methods = Methods(types.names)

    def offset(self, type_: Type, expression: str) -> str:
        match type_:
            case Scalar("string"):
                return f"builder.createString((String) {expression})"
            case Scalar("bytes"):
                return f"builder.createByteVector((byte[]) {expression})"
        return self._call("pack", type_, f"builder, {expression}")

    def _call(self, verb: str, type_: Type, arguments: str) -> str:
        write = partial(self._packer if verb == "pack" else self._tagger, type_)
        return f"{self.methods.of(verb, type_, write)}({arguments})"

    def _packer(self, type_: Type) -> Method:
        record = self._model.record(type_)
        if record is None:
            body = self._vector(innermost(type_))
        elif is_union(self._model, type_):
            body = self._branches(record, [self.offset(f.type, "field") for f in record.fields])
        else:
            body = self._struct(record) if self._packing.struct(type_) else self._table(record)
        return Method("int", f"{_BUILDER}, Object plain", body)

    def _tagger(self, type_: Type) -> Method:
        """Gives a union's type number, or the offset of a vector of those."""
        if union := self._model.record(type_):
            numbers = [f"(byte) {field.number:d}" for field in union.fields]
            return Method("byte", "Object plain", self._branches(union, numbers))
        add = f"builder.addByte({self._call('tag', innermost(type_), 'items.get(index)')});"
        return Method("int", f"{_BUILDER}, Object plain", _in_place(1, 1, [add]))

    def _branches(self, union: Record, results: list[str]) -> Lines:
        lines = [*_FIELDS, "Object field;"]
        for field, result in zip(union.fields, results, strict=True):
            lines += when_given(field.name, [f"return {result};"])
        return [*lines, "return 0;"]

    def _table(self, table: Record) -> Lines:
        """Whatever lies behind an offset must be finished before the table is started."""
        name = self._names.of(table.name)
        before: list[Lines] = []
        slots: list[Lines] = []

        def add(method: str, argument: str) -> str:
            return f"{name}.add{method}(builder, {argument});"

        def behind_offset(field: Field, method: str, made: str) -> None:
            place = f"offsets[{len(before)}]"
            before.append(when_given(field.name, [f"{place} = {made};"]))
            slots.append([add(method, place)])

        for field in self._packing.table_order(table):
            method = self._names.pascal(table, field)
            if kind := scalar_kind(self._model, field.type):
                lines = [add(method, _SCALARS[kind][2].format("field"))]
                if default_of(self._model, field) is None:
                    # flatc's method would leave out an optional zero, which then reads as null.
                    lines = [
                        "builder.forceDefaults(true);",
                        *lines,
                        "builder.forceDefaults(false);",
                    ]
                slots.append(when_given(field.name, lines))
            elif self._packing.struct(field.type):
                slots.append(
                    when_given(field.name, [add(method, self.offset(field.type, "field"))])
                )
            else:
                behind_offset(field, method, self.offset(field.type, "field"))
            if is_union(self._model, field.type):
                tag = self._call("tag", field.type, "field")
                slots.append(when_given(field.name, [add(f"{method}Type", tag)]))
            elif is_union(self._model, innermost(field.type)):
                tags = self._call("tag", field.type, "builder, field")
                behind_offset(field, f"{method}Type", tags)
        parameters = f"{_BUILDER}, Map<?,?> fields, int[] offsets"
        steps = [*before, [f"{name}.start{name}(builder);"], *slots]
        return [
            *_FIELDS,
            f"int[] offsets = new int[{len(before)}];",
            *self.methods.in_parts(steps, parameters, ["Object field;"]),
            f"return {name}.end{name}(builder);",
        ]

    def _vector(self, item: Type) -> Lines:
        if in_place := self._packing.in_place(item):
            return _in_place(*in_place, self._inline(item, "items.get(index)"))
        pack = f"offsets[index] = {self.offset(item, 'items.get(index)')};"
        return [
            "List<?> items = list(plain);",
            "int[] offsets = new int[items.size()];",
            *block("for (int index = 0; index < offsets.length; index++)", [pack]),
            "return builder.createVectorOfTables(offsets);",
        ]

    def _struct(self, record: Record) -> Lines:
        """The calls of flatc's `create` method, which takes nested structs as one flat list."""
        layout = self._packing.layout.structs[record.name]
        lines = [f"builder.prep({layout.alignment:d}, {layout.size:d});"]
        for padding, field in self._packing.struct_order(record):
            lines += [f"builder.pad({padding:d});"] * bool(padding)
            lines += self._inline(field.type, f"fields.get({literal(field.name)})")
        return [*_FIELDS, *lines, "return builder.offset();"]

    def _inline(self, type_: Type, expression: str) -> Lines:
        if isinstance(type_, ListOf):
            header = f"for (int index = {type_.length:d} - 1; index >= 0; index--)"
            return block(header, self._inline(type_.item, f"list({expression}).get(index)"))
        if kind := scalar_kind(self._model, type_):
            method, stored, _ = _SCALARS[kind]
            return [f"builder.put{method}({stored.format(expression)});"]
        return [f"{self.offset(type_, expression)};"]


def _in_place(size: int, alignment: int, add: Lines) -> Lines:
    return [
        "List<?> items = list(plain);",
        f"builder.startVector({size:d}, items.size(), {alignment:d});",
        *block(_BACKWARDS, add),
        "return builder.endVector();",
    ]
