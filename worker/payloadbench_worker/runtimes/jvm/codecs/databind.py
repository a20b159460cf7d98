"""JSON libraries that bind to annotated classes by reflection.

Where a place holds several kinds of value, its field is an Object, and the library fills it with
its own maps and lists.
"""

from dataclasses import dataclass

from payloadbench.formats.base import Schema
from payloadbench.model.types import Model, Record, Type
from payloadbench_worker.runtimes.jvm.codecs.plain_classes import (
    PlainBuilder,
    PlainReader,
    PlainTypes,
)
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.syntax import Lines
from payloadbench_worker.runtimes.plan import Step
from payloadbench_worker.runtimes.routines import render


@dataclass(frozen=True)
class Binder:
    template: str
    annotation: str
    # The key that the annotation takes to mean "none". An object that has it stays a map.
    unnameable: str | None = None

    def write(self, schema: Schema, package: str) -> Parts:
        types = _Types(schema.model, self)
        root = schema.model.root
        declarations = types.declarations()
        return Parts(
            self.template,
            {
                "root": types.of(root),
                "erased": types.erased(root),
                "has_big_integers": "BigInteger" in declarations + types.of(root),
            },
            _Builder(types).members(),
            lambda sink: BoundReader(types, sink).text(),
            {"Classes": declarations},
        )


class _Types(PlainTypes):
    def __init__(self, model: Model, binder: Binder) -> None:
        super().__init__(model, binder.annotation)
        self._unnameable = binder.unnameable

    def has_class(self, record: Record) -> bool:
        keys = [field.key for field in record.fields]
        return super().has_class(record) and self._unnameable not in keys


class _Builder(PlainBuilder):
    def build(self, type_: Type, expression: str) -> str:
        return expression if self.types.of(type_) == "Object" else super().build(type_, expression)


class BoundReader(PlainReader):
    # The class that holds values of any kind, and the template that reads one.
    untyped, read_any = "Object", "read-any.java"
    _reads_objects = False

    def text(self) -> str:
        text = super().text()
        read_any = render("jvm", self.read_any, sink=self.sink)
        return f"{text}\n\n{read_any}" if self._reads_objects else text

    def read(self, step: Step, at: str, depth: int = 0) -> Lines:
        if self.types.of(step.type) != self.untyped:
            return super().read(step, at)
        self._reads_objects = True
        return self.in_any(step, at)


JACKSON = Binder("jackson", "@com.fasterxml.jackson.annotation.JsonProperty({})", unnameable="")
JACKSON_JR = Binder("jackson-jr", "@Program.Key({})")
MOSHI = Binder("moshi", "@com.squareup.moshi.Json(name = {})", unnameable="\0")
GSON = Binder("gson", "@com.google.gson.annotations.SerializedName({})")
