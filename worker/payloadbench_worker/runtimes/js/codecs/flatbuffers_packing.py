"""FlatBuffers' writing side: a `pack` for each type, as in flatc's object API.

That API's objects are plain ones in all but name, so `build` has nothing to do.
"""

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.flatbuffers import Packing, slot_count
from payloadbench_worker.runtimes.js.syntax import (
    Lines,
    block,
    identifiers,
    literal,
    member,
    paragraphs,
    when,
)


def number(kind: str, value: float) -> str:
    return f"{int(value)}n" if kind.endswith("int64") else literal(value)


def _width(kind: str) -> str:
    """The end of the Builder's method for a kind. Unsigned numbers go through the signed one."""
    return "Int8" if kind == "bool" else kind.removeprefix("u").capitalize()


def _coerced(kind: str, at: str) -> str:
    if kind.endswith("int64"):
        return f"BigInt({at})"
    return f"+{at}" if kind == "bool" else at


class Packer:
    def __init__(self, model: Model, layout: Layout) -> None:
        self.model = model
        self.layout = layout
        self.packing = Packing(model, layout)
        self.names = identifiers(model.reachable())

    def source(self) -> str:
        parts = [block("function build(v)", ["return v;"])]
        for record in self.model.records():
            name = self.names[record.name]
            if is_union(self.model, Ref(record.name)):
                parts.append(block(f"function typeOf{name}(v)", self.union_type(record)))
                body = self.union(record)
            else:
                body = self.struct(record) if record.layout == "struct" else self.table(record)
            parts.append(block(f"function pack{name}(b, v)", body))
        return paragraphs(parts)

    def union_type(self, union: Record) -> Lines:
        tests = [f"if ({member('v', f.name)} != null) return {f.number};" for f in union.fields]
        return [*tests, "return 0;"]

    def union(self, union: Record) -> Lines:
        held = [(field, member("v", field.name)) for field in union.fields]
        tests = [f"if ({at} != null) return {self.offset(f.type, at)};" for f, at in held]
        return [*tests, "return 0;"]

    def struct(self, record: Record) -> Lines:
        layout = self.layout.structs[record.name]
        lines = [f"b.prep({layout.alignment}, {layout.size});"]
        for padding, field in self.packing.struct_order(record):
            lines += [f"b.pad({padding});"] * bool(padding)
            lines.append(self.inline(field.type, member("v", field.name), "write"))
        return [*lines, "return b.offset();"]

    def inline(self, type_: Type, at: str, verb: str) -> str:
        if kind := scalar_kind(self.model, type_):
            return f"b.{verb}{_width(kind)}({_coerced(kind, at)});"
        if isinstance(type_, ListOf):
            item = self.inline(type_.item, f"{at}[i]", verb)
            return f"for (let i = {at}.length - 1; i >= 0; i--) {item}"
        return f"{self.offset(type_, at)};"

    def table(self, record: Record) -> Lines:
        # What lies behind an offset must be written before the table is started.
        before: Lines = []
        within: Lines = []
        for field in self.packing.table_order(record):
            at, slot = member("v", field.name), field.number
            if kind := scalar_kind(self.model, field.type):
                within += self.scalar_field(field, kind, at)
            elif self.packing.struct(field.type):
                add = f"b.addFieldStruct({slot}, {self.offset(field.type, at)}, 0);"
                within += when(f"{at} != null", [add])
            else:
                before += self.behind(record, field, at)
                within += self.type_slot(field, at)
                within.append(f"b.addFieldOffset({slot}, offset{slot}, 0);")
        return [*before, f"b.startObject({slot_count(record)});", *within, "return b.endObject();"]

    def scalar_field(self, field: Field, kind: str, at: str) -> Lines:
        default, test = default_of(self.model, field), f"{at} != null"
        absent = "null"
        if default is not None and kind.startswith("float"):
            # The builder's own test would leave out -0 as if it were 0.
            test += f" && !Object.is({at}, {literal(default)})"
        elif default is not None:
            absent = number(kind, int(default))
        add = f"b.addField{_width(kind)}({field.number}, {_coerced(kind, at)}, {absent});"
        return when(test, [add])

    def behind(self, record: Record, field: Field, at: str) -> Lines:
        type_, name = field.type, f"offset{field.number}"
        if not isinstance(type_, ListOf):
            shared = (record.name, field.name) in self.layout.shared
            value = f"b.createSharedString({at})" if shared else self.offset(type_, at)
            return [f"const {name} = {at} == null ? 0 : {value};"]
        item, names, body = type_.item, [name], []
        if in_place := self.packing.in_place(item):
            start = f"b.startVector({in_place[0]}, {at}.length, {in_place[1]});"
            body += [start, self.inline(type_, at, "add"), f"{name} = b.endVector();"]
        else:
            offsets = f"{at}.map((item) => {self.offset(item, 'item')})"
            body.append(f"{name} = offsetVector(b, {offsets});")
        if isinstance(item, Ref) and is_union(self.model, item):
            names.append(f"offset{field.number - 1}")
            types = f"Uint8Array.from({at}, typeOf{self.names[item.name]})"
            body.append(f"{names[1]} = b.createByteVector({types});")
        return [f"let {', '.join(f'{n} = 0' for n in names)};", *when(f"{at} != null", body)]

    def type_slot(self, field: Field, at: str) -> Lines:
        type_, slot = field.type, field.number - 1
        if isinstance(type_, ListOf) and is_union(self.model, type_.item):
            return [f"b.addFieldOffset({slot}, offset{slot}, 0);"]
        if isinstance(type_, Ref) and is_union(self.model, type_):
            add = f"b.addFieldInt8({slot}, typeOf{self.names[type_.name]}({at}), 0);"
            return when(f"{at} != null", [add])
        return []

    def offset(self, type_: Type, at: str) -> str:
        """Writes a string, bytes or a record, and gives its offset."""
        if isinstance(type_, Scalar):
            return f"b.create{'String' if type_.kind == 'string' else 'ByteVector'}({at})"
        assert isinstance(type_, Ref)
        return f"pack{self.names[type_.name]}(b, {at})"
