"""An Avro schema as JSON, once every name in it is a full name."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from payloadbench.formats.base import Schema
from payloadbench.model.names import Namer, field_names
from payloadbench.model.types import Ref, Scalar

# A type's name, a union's list of branches, or an object with a "type".
Node: TypeAlias = Any

PRIMITIVES = {
    "null": Scalar("null"),
    "boolean": Scalar("bool"),
    "int": Scalar("int32", "zigzag"),
    "long": Scalar("int64", "zigzag"),
    "float": Scalar("float32"),
    "double": Scalar("float64"),
    "string": Scalar("string"),
    "bytes": Scalar("bytes"),
}
NAMED = ("record", "enum", "fixed")
# The attribute that holds a collection's inner type.
INNER = {"array": "items", "map": "values"}


def tag(node: Node) -> str:
    """What Avro's JSON calls this branch of a union."""
    if isinstance(node, str):
        return node
    name: str = node["name"] if node["type"] in NAMED else node["type"]
    return name


def named_types(node: Node) -> Iterator[dict[str, Any]]:
    """Each record, enum and fixed that `node` defines, outermost first."""
    if isinstance(node, list):
        for branch in node:
            yield from named_types(branch)
    elif isinstance(node, dict):
        if node["type"] in NAMED:
            yield node
        if node["type"] in INNER:
            yield from named_types(node[INNER[node["type"]]])
        if node["type"] == "record":
            for field in node["fields"]:
                yield from named_types(field["type"])


def self_contained(node: Node, named: Mapping[str, Node]) -> Node:
    """`node` with each named type defined where it is first used, as Avro's parsers need."""
    defined: set[str] = set()

    def expand(node: Node, namespace: str) -> Node:
        if isinstance(node, list):
            return [expand(branch, namespace) for branch in node]
        if tag(node) in named:
            name = tag(node)
            if name in defined:
                return name
            defined.add(name)
            node = dict(named[name])
            if namespace and "." not in name:
                node["namespace"] = ""
            if node["type"] == "record":
                inside = name.rpartition(".")[0]
                node["fields"] = [f | {"type": expand(f["type"], inside)} for f in node["fields"]]
        elif isinstance(node, dict) and (inner := INNER.get(node["type"])):
            return node | {inner: expand(node[inner], namespace)}
        return node

    return expand(node, "")


def root_schema(schema: Schema, root: str | None = None) -> Node:
    """The complete Avro schema of the Model's root, or of the record called `root`."""
    whole = json.loads(schema.compiled)
    named = {node["name"]: node for node in named_types(whole)}
    type_ = Ref(root) if root else schema.model.root
    if isinstance(type_, Ref) and type_.name in named:
        return self_contained(type_.name, named)
    return whole


def branch_names(union: list[Node]) -> list[str]:
    """A field name for each branch but null."""
    return field_names([tag(b).rpartition(".")[2] for b in union if tag(b) != "null"], Namer())
