"""FlatBuffers, on the accessors and builder methods that flatc writes."""

from pathlib import Path

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.codecs.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.jvm.codecs.flatbuffers.source import FbsSource
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal

_BUILD = """\
// There are no objects between plain values and the buffer, so `encode` does it all.
static Object build(Object plain) {
  return plain;
}"""


class _Reader(Reader):
    def read(self, type_: Type, expression: str) -> Lines:
        # Accessors widen the other unsigned types themselves.
        if kind := scalar_kind(self.model, type_):
            return [f"sink.{'takeUnsigned' if kind == 'uint64' else 'take'}({expression});"]
        return super().read(type_, expression)

    def field(self, record: Record, field: Field) -> Lines:
        get, type_ = f"value.{self.names.camel(record, field)}", field.type
        if isinstance(type_, ListOf):
            count = f"{type_.length:d}" if type_.length else f"{get}Length()"
            header = f"for (int index = 0, count = {count}; index < count; index++)"
            return block(header, self._item(type_.item, get))
        if is_union(self.model, type_):
            return self._union(type_, get, "")
        if scalar_kind(self.model, type_):
            lines = self.read(type_, f"{get}()")
            if record.layout == "struct" or default_of(self.model, field) is not None:
                return lines
            return block(f"if (value.has{self.names.pascal(record, field)}())", lines)
        local = self.names.camel(record, field)
        if isinstance(type_, Scalar) and type_.kind == "bytes":
            copied = block(f"if ({local} != null)", [f"sink.takeBytes(copy({local}));"])
            return [f"ByteBuffer {local} = {get}AsByteBuffer();", *copied]
        return [f"{self.types.of(type_)} {local} = {get}();", *self.read(Nullable(type_), local)]

    def _item(self, item: Type, get: str) -> Lines:
        if is_union(self.model, item):
            return self._union(item, get, "index")
        made = f"new {self.types.of(item)}(), " if self.model.record(item) else ""
        return self.read(item, f"{get}({made}index)")

    def _union(self, type_: Type, get: str, index: str) -> Lines:
        union, cases = self.model.record(type_), []
        assert union
        more = f", {index}" if index else ""
        for branch in union.fields:
            name, record = self.types.of(branch.type), self.model.record(branch.type)
            if record and record.layout != "struct":
                found = f"({name}) {get}(new {name}(){more})"
            else:
                place = f"((Program.Place) {get}(new Program.Place(){more}))"
                found = f"{place}.struct(new {name}()::__assign)" if record else f"{place}.text()"
            cases += block(f"case {branch.number:d} ->", self.read(branch.type, found))
        return block(f"switch ({get}Type({index}) & 0xff)", cases)


def _run_compiler(source: Path, output: Path) -> None:
    command = ["flatc", "--java", "--no-warnings", "-o", str(output), "schema.fbs"]
    toolbox.run_program(command, source)


def write(schema: Schema, package: str) -> Parts:
    types, layout = JavaTypes(schema.model), Layout.of(schema)
    text = FbsSource(types, layout).text(package)
    packer = Packer(types, layout)
    # Java's builder writes an identifier one character to a byte.
    identifier = layout.identifier.decode("latin-1")
    settings: dict[str, object] = {
        "root": types.of(schema.model.root),
        "pack": packer.offset(schema.model.root, "message"),
        "identifier": literal(identifier) if identifier else None,
        "methods": packer.methods.text(),
        "needs_place": "Program.Place" in _Reader(types, "Sink").members(),
    }
    return Parts(
        "flatbuffers",
        settings,
        _BUILD,
        lambda sink: _Reader(types, sink).members(),
        generated=toolbox.generated({"schema.fbs": text}, _run_compiler),
        schema=text,
    )
