"""FlatBuffers, on the accessors and builder methods that flatc writes."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench_worker.runtimes import flatc
from payloadbench_worker.runtimes.jvm.codecs.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal
from payloadbench_worker.runtimes.plan import Call, Each, Leaf, Member, Step, if_present, members

_BUILD = """\
// There are no objects between plain values and the buffer, so `encode` does it all.
static Object build(Object plain) {
  return plain;
}"""


class _Reader(Reader):
    def leaf(self, step: Leaf, at: str) -> Lines:
        # Accessors widen the other unsigned types themselves.
        return [f"sink.{'takeUnsigned' if step.kind == 'uint64' else 'take'}({at});"]

    def field(self, member: Member) -> Lines:
        record, field, step = member.record, member.field, member.step
        local = self.names.camel(record, field)
        get = f"value.{local}"
        if isinstance(step, Each):
            count = f"{step.type.length:d}" if step.type.length else f"{get}Length()"
            header = f"for (int index = 0, count = {count}; index < count; index++)"
            return block(header, self._item(step.item, get))
        if isinstance(step, Call) and is_union(self.model, step.type):
            return self._union(step, get, "")
        if scalar_kind(self.model, step.type):
            lines = self.read(step, f"{get}()")
            if record.layout == "struct" or default_of(self.model, field) is not None:
                return lines
            return block(f"if (value.has{self.names.pascal(record, field)}())", lines)
        if isinstance(step, Leaf) and step.kind == "bytes":
            copied = block(f"if ({local} != null)", [f"sink.takeBytes(copy({local}));"])
            return [f"ByteBuffer {local} = {get}AsByteBuffer();", *copied]
        declared = f"{self.types.of(step.type)} {local} = {get}();"
        return [declared, *self.read(if_present(step), local)]

    def _item(self, item: Step, get: str) -> Lines:
        if isinstance(item, Call) and is_union(self.model, item.type):
            return self._union(item, get, "index")
        made = f"new {self.types.of(item.type)}(), " if isinstance(item, Call) else ""
        return self.read(item, f"{get}({made}index)")

    def _union(self, union: Call, get: str, index: str) -> Lines:
        cases, more = [], f", {index}" if index else ""
        for branch in members(self.model, union):
            name, record = self.types.of(branch.field.type), self.model.record(branch.field.type)
            if record and record.layout != "struct":
                found = f"({name}) {get}(new {name}(){more})"
            else:
                place = f"((Program.Place) {get}(new Program.Place(){more}))"
                found = f"{place}.struct(new {name}()::__assign)" if record else f"{place}.text()"
            cases += block(f"case {branch.field.number:d} ->", self.read(branch.step, found))
        return block(f"switch ({get}Type({index}) & 0xff)", cases)


def write(schema: Schema, package: str) -> Parts:
    types, layout = JavaTypes(schema.model), Layout.of(schema)
    text = flatc.FbsSource(schema.model, layout, types.names).text(package)
    packer = Packer(types, layout)
    # Java's builder writes an identifier one character to a byte.
    identifier = layout.identifier.decode("latin-1")
    settings: dict[str, object] = {
        "root": types.of(schema.model.root),
        "pack": packer.offset(schema.model.root, "message"),
        "identifier": literal(identifier) if identifier else None,
        "methods": packer.methods.text(),
        "needs_place": "Program.Place" in _Reader(types, "Sink").text(),
    }
    return Parts(
        "flatbuffers",
        settings,
        _BUILD,
        lambda sink: _Reader(types, sink).text(),
        generated=flatc.generate(text, "--java"),
        schema=text,
    )
