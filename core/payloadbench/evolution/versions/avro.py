"""Avro, through fastavro's schema resolution: the reader is given the writer's schema too."""

import json
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Any, Self

import fastavro
from fastavro.read import SchemaResolutionError

from payloadbench.evolution.versions.base import UnreadableError, Version, with_fields
from payloadbench.formats.avro.coder import Datums
from payloadbench.formats.avro.modelling import SET_ASIDE
from payloadbench.formats.avro.nodes import (
    INNER,
    PRIMITIVES,
    Node,
    named_types,
    root_schema,
    self_contained,
    tag,
)
from payloadbench.formats.base import Schema
from payloadbench.model.floats import to_float32
from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
)

# A record costs no bytes, so this one can stand around any root, or around one field.
_AROUND = "payloadbench.Around"
# Each record of a reader gets this field, whose default tells which branch of a union was read.
_MARK = "payloadbench record"
# fastavro takes the first branch that a value can be promoted to, where Java takes the exact one.
# In this order the two agree. Each has a default that fits it.
_BRANCH_ORDER = {"null": None, "int": 0, "long": 0, "float": 0.0, "double": 0.0, "bytes": ""}
_KINDS = {
    bool: ("bool",),
    int: ("int64", "int32"),
    float: ("float64", "float32"),
    str: ("string",),
    bytes: ("bytes",),
}


class AvroVersion(Version):
    by_number = False

    def __init__(self, schema: Schema) -> None:
        root, type_ = root_schema(schema), schema.model.root
        field = Field("", type_, 0, "required")
        if isinstance(type_, Nullable):
            field = Field("", type_.inner, 0)
        around = {_AROUND: Record(_AROUND, (field,))}
        self.model = Model(Ref(_AROUND), schema.model.definitions | around)
        self._node = {"type": "record", "name": _AROUND, "fields": [{"name": "", "type": root}]}
        self._named = {node["name"]: node for node in named_types(self._node)}
        self._fields = {
            (name, field["name"]): field
            for name, node in self._named.items()
            for field in node.get("fields", ())
        }
        self._hollow_named = {
            name: node | {"fields": []} if "fields" in node else node
            for name, node in self._named.items()
        }
        self._hollow = with_fields(self.model, lambda r: () if self.is_table(r) else r.fields)
        self._namesakes = set(_namesakes(self._node))
        self._own = self._datums(self.model, self._node)
        self._whole: dict[int, tuple[Node, Node]] = {}
        self._part: tuple[object, Datums, Node, Node] | None = None

    def read(self, writer: Self, message: bytes) -> Value:
        if writer is self:
            return self._own.read(BytesIO(message))
        if id(writer) not in self._whole:
            self._whole[id(writer)] = self._resolving(writer, writer._node, self._node)
        return self._value(self.model.root, _resolve(message, *self._whole[id(writer)]))

    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        key = (id(writer), sent, expected)
        if self._part is None or self._part[0] != key:
            node = writer._around(sent)
            writer._hollow.definitions[_AROUND] = Record(_AROUND, sent.fields)
            datums = self._datums(writer._hollow, node)
            self._part = key, datums, *self._resolving(writer, node, self._around(expected))
        _, datums, written, wanted = self._part
        return self._record(expected, _resolve(datums.encode(value), written, wanted))

    def is_table(self, record: Record) -> bool:
        return record.name in self._named

    def requires(self, record: Record, field: Field) -> bool:
        return not {"default", SET_ASIDE} & self._fields[record.name, field.name].keys()

    def may_omit(self, record: Record, field: Field) -> bool:
        return False

    def unset(self, record: Record, field: Field) -> Value:
        return field.default

    def is_renamed(self, writer: Self, sent: Record, old: Field, read: Record, new: Field) -> bool:
        """Without an alias resolution drops the value, which is just what must be reported."""
        return (
            old.name in self._fields[read.name, new.name].get("aliases", ())
            or new.name in writer._fields[sent.name, old.name].get("aliases", ())
            or (old.number, old.type) == (new.number, new.type)
        )

    def scalar_name(self, scalar: Scalar) -> str:
        plain = next(name for name, found in PRIMITIVES.items() if found.kind == scalar.kind)
        return plain if scalar.size is None else f"fixed({scalar.size})"

    def _around(self, record: Record) -> Node:
        fields = [self._fields[record.name, field.name] for field in record.fields]
        self._hollow_named[_AROUND] = {"type": "record", "name": _AROUND, "fields": fields}
        return self_contained(_AROUND, self._hollow_named)

    @staticmethod
    def _datums(model: Model, node: Node) -> Datums:
        return Datums(Schema(model, "uploaded", compiled=json.dumps(node).encode()))

    def _resolving(self, writer: Self, written: Node, wanted: Node) -> tuple[Node, Node]:
        apart = self._namesakes | writer._namesakes
        return (
            fastavro.parse_schema(_for_fastavro(written, apart, is_reader=False)),
            fastavro.parse_schema(_for_fastavro(wanted, apart, is_reader=True)),
        )

    def _value(self, type_: Type, datum: Any) -> Value:
        match type_:
            case _ if datum is None:
                return None
            case Nullable(inner):
                return self._value(inner, datum)
            case ListOf(item):
                return [self._value(item, each) for each in datum]
            case MapOf(_, item):
                return {key: self._value(item, each) for key, each in datum.items()}
            case Scalar(kind):
                # fastavro promotes an integer to a double, whichever was asked for.
                return to_float32(datum) if kind == "float32" else datum
        definition = self.model.definitions[type_.name]
        if isinstance(definition, Enum):
            return self._named[type_.name]["symbols"].index(datum)
        if self.is_table(definition):
            return self._record(definition, datum)
        branch = min(definition.fields, key=lambda field: self._misfit(field.type, datum))
        return {branch.name: self._value(branch.type, datum)}

    def _record(self, record: Record, datum: Any) -> Value:
        """What is at its default is left out, as it may not have been written."""
        values = ((f, self._value(f.type, datum.get(f.name))) for f in record.fields)
        return {f.name: value for f, value in values if value not in (None, f.default)}

    def _misfit(self, type_: Type, datum: Any) -> int:
        """Least for the branch that a datum is of."""
        match type_:
            case Scalar(kind) if kind in _KINDS.get(type(datum), ()):
                return _KINDS[type(datum)].index(kind)
            case ListOf() if type(datum) is list:
                return 0
            case MapOf() if type(datum) is dict:
                return 1
            case Ref(name) if type(datum) is dict and datum.get(_MARK) == name:
                return 0
            case Ref(name) if datum in self._named[name].get("symbols", ()):
                return 1
        return 2


