"""The classes come from the Model, since thriftpy2's own parser refuses some legal Thrift."""

from functools import partial

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.wire import map_entry, map_types
from payloadbench.model.types import Field, ListOf, MapOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.plan import Each, Member, if_present
from payloadbench_worker.runtimes.python.building import Builder
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import (
    Identifiers,
    Lines,
    Source,
    block,
    literal,
    module,
)

_HEAD = """\
from thriftpy2.protocol import {factory}
from thriftpy2.thrift import TPayload, TType
from thriftpy2.utils import deserialize, serialize

protocol = {factory}()
"""
_TAIL = """\
def encode(struct):
    return serialize(struct, protocol)


def decode(message):
    return deserialize({root}(), message, protocol)
"""
_TYPES = {
    "bool": "BOOL",
    "int8": "BYTE",
    "int16": "I16",
    "int32": "I32",
    "int64": "I64",
    "float64": "DOUBLE",
    "string": "STRING",
    "bytes": "BINARY",
}
_MOST_BRACKETS = 20
_TAKEN_ON_A_STRUCT = ("self", "read", "write", "thrift_spec", "default_spec")


def _attributes(record: Record) -> list[tuple[Field, str]]:
    names = Identifiers(_TAKEN_ON_A_STRUCT)
    fields = sorted(record.fields, key=lambda field: field.number)
    return [(field, names.of(field.name, field.name)) for field in fields]


class _Reader(Reader):
    def each(self, step: Each, at: str, depth: int) -> Lines:
        if map_entry(self.model, step.type):
            return self.pairs(step, at, depth, "keys()", "values()")
        return super().each(step, at, depth)

    def record(self, record: Record, read: list[Member]) -> Lines:
        steps = {member.field.name: if_present(member.step) for member in read}
        named = [(steps[f.name], name) for f, name in _attributes(record) if f.name in steps]
        return [line for step, name in named for line in self.read(step, f"value.{name}")]


class _Builder(Builder):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._classes = Identifiers()
        # Pieces of specs that nest too deeply for Python's parser.
        self._parts: Lines = []

    def is_special(self, type_: Type) -> bool:
        return bool(self.model.record(type_) or map_entry(self.model, type_))

    def special(self, type_: Type, expression: str) -> str | None:
        if (entry := map_entry(self.model, type_)) is None:
            return None
        if isinstance(entry.fields[0].type, ListOf | MapOf):
            raise UnsupportedError("thriftpy2 reads maps into dicts, whose keys cannot be lists.")
        key, item = (self.build(each.type, f'entry["{each.name}"]') for each in entry.fields)
        return f"{{{key}: {item} for entry in {expression}}}"

    def record(self, record: Record) -> Lines:
        arguments = []
        for field, name in _attributes(record):
            sent = field.presence == "implicit" and field.default is not None
            default = f", {literal(field.default)}" if sent else ""
            built = f"value.get({literal(field.name)}{default})"
            if self.changes(field.type):
                built = f"None if (field := {built}) is None else {self.build(field.type, 'field')}"
            arguments.append(f"    {name}={built},")
        return [f"return {self.class_name(record.name)}(", *arguments, ")"]

    def class_name(self, qualified: str) -> str:
        # The prefix keeps a struct called `type` or `encode` from hiding anything.
        return self._classes.of_type(qualified, "Struct_")

    def classes(self) -> str:
        """The specs follow all the classes, which they may name in any order."""
        classes, specs = [], []
        for record in self.model.records():
            name, attributes = self.class_name(record.name), _attributes(record)
            defaults = ", ".join(f"({literal(each)}, None)" for _, each in attributes)
            classes.append(block(f"class {name}(TPayload)", [f"default_spec = [{defaults}]"]))
            entries = [f"    {self._entry(field, each)}," for field, each in attributes]
            specs += [f"{name}.thrift_spec = {{", *entries, "}"]
        return module(*map("\n".join, [*classes, self._parts, specs]))

    def _entry(self, field: Field, name: str) -> str:
        kind, *inner = self._spec(field.type)
        required = str(field.presence == "required")
        return f"{field.number:d}: ({', '.join([kind, literal(name), *inner, required])})"

    def _spec(self, type_: Type) -> list[str]:
        if pair := map_types(self.model, type_):
            return ["TType.MAP", f"({', '.join(map(self._nested, pair))})"]
        match type_:
            case Scalar(kind="bytes", logical="uuid"):
                raise UnsupportedError("thriftpy2 does not have Thrift's uuid type.")
            case Scalar(kind):
                return [f"TType.{_TYPES[kind]}"]
            case ListOf(item):
                return ["TType.SET" if type_.unique else "TType.LIST", self._nested(item)]
        if record := self.model.record(type_):
            return ["TType.STRUCT", self.class_name(record.name)]
        return ["TType.I32"]

    def _nested(self, type_: Type) -> str:
        spec = self._spec(type_)
        text = spec[0] if len(spec) == 1 else f"({', '.join(spec)})"
        if text.count("(") < _MOST_BRACKETS:
            return text
        self._parts.append(f"part{len(self._parts)} = {text}")
        return f"part{len(self._parts) - 1}"


def _write(factory: str, schema: Schema) -> Source:
    assert isinstance(schema.model.root, Ref)
    builder = _Builder(schema.model)
    tail = _TAIL.format(root=builder.class_name(schema.model.root.name))
    return Source(module(_HEAD.format(factory=factory), builder.classes(), tail, builder.text()))


def _codec(protocol: str, factory: str) -> FormatCodec:
    modules = ("thriftpy2.protocol", "thriftpy2.utils")
    write = partial(_write, factory)
    return FormatCodec(
        f"thriftpy2-{protocol}", f"thrift-{protocol}", "thriftpy2", modules, write, _Reader
    )


THRIFT_COMPACT = _codec("compact", "TCompactProtocolFactory")
THRIFT_BINARY = _codec("binary", "TBinaryProtocolFactory")
