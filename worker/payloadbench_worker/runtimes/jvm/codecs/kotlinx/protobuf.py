"""kotlinx.serialization's ProtoBuf. It has no generator: apps write classes like these by hand."""

from google.protobuf.descriptor import FieldDescriptor

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.model.picking import narrowed
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Record, Scalar, Type, innermost
from payloadbench_worker.runtimes.jvm.codecs.kotlinx.classes import (
    NULL,
    Default,
    KotlinBuilder,
    KotlinTypes,
)
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines
from payloadbench_worker.runtimes.plan import Member, if_present
from payloadbench_worker.runtimes.protobuf import Descriptors
from payloadbench_worker.runtimes.routines import render

_INTEGER_TYPES = {"zigzag": "SIGNED", "fixed": "FIXED"}
_ZEROS = {
    "Boolean": Default("false", "false"),
    "Integer": Default("0", "0"),
    "Long": Default("0L", "0L"),
    "Float": Default("0f", "0f"),
    "Double": Default("0.0", "0.0"),
    "String": Default('""', '""'),
    "byte[]": Default("NO_BYTES", "ClassesKt.NO_BYTES"),
    "List": Default("emptyList()", "Collections.emptyList()"),
    "Map": Default("emptyMap()", "Collections.emptyMap()"),
}


class _Types(KotlinTypes):
    def __init__(self, schema: Schema) -> None:
        # An app declares only the fields that it reads, and the library skips the others.
        super().__init__(narrowed(schema.model))
        self._source = Descriptors(schema)
        self.packed_enums: set[str] = set()

    def annotations(self, record: Record, field: Field) -> str:
        found = self._source.descriptor(record, field)
        if found.type == FieldDescriptor.TYPE_GROUP:
            raise UnsupportedError("kotlinx.serialization does not have Protobuf's groups.")
        written = [f"@ProtoNumber({field.number:d})"]
        encodings = self._integer_encodings(field.type)
        if len(encodings) > 1:
            raise UnsupportedError(
                "kotlinx.serialization has one integer encoding for a map's key and value, and a "
                "map of this schema has two."
            )
        written += [
            f"@ProtoType(ProtoIntegerType.{_INTEGER_TYPES[each]})" for each in encodings - {"plain"}
        ]
        if found.is_packed and encodings - {"plain"}:
            raise UnsupportedError(
                "kotlinx.serialization takes packed integers for plain varints, so it would "
                "misread this schema's list of sint, fixed or sfixed numbers."
            )
        return " ".join(written + ["@ProtoPacked"] * found.is_packed)

    def declared(self, record: Record, field: Field) -> str:
        enum = self.model.enum(innermost(field.type))
        if not (enum and self._source.descriptor(record, field).is_packed):
            return super().declared(record, field)
        self.packed_enums.add(name := self.names.of(enum.name))
        return f"List<@Serializable({name}.AsNumber::class) {name}>"

    def default(self, record: Record, field: Field) -> Default | None:
        found = self._source.descriptor(record, field)
        if found.is_required:
            return None
        if found.has_presence:
            return NULL
        if enum := self.model.enum(field.type):
            zero = f"{self.names.of(enum.name)}.{_member(0)}"
            return Default(zero, zero)
        return _ZEROS[self.erased(field.type)]

    def key(self, field: Field) -> str:
        return field.name

    def _integer_encodings(self, type_: Type) -> set[str]:
        """The library counts booleans and enums among the integers."""
        match type_:
            case ListOf(item):
                return self._integer_encodings(item)
            case MapOf(key, value):
                return self._integer_encodings(key) | self._integer_encodings(value)
            case Scalar(kind, encoding):
                return {encoding} if kind == "bool" or "int" in kind else set()
        return {"plain"} if self.model.enum(type_) else set()


def _member(number: int) -> str:
    return f"VALUE_{number:d}".replace("-", "MINUS_")


class _Builder(KotlinBuilder):
    def enum(self, enum: Enum, expression: str) -> str:
        return f"{self.names.of(enum.name)}.fromValue(toInt({expression}))"


class _Reader(Reader):
    types: _Types

    def field(self, member: Member) -> Lines:
        record, field, step = member.record, member.field, member.step
        step = if_present(step) if self.types.default(record, field) == NULL else step
        return self.read(step, f"value.{self.names.camel(record, field)}")


def write(schema: Schema, package: str) -> Parts:
    types = _Types(schema)
    enums = {
        types.names.of(name): {member.number: _member(member.number) for member in each.members}
        for name, each in types.model.reachable().items()
        if isinstance(each, Enum)
    }
    kotlin = render(
        "jvm",
        "kotlinx-protobuf.kt",
        package=package,
        declarations=list(map(types.declaration, types.model.records())),
        enums=enums,
        packed_enums=types.packed_enums,
        root=types.of(schema.model.root),
    )
    build = _Builder(types).members()
    return Parts("kotlinx", {}, build, lambda sink: _Reader(types, sink).text(), kotlin=kotlin)
