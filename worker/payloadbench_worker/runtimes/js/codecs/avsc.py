"""avsc. A union of null and one type holds its bare value; any other names its branch."""

import re

from payloadbench.formats.avro.nodes import INNER, Node, named_types, root_schema, tag
from payloadbench.formats.base import Schema
from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Scalar,
    Type,
)
from payloadbench_worker.runtimes.avro import projected
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.building import Builder
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader
from payloadbench_worker.runtimes.js.syntax import (
    INHERITED,
    Lines,
    first_of,
    literal,
    member,
    object_of,
)
from payloadbench_worker.runtimes.plan import Leaf, Member, if_present


def generate(schema: Schema) -> Program:
    schema, writer = projected(schema)
    definition = root_schema(schema)
    for node in [*named_types(definition), *named_types(writer)]:
        for declared in node.get("fields", ()):
            declared["name"] = _legal(declared["name"])
    shapes = _Shapes(schema.model, definition)

    class AvroReader(_Reader):
        unions = shapes.unions

    builder = _Builder(schema.model, shapes)
    symbols = {
        f"{builder.names[name]}Symbols": dict(
            zip((m.number for m in found.members), shapes.named[name]["symbols"], strict=True)
        )
        for name, found in schema.model.reachable().items()
        if isinstance(found, Enum)
    }
    build, schemas = builder.source(), [definition, writer]
    return assemble("avsc", schema.model, AvroReader, build, schemas, symbols=symbols, some=writer)


def _legal(name: str) -> str:
    """avsc refuses names that other libraries let pass, and no name travels on the wire."""
    if name == "__proto__":
        return "_5f__proto__"
    return re.sub(r"^[0-9]|[^A-Za-z0-9_]", lambda found: f"_{ord(found[0]):x}_", name) or "_"


class _Shapes:
    """What the Avro schema says and its Model does not."""

    def __init__(self, model: Model, root: Node) -> None:
        self.named = {node["name"]: node for node in named_types(root)}
        # By the union's name in the Model: each field with the name of its branch.
        self.unions: dict[str, list[tuple[Field, str]]] = {}
        self._model = model
        self._find_unions(root, model.root)
        for name, found in model.reachable().items():
            if isinstance(found, Record) and name in self.named:
                for declared, field in zip(self.named[name]["fields"], found.fields, strict=True):
                    self._find_unions(declared["type"], field.type)

    def _find_unions(self, node: Node, type_: Type) -> None:
        type_ = type_.inner if isinstance(type_, Nullable) else type_
        if isinstance(node, list):
            branches = [branch for branch in node if tag(branch) != "null"]
            union = self._model.record(type_)
            types = [type_] * len(branches)
            if union and union.name not in self.named:
                fields = [field for field in union.fields if field.type != Scalar("null")]
                self.unions[union.name] = list(zip(fields, map(tag, branches), strict=True))
                types = [field.type for field in fields]
            for branch, inner in zip(branches, types, strict=True):
                self._find_unions(branch, inner)
        elif isinstance(type_, ListOf | MapOf):
            inner = type_.item if isinstance(type_, ListOf) else type_.value
            self._find_unions(node[INNER[node["type"]]], inner)


class _Reader(Reader):
    unions: dict[str, list[tuple[Field, str]]]

    def record(self, record: Record, read: list[Member]) -> Lines:
        if record.name not in self.unions:
            return super().record(record, read)
        branches, steps = self.unions[record.name], {each.field.name: each.step for each in read}
        held = [(steps[f.name], member("m", name)) for f, name in branches if f.name in steps]
        if len(branches) == 1:
            return self.read(if_present(held[0][0]), "m")
        tests = [(f"{at} !== undefined", self.read(step, at)) for step, at in held]
        return first_of([("m === null", []), *tests])

    def key(self, field: Field) -> str:
        return _legal(field.name)

    def leaf(self, step: Leaf, at: str) -> Lines:
        if isinstance(step.type, Scalar):
            return self.use(step.kind, at)
        if self.verb == "read":
            return self.use("string", at)
        # A browser verifies without the schema, so it needs the number that the plain value has.
        symbols = f"{self.names[step.type.name]}Symbols"
        return self.use(step.kind, f"+Object.keys({symbols}).find((n) => {symbols}[n] === {at})")


class _Builder(Builder):
    def __init__(self, model: Model, shapes: _Shapes) -> None:
        super().__init__(model)
        self.shapes = shapes

    def record(self, record: Record) -> Lines:
        if record.name not in self.shapes.unions:
            return super().record(record)
        branches = self.shapes.unions[record.name]
        lines = []
        for field, name in branches:
            at = member("v", field.name)
            built = self.value(field.type, at)
            built = object_of([(name, built)]) if len(branches) > 1 else built
            lines.append(f"if ({at} != null) return {built};")
        return [*lines, "return null;"]

    def built_key(self, field: Field) -> str:
        return _legal(field.name)

    def field(self, record: Record, field: Field, at: str) -> str:
        declared = self.shapes.named[record.name]["fields"][record.fields.index(field)]
        # avsc fills in a default by itself, unless the object seems to have the field.
        defaults = "default" in declared and field.name not in INHERITED
        if field.presence == "required" or (
            defaults and (field.presence == "implicit" or declared["default"] is None)
        ):
            return super().field(record, field, at)
        if field.presence == "optional":
            return f"{at} == null ? null : {self.value(field.type, at)}"
        absent = self.model.default(field)
        spelled = f"Buffer.from({literal(absent)})" if type(absent) is bytes else literal(absent)
        return self.value(field.type, f"({at} ?? {spelled})")

    def enum(self, enum: Enum, at: str) -> str:
        return f"{self.names[enum.name]}Symbols[{at}]"
