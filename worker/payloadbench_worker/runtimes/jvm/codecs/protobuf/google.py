"""protobuf-java and protobuf-javalite, on the classes that protoc writes."""

from dataclasses import replace
from pathlib import Path

from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Record, Ref, Scalar, innermost
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.building import Builder, when_given
from payloadbench_worker.runtimes.jvm.codecs.protobuf.source import ProtoSource
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, block
from payloadbench_worker.runtimes.plan import Each, Entries, Leaf, Member


class _Types(JavaTypes):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema.model, "com.google.protobuf.ByteString")
        self.source = ProtoSource(schema, self)

    def accessor(self, record: Record, field: Field) -> tuple[str, Scalar | Ref]:
        """The stem of a field's methods, and what they take. An open enum goes by its number."""
        name, held = self.names.pascal(record, field), innermost(field.type)
        enum = self.model.enum(held)
        if enum and self.source.is_open(enum) and not field.extension:
            return f"{name}Value", Scalar("int32")
        return name, held

    def extension(self, record: Record, field: Field) -> str:
        return f"{self.names.of(record.name)}.{self.names.camel(record, field)}"


class _Builder(Builder):
    types: _Types

    def enum(self, enum: Enum, expression: str) -> str:
        return f"{self.names.of(enum.name)}.forNumber(toInt({expression}))"

    def record(self, record: Record) -> Lines:
        name = self.names.of(record.name)
        steps = [when_given(field.name, self._set(record, field)) for field in record.fields]
        lines = self.fill(f"{name}.Builder builder", f"{name}.newBuilder()", steps)
        return [*lines, "return builder.build();"]

    def _set(self, record: Record, field: Field) -> Lines:
        name, held = self.types.accessor(record, field)
        call = (
            f"Extension({self.types.extension(record, field)}, " if field.extension else f"{name}("
        )
        match field.type:
            case ListOf():
                add = f"builder.add{call}{self.build(held, 'item')});"
                return block("for (Object item : list(field))", [add])
            case MapOf(key):
                both = (
                    f"{self.build(key, 'entry.getKey()')}, {self.build(held, 'entry.getValue()')}"
                )
                put = f"builder.put{call}{both});"
                return block("for (Map.Entry<?, ?> entry : map(field).entrySet())", [put])
        return [f"builder.set{call}{self.build(held, 'field')});"]


class _Reader(Reader):
    types: _Types

    def enum_number(self, at: str) -> str:
        return f"{at}.getNumber()"

    def field(self, member: Member) -> Lines:
        record, field, step = member.record, member.field, member.step
        (name, type_), plain = self.types.accessor(record, field), self.names.pascal(record, field)
        held = step.value if isinstance(step, Entries) else step
        held = held.item if isinstance(held, Each) else held
        held = replace(held, type=type_) if isinstance(held, Leaf) else held
        if isinstance(step, Entries):
            return self.entries(replace(step, value=held), f"value.get{name}Map()", 0)
        has, count, get, at = f"has{plain}()", f"get{plain}Count()", f"get{name}(", "index"
        if field.extension:
            handle = self.types.extension(record, field)
            has, count = f"hasExtension({handle})", f"getExtensionCount({handle})"
            get, at = f"getExtension({handle}", ", index"
        if isinstance(field.type, ListOf):
            # By index, since the lists' iterators would box each number.
            header = f"for (int index = 0, count = value.{count}; index < count; index++)"
            return block(header, self.read(held, f"value.{get}{at})"))
        lines = self.read(held, f"value.{get})")
        has_presence = self.types.source.descriptor(record, field).has_presence
        return block(f"if (value.{has})", lines) if has_presence else lines


def write(schema: Schema, package: str, lite: bool) -> Parts:
    types = _Types(schema)
    text = types.source.text(package, "2023")

    def run(source: Path, output: Path) -> None:
        toolbox.protoc([f"--java_out={'lite:' if lite else ''}{output}", "schema.proto"], source)

    extended = any(field.is_extension for field in types.source.fields())
    return Parts(
        "protobuf",
        {"root": types.of(schema.model.root), "extended": extended, "lite": lite},
        _Builder(types).members(),
        lambda sink: _Reader(types, sink).text(),
        generated=toolbox.generated({"schema.proto": text}, run),
        schema=text,
    )
