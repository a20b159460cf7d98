"""FlatBuffers' writing side: a `pack` for each type, as in flatc's object API.

That API's objects are plain ones in all but name, so `build` has nothing to do.
"""

from payloadbench.formats.flatbuffers.layout import Layout, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.js.syntax import Lines, block, member, paragraphs, when
from payloadbench_worker.runtimes.names import Names


def _width(kind: str) -> str:
    """The end of the Builder's method for a kind. Unsigned numbers go through the signed one."""
    return "Int8" if kind == "bool" else kind.removeprefix("u").capitalize()


def _coerced(kind: str, at: str) -> str:
    if kind.endswith("int64"):
        return f"BigInt({at})"
    return f"+{at}" if kind == "bool" else at


class Packer:
    def __init__(self, model: Model, layout: Layout, names: Names) -> None:
        self.model = model
        self.layout = layout
        self.packing = Packing(model, layout)
        self.names = names

    def source(self) -> str:
        parts = [block("function build(v)", ["return v;"])]
        for record in self.model.records():
            name = self.names.of(record.name)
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
        """The calls of flatc's `create` method, which takes nested structs as one flat list."""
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
        name = self.names.of(record.name)
        before: Lines = []
        within: Lines = []
        for field in self.packing.table_order(record):
            at, slot = member("v", field.name), field.number
            add = f"{name}.add{self.names.pascal(record, field)}"
            if kind := scalar_kind(self.model, field.type):
                value = _coerced(kind, at) if kind != "bool" else at
                within += when(f"{at} != null", [f"{add}(b, {value});"])
            elif self.packing.struct(field.type):
                within += when(f"{at} != null", [f"{add}(b, {self.offset(field.type, at)});"])
            else:
                before += self.behind(record, field, at)
                within += [f"{add}(b, offset{slot});", *self.type_slot(field, at, f"{add}Type")]
        return [*before, f"{name}.start{name}(b);", *within, f"return {name}.end{name}(b);"]

    def behind(self, record: Record, field: Field, at: str) -> Lines:
        type_, name = field.type, f"offset{field.number}"
        if not isinstance(type_, ListOf):
            shared = (record.name, field.name) in self.layout.shared
            value = f"b.createSharedString({at})" if shared else self.offset(type_, at)
            return [f"const {name} = {at} == null ? 0 : {value};"]
        item, names = type_.item, [name]
        table, method = self.names.of(record.name), self.names.pascal(record, field)
        if self.packing.in_place(item):
            start = f"{table}.start{method}Vector(b, {at}.length);"
            body = [start, self.inline(type_, at, "add"), f"{name} = b.endVector();"]
        else:
            offsets = f"{at}.map((item) => {self.offset(item, 'item')})"
            body = [f"{name} = {table}.create{method}Vector(b, {offsets});"]
        if isinstance(item, Ref) and is_union(self.model, item):
            names.append(f"offset{field.number - 1}")
            types = f"{at}.map(typeOf{self.names.of(item.name)})"
            body.append(f"{names[1]} = {table}.create{method}TypeVector(b, {types});")
        return [f"let {', '.join(f'{n} = 0' for n in names)};", *when(f"{at} != null", body)]

    def type_slot(self, field: Field, at: str, add: str) -> Lines:
        type_ = field.type
        if isinstance(type_, ListOf) and is_union(self.model, type_.item):
            return [f"{add}(b, offset{field.number - 1});"]
        if isinstance(type_, Ref) and is_union(self.model, type_):
            return when(f"{at} != null", [f"{add}(b, typeOf{self.names.of(type_.name)}({at}));"])
        return []

    def offset(self, type_: Type, at: str) -> str:
        """Writes a string, bytes or a record, and gives its offset."""
        if isinstance(type_, Scalar):
            return f"b.create{'String' if type_.kind == 'string' else 'ByteVector'}({at})"
        assert isinstance(type_, Ref)
        return f"pack{self.names.of(type_.name)}(b, {at})"
