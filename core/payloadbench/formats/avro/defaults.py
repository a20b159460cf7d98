"""A field's default, from Avro's JSON to a value."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from payloadbench.formats.avro.nodes import PRIMITIVES, Node, branch_names, tag
from payloadbench.model.floats import to_float32
from payloadbench.model.types import INTEGER_RANGES, Value

_JSON_TYPES = {"null": type(None), "boolean": bool, "string": str}


def default_value(raw: Any, node: Node, named: Mapping[str, Node]) -> Value:
    """Raises ValueError if `raw` is not of that type."""
    if isinstance(node, list):
        return _union(raw, node, named)
    node = named.get(tag(node), node)
    kind = node if isinstance(node, str) else node["type"]
    match kind, raw:
        case "int" | "long", int() if not isinstance(raw, bool):
            low, high = INTEGER_RANGES[PRIMITIVES[kind].kind]
            if low <= raw <= high:
                return raw
        case "float" | "double", int() | float() | "NaN" | "Infinity" | "-Infinity":
            return to_float32(float(raw)) if kind == "float" else float(raw)
        case "bytes" | "fixed", str() if kind == "bytes" or len(raw) == node["size"]:
            return raw.encode("latin-1")
        case "enum", str():
            return node["symbols"].index(raw)
        case "array", list():
            return [default_value(item, node["items"], named) for item in raw]
        case "map", dict():
            return {key: default_value(item, node["values"], named) for key, item in raw.items()}
        case "record", dict():
            return _record(raw, node, named)
        case _ if type(raw) is _JSON_TYPES.get(kind):
            return raw
    raise ValueError(f"not a value of {kind}")


def _union(raw: Any, union: list[Node], named: Mapping[str, Node]) -> Value:
    branches = [branch for branch in union if tag(branch) != "null"]
    if raw is None and len(branches) < len(union):
        return None
    for name, branch in zip(branch_names(union), branches, strict=True):
        with suppress(ValueError):
            value = default_value(raw, branch, named)
            return {name: value} if len(branches) > 1 else value
    raise ValueError("not a value of any branch")


def _record(raw: dict[str, Any], node: Node, named: Mapping[str, Node]) -> Value:
    values = {
        field["name"]: default_value(
            raw.get(field["name"], field.get("default")), field["type"], named
        )
        for field in node["fields"]
    }
    return {name: value for name, value in values.items() if value is not None}