def _resolve(message: bytes, written: Node, wanted: Node) -> Any:
    try:
        return fastavro.schemaless_reader(BytesIO(message), written, wanted)
    except (SchemaResolutionError, UnicodeDecodeError) as error:
        raise UnreadableError(str(error)) from None


def _for_fastavro(node: Node, apart: set[str], is_reader: bool) -> Node:
    """Without logical types, which it would turn into objects by the writer's word alone."""

    def name_of(name: str) -> str:
        return name.replace(".", "__") if name in apart else name

    def plain(node: Node) -> Node:
        if isinstance(node, str):
            return name_of(node)
        if isinstance(node, list):
            return list(map(plain, sorted(node, key=_rank) if is_reader else node))
        kind = node["type"]
        if kind in PRIMITIVES:
            return kind
        if kind in INNER:
            return {"type": kind, INNER[kind]: plain(node[INNER[kind]])}
        kept = {k: node[k] for k in ("type", "symbols", "size", "default") if k in node}
        name = name_of(node["name"])
        kept |= {"name": name, "namespace": name.rpartition(".")[0]}
        # It compares an alias with the writer's full name, and with that name's last part.
        kept["aliases"] = node.get("aliases", [])
        if kind == "record":
            mark = {"name": _MARK, "type": "string", "default": node["name"]}
            kept["fields"] = [*map(field, node["fields"]), *[mark] * is_reader]
        return kept

    def field(node: Node) -> Node:
        type_ = plain(node["type"])
        kept = {"name": node["name"], "type": type_, "aliases": node.get("aliases", [])}
        if is_reader and {"default", SET_ASIDE} & node.keys():
            first = tag(type_[0]) if isinstance(type_, list) else ""
            if first in _BRANCH_ORDER or "default" in node:
                kept["default"] = _BRANCH_ORDER.get(first, node.get("default"))
        return kept

    return plain(node)


def _rank(branch: Node) -> int:
    order = list(_BRANCH_ORDER)
    return order.index(tag(branch)) if tag(branch) in order else len(order)


def _namesakes(node: Node) -> Iterator[str]:
    """Branches such as v1.Event and v2.Event, of which fastavro would always read the first."""
    if isinstance(node, list):
        uses = Counter(tag(branch).rpartition(".")[2] for branch in node)
        yield from (tag(b) for b in node if uses[tag(b).rpartition(".")[2]] > 1)
        for branch in node:
            yield from _namesakes(branch)
    elif isinstance(node, dict):
        if node["type"] in INNER:
            yield from _namesakes(node[INNER[node["type"]]])
        for field in node.get("fields", ()):
            yield from _namesakes(field["type"])
