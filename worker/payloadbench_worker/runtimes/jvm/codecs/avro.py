"""Avro's specific records, from its own compiler. Logical types stay numbers and bytes."""

import json
from textwrap import wrap

from payloadbench.formats.avro.nodes import INNER, Node, named_types, root_schema, tag
from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Field, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.avro import projected
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.building import Builder, when_given
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, literal
from payloadbench_worker.runtimes.plan import Leaf, Member

# Without this, text ends as Avro's Utf8 and is never decoded.
_NATIVE_TEXT = {"avro.java.string": "String"}


def _is_fixed(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.size is not None


class _Types(JavaTypes):
    def of(self, type_: Type) -> str:
        if isinstance(type_, Scalar) and type_.size is not None:
            return f"Fixed{type_.size:d}"
        record = self.model.record(type_)
        return "Object" if record and record.is_union else super().of(type_)

    def loosely(self, type_: Type, expression: str) -> str:
        """The compiler gives a union of one type and null that type, where we say Object."""
        return f"cast({expression})" if "Object" in self.of(type_) else expression


class _Builder(Builder):
    types: _Types

    def build(self, type_: Type, expression: str) -> str:
        if _is_fixed(type_):
            return f"new {self.types.of(type_)}((byte[]) {expression})"
        return super().build(type_, expression)

    def enum(self, enum: Enum, expression: str) -> str:
        name = self.names.of(enum.name)
        self.declare(f"{name}[] {name}_VALUES = {name}.values()")
        return f"{name}_VALUES[toInt({expression})]"

    def record(self, record: Record) -> Lines:
        if record.is_union:
            branches = [
                line
                for field in record.fields
                for line in when_given(field.name, [f"return {self.build(field.type, 'field')};"])
            ]
            return ["Map<?, ?> fields = map(plain);", "Object field;", *branches, "return null;"]
        name = self.names.of(record.name)
        steps = [self._set(record, field) for field in record.fields]
        return [*self.fill(f"{name} value", f"new {name}()", steps), "return value;"]

    def _set(self, record: Record, field: Field) -> Lines:
        built = self.types.loosely(field.type, self.build(field.type, "field"))
        lines = [f"value.set{self.names.pascal(record, field)}({built});"]
        if field.presence == "implicit":
            return [f"field = {self.given_or(field, self.model.default(field))};", *lines]
        return when_given(field.name, lines)


class _Reader(Reader):
    switches = ("union", "choice")
    types: _Types

    def enum_number(self, at: str) -> str:
        return f"{at}.ordinal()"

    def leaf(self, step: Leaf, at: str) -> Lines:
        return super().leaf(step, f"{at}.bytes()" if _is_fixed(step.type) else at)

    def field(self, member: Member) -> Lines:
        place = f"value.get{self.names.pascal(member.record, member.field)}()"
        step = member.guarded if member.field.presence == "optional" else member.step
        return self.read(step, self.types.loosely(member.field.type, place))


class _Renamer:
    """The schema under our names, with nothing in it that does not change the bytes."""

    def __init__(self, types: JavaTypes, package: str, root: Node) -> None:
        self._types = types
        self._package = package
        self._named = {node["name"]: node for node in named_types(root)}
        self._defined: set[str] = set()

    def node(self, node: Node) -> Node:
        if isinstance(node, list):
            return [self.node(branch) for branch in node]
        if tag(node) in self._named:
            return self._definition(self._named[tag(node)])
        kind = tag(node)
        text = _NATIVE_TEXT if kind in ("string", "map") else {}
        if kind in INNER:
            return {"type": kind, INNER[kind]: self.node(node[INNER[kind]]), **text}
        return {"type": kind, **text} if text else kind

    def _definition(self, node: Node) -> Node:
        kind, names = node["type"], self._types.names
        simple = f"Fixed{node['size']:d}" if kind == "fixed" else names.of(node["name"])
        name = f"{self._package}.{simple}"
        if name in self._defined:
            return name
        self._defined.add(name)
        if kind == "fixed":
            return {"type": kind, "name": name, "size": node["size"]}
        if kind == "enum":
            symbols = [f"MEMBER_{index}" for index in range(len(node["symbols"]))]
            return {"type": kind, "name": name, "symbols": symbols}
        record = self._types.model.record(Ref(node["name"]))
        assert record
        fields = [
            {"name": names.camel(record, field), "type": self.node(declared["type"])}
            for field, declared in zip(record.fields, node["fields"], strict=True)
        ]
        return {"type": kind, "name": name, "fields": fields}


def _literals(node: Node) -> list[str]:
    """One holds only 64 kB."""
    return [literal(line) for line in wrap(json.dumps(node), 80, break_long_words=False)]


def write(schema: Schema, package: str) -> Parts:
    whole, (schema, writer) = _Types(schema.model, "ByteBuffer"), projected(schema)
    types, root = _Types(schema.model, "ByteBuffer"), root_schema(schema)
    # The two schemas are matched by name.
    types.names = whole.names
    renamed = _Renamer(types, package, root).node(root)
    text = json.dumps(renamed)
    is_class = isinstance(renamed, dict) and "name" in renamed
    return Parts(
        "avro",
        {
            "root_class": types.of(schema.model.root) if is_class else None,
            "schema": _literals(renamed),
            "writer": writer and _literals(_Renamer(whole, package, writer).node(writer)),
        },
        _Builder(types).members(),
        lambda sink: _Reader(types, sink).text(),
        generated=toolbox.generated(
            {"schema.avsc": text}, lambda source, out: toolbox.avro(source / "schema.avsc", out)
        ),
        schema=text + "\n",
    )
