"""FlatBuffers' reading side: accessor classes as `flatc --ts` writes them, and a `read` over those.

They are written here because flatc's own fail on legal schemas, such as one with a field `bb`.
"""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.js.codecs.flatbuffers_packing import Packer, number
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import TYPED_ARRAYS, Reader
from payloadbench_worker.runtimes.js.syntax import Lines, block, identifiers, paragraphs, when
from payloadbench_worker.runtimes.plan import Call, Each, Member, Step, members


def generate(schema: Schema) -> Program:
    model, layout = schema.model, Layout.of(schema)
    assert isinstance(model.root, Ref)
    accessors = _Accessors(model, layout)
    return assemble(
        "flatbuffers",
        model,
        _Reader,
        Packer(model, layout).source(),
        classes=accessors.source(),
        root=accessors.names[model.root.name],
        identifier=layout.identifier.decode("latin-1"),
    )


def _getters(record: Record) -> dict[str, str]:
    """By field name. A suffix after `$` cannot clash with another field's getter."""
    return {name: f"get{word}" for name, word in identifiers(f.name for f in record.fields).items()}


def _numeric(model: Model, type_: ListOf) -> str | None:
    """The typed array that flatc's code gives for a vector, where it gives one."""
    kind = scalar_kind(model, type_.item)
    if kind is None or kind.endswith("int64") or type_.length is not None:
        return None
    return TYPED_ARRAYS.get(kind, "Int8Array")


class _Accessors:
    def __init__(self, model: Model, layout: Layout) -> None:
        self.model = model
        self.layout = layout
        self.names = identifiers(model.reachable())

    def source(self) -> str:
        records = (r for r in self.model.records() if not is_union(self.model, Ref(r.name)))
        return paragraphs(map(self.class_of, records))

    def class_of(self, record: Record) -> Lines:
        body = ["constructor(at, bb) { this.at = at; this.bb = bb; }"]
        member = self.struct_field if record.layout == "struct" else self.table_field
        getters = _getters(record)
        for field in record.fields:
            body += member(record, field, getters[field.name])
        return block(f"class {self.names[record.name]}View", body)

    def struct_field(self, record: Record, field: Field, getter: str) -> Lines:
        at = f"this.at + {self.layout.structs[record.name].offsets[field.name]}"
        if not isinstance(field.type, ListOf):
            return [f"{getter}() {{ return {self.stored(field.type, at)}; }}"]
        return [
            f"{getter}(i) {{ return {self.item(field.type, at)}; }}",
            f"{getter}$length() {{ return {field.type.length}; }}",
        ]

    def table_field(self, record: Record, field: Field, getter: str) -> Lines:
        def method(name: str, value: str, absent: str = "null", slot: int = field.number) -> Lines:
            find = f"const offset = this.bb.__offset(this.at, {4 + 2 * slot});"
            return block(name, [find, f"return offset ? {value} : {absent};"])

        type_, at = field.type, "this.at + offset"
        if is_union(self.model, type_):
            tag = method(f"{getter}$type()", f"this.bb.readUint8({at})", "0", field.number - 1)
            return tag + method(f"{getter}()", at)
        if not isinstance(type_, ListOf):
            default, kind = default_of(self.model, field), scalar_kind(self.model, type_)
            absent = "null" if default is None or kind is None else number(kind, default)
            return method(f"{getter}()", self.stored(type_, at), absent)
        if array := _numeric(self.model, type_):
            return method(f"{getter}()", f"view({array}, this.bb, {at})")
        start = f"this.bb.__vector({at})"
        lines = method(f"{getter}$length()", f"this.bb.__vector_len({at})", "0")
        if not is_union(self.model, type_.item):
            return lines + method(f"{getter}(i)", self.item(type_, start))
        lines += method(
            f"{getter}$type(i)", f"this.bb.readUint8({start} + i)", "0", field.number - 1
        )
        return lines + method(f"{getter}(i)", f"{start} + i * 4")

    def item(self, type_: ListOf, start: str) -> str:
        size = Packing(self.model, self.layout).size(type_.item)
        return self.stored(type_.item, f"{start} + i * {size}")

    def stored(self, type_: Type, at: str) -> str:
        """The value whose own bytes, or whose offset, lie at `at`."""
        if kind := scalar_kind(self.model, type_):
            reading = "!!this.bb.readInt8" if kind == "bool" else f"this.bb.read{kind.capitalize()}"
            return f"{reading}({at})"
        if isinstance(type_, Scalar):
            is_text = type_.kind == "string"
            return f"this.bb.__string({at})" if is_text else f"view(Uint8Array, this.bb, {at})"
        assert isinstance(type_, Ref)
        at = at if type_.name in self.layout.structs else f"this.bb.__indirect({at})"
        return f"new {self.names[type_.name]}View({at}, this.bb)"


class _Reader(Reader):
    def record(self, record: Record, read: list[Member]) -> Lines:
        lines: Lines = []
        getters = _getters(record)
        for member in read:
            field, step, getter = member.field, member.step, getters[member.field.name]
            get, name = f"m.{getter}", getter.replace("get", "its", 1)
            if isinstance(step, Each) and not _numeric(self.model, step.type):
                loop = f"for (let i = 0, n = {get}$length(); i < n; i++)"
                lines += block(loop, self.got(step.item, get, "i"))
            elif (
                record.layout == "struct"
                or is_union(self.model, field.type)
                or default_of(self.model, field) is not None
            ):
                lines += self.got(step, get, "")
            else:
                use = self.read(step, name)
                lines += [f"const {name} = {get}();", *when(f"{name} !== null", use)]
        return lines

    def got(self, step: Step, get: str, index: str) -> Lines:
        if not (isinstance(step, Call) and is_union(self.model, step.type)):
            return self.read(step, f"{get}({index})")
        cases = []
        for branch in members(self.model, step):
            value = f"m.bb.__string({get}({index}))"
            if isinstance(branch.step, Call):
                at = f"m.bb.__indirect({get}({index}))"
                value = f"new {self.names[branch.step.type.name]}View({at}, m.bb)"
            cases += [f"case {branch.field.number}: {self.read(branch.step, value)[0]} break;"]
        return block(f"switch ({get}$type({index}))", cases)
