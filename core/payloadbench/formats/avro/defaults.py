"""A field's default, from Avro's JSON to a value."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from payloadbench.errors import InputError
from payloadbench.formats.avro.nodes import PRIMITIVES, Node, branch_names, tag
from payloadbench.formats.avro.source import TITLE
from payloadbench.model.floats import to_float32
from payloadbench.model.types import INTEGER_RANGES, Value

_JSON_TYPES = {"null": type(None), "boolean": bool, "string": str}
# A record's default takes in those of its fields, and so can double at each step.
_LARGEST_VALUE = 100_000


def default_value(raw: Any, node: Node, named: Mapping[str, Node]) -> Value:
    """Raises ValueError if `raw` is not of that type."""
    return _Evaluation(named).value(raw, node)


class _Evaluation:
    def __init__(self, named: Mapping[str, Node]) -> None:
        self._named = named
        self._steps = 0

    def value(self, raw: Any, node: Node) -> Value:
        self._steps += 1
        if self._steps > _LARGEST_VALUE:
            raise InputError(TITLE, f"A field's default expands to over {_LARGEST_VALUE:,} values.")
        if isinstance(node, list):
            return self._union(raw, node)
        node = self._named.get(tag(node), node)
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
                return [self.value(item, node["items"]) for item in raw]
            case "map", dict():
                return {key: self.value(item, node["values"]) for key, item in raw.items()}
            case "record", dict():
                return self._record(raw, node)
            case _ if type(raw) is _JSON_TYPES.get(kind):
                return raw
        raise ValueError(f"not a value of {kind}")

    def _union(self, raw: Any, union: list[Node]) -> Value:
        branches = [branch for branch in union if tag(branch) != "null"]
        if raw is None and len(branches) < len(union):
            return None
        for name, branch in zip(branch_names(union), branches, strict=True):
            with suppress(ValueError):
                value = self.value(raw, branch)
                return {name: value} if len(branches) > 1 else value
        raise ValueError("not a value of any branch")

    def _record(self, raw: dict[str, Any], node: Node) -> Value:
        values = {
            field["name"]: self.value(raw.get(field["name"], field.get("default")), field["type"])
            for field in node["fields"]
        }
        return {name: value for name, value in values.items() if value is not None}
