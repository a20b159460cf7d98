"""Writes an .avsc for a Model that came from another language, or from inference."""

import json

from msgspec.structs import replace

from payloadbench.errors import UnsupportedError
from payloadbench.formats.avro.logical import is_standard
from payloadbench.formats.avro.nodes import PRIMITIVES, Node
from payloadbench.formats.base import Schema
from payloadbench.formats.hints import Hint, definition_hint, member_hint, scalar_hint
from payloadbench.model.dialect import Dialect
from payloadbench.model.lowering import lower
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
)

DIALECT = Dialect(
    scalars={
        **dict.fromkeys(("int8", "uint8", "int16", "uint16"), "int32"),
        **dict.fromkeys(("uint32", "uint64"), "int64"),
    },
    map_keys=frozenset({"string"}),
    nested_collections=True,
    nullable_items=True,
    any_root=True,
    unions="types",
    reserved=frozenset(),
    positional_members=True,
)
FILE_NAME = "schema.avsc"

_NAMES = {scalar.kind: name for name, scalar in PRIMITIVES.items()}
_LINE_WIDTH = 100


def derive(model: Model) -> Schema:
    lowered = lower(model, DIALECT)
    try:
        node = _Writer(lowered).node(lowered.root)
        text = pretty(node)
    except RecursionError:
        raise UnsupportedError(
            "Avro defines each type inside the first that uses it, and these nest too deeply."
        ) from None
    roots = (lowered.root.name,) if isinstance(lowered.root, Ref) else ()
    return Schema(lowered, "derived", {FILE_NAME: text}, json.dumps(node).encode(), roots)


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._written: set[str] = set()

    def node(self, type_: Type) -> Node:
        match type_:
            case Scalar():
                return self._scalar(type_)
            case ListOf(item):
                return _hinted({"type": "array", "items": self.node(item)}, self._holding(item))
            case MapOf(_, value):
                return _hinted({"type": "map", "values": self.node(value)}, self._holding(value))
            case Nullable(inner):
                return _or_null(self.node(inner))
            case Ref(name):
                return self._definition(name)

    def _scalar(self, scalar: Scalar) -> Node:
        name = _NAMES[scalar.kind]
        if is_standard(scalar):
            return {"type": name, "logicalType": str(scalar.logical)}
        hint = scalar_hint(scalar, self._model)
        if scalar.kind == "bytes" and scalar.logical is None:
            hint = Hint(form="base64")
        return name if hint == Hint() else _hinted({"type": name}, hint)

    def _definition(self, name: str) -> Node:
        definition = self._model.definitions[name]
        if isinstance(definition, Record) and definition.layout in ("union", "choice"):
            return [self.node(field.type) for field in definition.fields]
        if name in self._written:
            return name
        self._written.add(name)
        if isinstance(definition, Enum):
            return enum_node(definition)
        head = _hinted({"type": "record", "name": name}, definition_hint(definition))
        return head | {"fields": [self._field(field) for field in definition.fields]}

    def _field(self, field: Field) -> Node:
        node = {"name": field.name, "type": self.node(field.type)}
        if field.presence == "optional":
            node |= {"type": _or_null(node["type"]), "default": None}
        elif field.presence == "implicit":
            default = self._model.default(field)
            if enum := self._model.enum(field.type):
                default = enum.members[default].name
            node["default"] = "" if default == b"" else default
        return _hinted(
            node, replace(self._holding(field.type), name=field.json_name, tag_key=field.tag_key)
        )

    def _holding(self, type_: Type) -> Hint:
        """A union has no place for attributes, so what holds it says how documents spell it."""
        record = self._model.record(type_.inner if isinstance(type_, Nullable) else type_)
        if record is None or record.layout not in ("union", "choice"):
            return Hint()
        if record.layout == "choice":
            return Hint(form="choice")
        return Hint(branches=[field.key for field in record.fields if field.type != Scalar("null")])


def enum_node(enum: Enum) -> Node:
    hints = {member.name: member_hint(member) for member in enum.members}
    symbols = {name: hint for name, hint in hints.items() if hint != Hint()}
    return _hinted(
        {"type": "enum", "name": enum.name, "symbols": list(hints)},
        replace(definition_hint(enum), symbols=symbols or None),
    )


def _hinted(node: Node, hint: Hint) -> Node:
    return node | hint.to_json()


def _or_null(node: Node) -> Node:
    """Null goes first, where Avro looks for the type of a default."""
    others = [branch for branch in (node if isinstance(node, list) else [node]) if branch != "null"]
    return ["null", *others] if others else "null"


def pretty(node: Node) -> str:
    return pretty_at(node, "") + "\n"


def pretty_at(node: Node, indent: str) -> str:
    return _pretty(node, indent).encode(errors="backslashreplace").decode()


def _pretty(node: Node, indent: str, used: int = 0) -> str:
    """JSON with each part on one line if it fits, and each field of a record on its own."""
    line = json.dumps(node, ensure_ascii=False)
    fits = len(indent) + used + len(line) < _LINE_WIDTH and '"fields": [{' not in line
    if not isinstance(node, dict | list) or not node or fits:
        return line
    inner = indent + "  "
    if isinstance(node, list):
        parts = [_pretty(item, inner) for item in node]
    else:
        labels = {key: f"{json.dumps(key, ensure_ascii=False)}: " for key in node}
        parts = [
            label + _pretty(node[key], inner, _LINE_WIDTH if key == "fields" else len(label))
            for key, label in labels.items()
        ]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{line[-1]}"
