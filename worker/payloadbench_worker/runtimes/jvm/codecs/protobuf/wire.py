"""Square's Wire, on the Java classes that its compiler writes."""

from pathlib import Path

from google.protobuf.descriptor import FieldDescriptor

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Field, Record
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.building import Builder, when_given
from payloadbench_worker.runtimes.jvm.codecs.protobuf.source import ProtoSource
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines
from payloadbench_worker.runtimes.plan import Member, if_present


class _Types(JavaTypes):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema.model, "okio.ByteString")
        self.source = ProtoSource(schema, self)
        self.is_proto3 = self.source.fits_proto3()

    def may_be_null(self, record: Record, field: Field) -> bool:
        found = self.source.descriptor(record, field)
        return bool(found.has_presence or not (self.is_proto3 or found.is_repeated))


class _Builder(Builder):
    def enum(self, enum: Enum, expression: str) -> str:
        return f"{self.names.of(enum.name)}.fromValue(toInt({expression}))"

    def record(self, record: Record) -> Lines:
        name = f"{self.names.of(record.name)}.Builder"
        steps = [
            when_given(
                field.name,
                [f"builder.{self.names.snake(record, field)}({self.build(field.type, 'field')});"],
            )
            for field in record.fields
        ]
        return [*self.fill(f"{name} builder", f"new {name}()", steps), "return builder.build();"]


class _Reader(Reader):
    types: _Types

    def field(self, member: Member) -> Lines:
        record, field, step = member.record, member.field, member.step
        step = if_present(step) if self.types.may_be_null(record, field) else step
        return self.read(step, f"value.{self.names.snake(record, field)}")


def _run_compiler(source: Path, output: Path) -> None:
    toolbox.wire([f"--proto_path={source}", f"--java_out={output}"])


def write(schema: Schema, package: str) -> Parts:
    types = _Types(schema)
    if any(field.type == FieldDescriptor.TYPE_GROUP for field in types.source.fields()):
        raise UnsupportedError("Wire does not have Protobuf's groups.")
    text = types.source.text(package, "proto3" if types.is_proto3 else "proto2")
    return Parts(
        "wire",
        {"root": types.of(schema.model.root)},
        _Builder(types).members(),
        lambda sink: _Reader(types, sink).text(),
        generated=toolbox.generated({"schema.proto": text}, _run_compiler),
        schema=text,
    )
