from payloadbench.formats.avro.nodes import INNER, Node, root_schema
from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.avro import projected
from payloadbench_worker.runtimes.plan import Member, Switch
from payloadbench_worker.runtimes.python.building import Builder
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import class_test
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import (
    Identifiers,
    Lines,
    Source,
    block,
    literal,
    module,
)

_SETUP = """\
from io import BytesIO

from fastavro import parse_schema, schemaless_reader, schemaless_writer

# SCHEMA is the Avro schema without its logical types, so that a timestamp stays a number as it
# does in the other formats.
schema = parse_schema(SCHEMA)
{symbols}

def encode(datum):
    stream = BytesIO()
    schemaless_writer(stream, schema, datum)
    return stream.getvalue()


def decode(message):
    # Only a union of several records gives the record's name.
    return schemaless_reader(
        BytesIO(message), {schemas}, return_record_name=True, return_record_name_override=True
    )
"""
_BRANCH_NAMES = {
    "null": "null",
    "bool": "boolean",
    "int32": "int",
    "int64": "long",
    "float32": "float",
    "float64": "double",
    "string": "string",
    "bytes": "bytes",
}


class _Reader(Reader):
    switches = ("union", "choice")

    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(projected(schema)[0], verb)

    def field(self, member: Member) -> Lines:
        step = member.guarded if member.field.presence == "optional" else member.step
        return self.read(step, f"value[{literal(member.field.name)}]")

    def switch(self, switch: Switch) -> Lines:
        fields = switch.record.fields
        records = {each.name: record for each in fields if (record := self.model.record(each.type))}
        tests = {name: f"name == {literal(record.name)}" for name, record in records.items()}
        if len(records) == 1:
            [(name, record)] = records.items()
            tests[name] = "type(value) is dict"
            if any(isinstance(each.type, MapOf) for each in fields):
                tests[name] += f" and list(value) == {literal([f.name for f in record.fields])}"
        tests |= {f.name: class_test(f.type) for f in fields if isinstance(f.type, ListOf | MapOf)}
        lines = self.by_class(switch, tests)
        if sum(_is_named(field.type) for field in fields) < 2:
            return lines
        return ["name, value = value if type(value) is tuple else (None, value)", *lines]


def _is_named(type_: Type) -> bool:
    return isinstance(type_, Ref) or (isinstance(type_, Scalar) and type_.size is not None)


class _Builder(Builder):
    """Enums become symbols, and unions name their branch so that fastavro need not guess."""

    def __init__(self, model: Model) -> None:
        self.symbols: dict[str, Enum] = {}
        self._constants = Identifiers()
        super().__init__(model)

    def is_special(self, type_: Type) -> bool:
        if record := self.model.record(type_):
            return record.is_union or any(each.presence == "implicit" for each in record.fields)
        return isinstance(type_, Ref)

    def special(self, type_: Type, expression: str) -> str | None:
        if enum := self.model.enum(type_):
            constant = self._constants.of_type(enum.name, "symbols_")
            self.symbols[constant] = enum
            return f"{constant}[{expression}]"
        return None

    def record(self, record: Record) -> Lines:
        if record.is_union:
            return [line for field in record.fields for line in self._branch(field)]
        defaults = {
            field.name: self.model.default(field)
            for field in record.fields
            if field.presence == "implicit"
        }
        lines = [f"built = {literal(defaults)} | value" if defaults else "built = value.copy()"]
        for field in record.fields:
            if self.changes(field.type):
                lines += block(
                    f"if (field := built.get({literal(field.name)})) is not None",
                    [f"built[{literal(field.name)}] = {self.build(field.type, 'field')}"],
                )
        return [*lines, "return built"]

    def _branch(self, field: Field) -> Lines:
        built = self.build(field.type, f"value[{literal(field.name)}]")
        match field.type:
            case Scalar(kind, size=None):
                built = f"{literal(_BRANCH_NAMES[kind])}, {built}"
            case ListOf() | MapOf():
                built = f'"{"array" if isinstance(field.type, ListOf) else "map"}", {built}'
            case Ref(name):
                built = f"{literal(name)}, {built}"
        return block(f"if {literal(field.name)} in value", [f"return {built}"])


def _plain(node: Node) -> Node:
    """Without logical types, and without defaults, which `build` fills in."""
    if isinstance(node, list):
        return [_plain(branch) for branch in node]
    if isinstance(node, str):
        return node
    kept = {key: node[key] for key in node.keys() & {"name", "namespace", "symbols", "size"}}
    kept |= {key: _plain(node[key]) for key in node.keys() & {"type", "fields", *INNER.values()}}
    return kept["type"] if len(kept) == 1 else kept


def _write(schema: Schema) -> Source:
    schema, writer = projected(schema)
    builder = _Builder(schema.model)
    build = builder.text()
    symbols = "".join(
        f"{constant} = {literal({each.number: each.name for each in reversed(enum.members)})}\n"
        for constant, enum in builder.symbols.items()
    )
    constants = {"SCHEMA": _plain(root_schema(schema))}
    if writer:
        symbols += "writer = parse_schema(WRITER)\n"
        constants["WRITER"] = _plain(writer)
    setup = _SETUP.format(symbols=symbols, schemas="writer, schema" if writer else "schema")
    return Source(module(setup, build), constants)


FASTAVRO = FormatCodec("fastavro", "avro", "fastavro", ("fastavro",), _write, _Reader)
