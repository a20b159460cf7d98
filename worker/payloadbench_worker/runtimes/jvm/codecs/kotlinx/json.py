"""kotlinx.serialization's JSON. A place that holds several kinds of value is a JsonElement."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.jvm.codecs.databind import BoundReader
from payloadbench_worker.runtimes.jvm.codecs.kotlinx.classes import (
    NULL,
    Default,
    KotlinBuilder,
    KotlinTypes,
    kotlin_literal,
)
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.routines import render

_ELEMENT = "kotlinx.serialization.json.JsonElement"
_UNSIGNED = Scalar("uint64")


class _Types(KotlinTypes):
    def of(self, type_: Type) -> str:
        record = self.model.record(type_)
        is_mixed = type_ == Scalar("null") or (record and record.layout == "choice")
        return _ELEMENT if is_mixed else super().of(type_)

    def kotlin(self, type_: Type) -> str:
        return "Unsigned" if type_ == _UNSIGNED else super().kotlin(type_)

    def annotations(self, record: Record, field: Field) -> str:
        return f"@SerialName({kotlin_literal(field.key)})"

    def default(self, record: Record, field: Field) -> Default | None:
        return None if field.presence == "required" else NULL

    def key(self, field: Field) -> str:
        return field.key

    def serializer(self, type_: Type) -> str:
        match type_:
            case Nullable(inner):
                return f"{self.serializer(inner)}.nullable"
            case ListOf(item):
                return f"ListSerializer({self.serializer(item)})"
            case MapOf(key, value):
                return f"MapSerializer({self.serializer(key)}, {self.serializer(value)})"
        return "AsUnsigned" if type_ == _UNSIGNED else f"{self.kotlin(type_)}.serializer()"


class _Builder(KotlinBuilder):
    def build(self, type_: Type, expression: str) -> str:
        if self.types.of(type_) == _ELEMENT:
            return f"ClassesKt.element({expression})"
        return super().build(type_, expression)


class _Reader(BoundReader):
    untyped, read_any = _ELEMENT, "read-element.java"


def write(schema: Schema, package: str) -> Parts:
    types = _Types(schema.model)
    records = [each for each in schema.model.records() if types.of(Ref(each.name)) != _ELEMENT]
    declarations = list(map(types.declaration, records))
    build = _Builder(types).members()
    root = schema.model.root
    kotlin = render(
        "jvm",
        "kotlinx-json.kt",
        package=package,
        declarations=declarations,
        root=types.kotlin(root),
        serializer=types.serializer(root),
        has_unsigned="Unsigned" in "".join([*declarations, types.kotlin(root)]),
        has_elements="ClassesKt.element(" in build,
    )
    return Parts("kotlinx", {}, build, lambda sink: _Reader(types, sink).text(), kotlin=kotlin)
