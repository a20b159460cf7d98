"""A field's default, from Avro's JSON to a value."""

from collections.abc import Mapping
from typing import Any

from payloadbench.formats.avro.nodes import PRIMITIVES, Node, branch_names, tag
from payloadbench.model.floats import to_float32
from payloadbench.model.types import INTEGER_RANGES, Value

_JSON_TYPES = {"null": type(None), "boolean": bool, "string": str}


def default_value(raw: Any, node: Node, named: Mapping[str, Node]) -> Value:
    """Raises ValueError if `raw` is not of that type. A union's default is of its first branch."""
    if isinstance(node, list):
        value = default_value(raw, node[0], named)
        names = branch_names(node)
        return {names[0]: value} if len(names) > 1 and value is not None else value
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


def _record(raw: dict[str, Any], node: Node, named: Mapping[str, Node]) -> Value:
    values = {
        field["name"]: default_value(
            raw.get(field["name"], field.get("default")), field["type"], named
        )
        for field in node["fields"]
    }
    return {name: value for name, value in values.items() if value is not None}
