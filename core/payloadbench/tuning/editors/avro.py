"""Edits of an .avsc or .avpr file."""

from collections.abc import Sequence

from payloadbench.formats.avro.nodes import INNER, Node, tag
from payloadbench.formats.avro.parsing import Parsed
from payloadbench.formats.avro.source import Path, Source
from payloadbench.formats.avro.writing import DIALECT, enum_node, pretty_at
from payloadbench.formats.base import Schema
from payloadbench.formats.hints import Hint
from payloadbench.model.exact.decimals import scale_of
from payloadbench.model.exact.timestamps import layout
from payloadbench.model.logical import Exact
from payloadbench.model.types import Scalar
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Retyped
from payloadbench.tuning.types import Edit

_PLAIN = {"int32": "int", "int64": "long", "float32": "float", "bytes": "bytes"}
# The digits of the widest int64.
_PRECISION = 19


class AvroEditor(Editor):
    dialect = DIALECT

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.places = Parsed([Source(name, text) for name, text in self.texts.items()]).places

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        found = self.places.get((column.record.name, column.field.name), [])
        # Files made by a tool each carry a copy of the types that they share.
        if len(found) != 1:
            return None
        ((source, path, field),) = found
        inside, old = _leaf(field["type"], ("type",))
        new = self._node(column, to)
        name = new if isinstance(new, str) else _described(new)
        if field.get("default") in ("", 0) and new != "float":
            if inside != ("type",):
                return None
            inside, new = (), _with_default(field, new, optional)
        start, end = source.span((*path, *inside))
        line = self.texts[source.name][:start].rpartition("\n")[2]
        text = pretty_at(new, line[: len(line) - len(line.lstrip())])
        return Retyped([Edit(file=source.name, start=start, end=end, text=text)], tag(old), name)

    def _node(self, column: Column, to: Scalar | Sequence[str]) -> Node:
        if not isinstance(to, Scalar):
            return enum_node(self.enum(column, to))
        if not isinstance(form := to.logical, Exact):
            return _PLAIN[to.kind]
        node: Node = {"type": _PLAIN[to.kind]}
        match form.kind:
            case "uuid":
                name = self.type_name(column, "Uuid")
                node = {"type": "fixed", "name": name, "size": 16, "logicalType": "uuid"}
            case "date":
                node = {"type": "int", "logicalType": "date"}
            case "timestamp" if (time := layout(form.style)).digits:
                node["logicalType"] = f"{'local-' * (not time.zone)}timestamp-{time.unit}"
            case "decimal" if scale := scale_of(form.style):
                node = {"type": "bytes", "logicalType": "decimal"}
                node |= {"precision": _PRECISION, "scale": scale}
        return node | Hint(form=str(form)).to_json()


def _with_default(field: Node, type_: Node, optional: bool) -> Node:
    """A zero stays one. An empty string is no UUID, time or member, so that default goes."""
    if field["default"] == 0:
        return field | {"type": type_, "default": "\0" if type_["type"] == "bytes" else 0}
    if optional:
        return field | {"type": ["null", type_], "default": None}
    return {key: value for key, value in field.items() if key != "default"} | {"type": type_}


def _leaf(node: Node, path: Path) -> tuple[Path, Node]:
    """Inside any arrays, maps and unions with null."""
    if isinstance(node, list):
        index = next(at for at, branch in enumerate(node) if tag(branch) != "null")
        return _leaf(node[index], (*path, index))
    if isinstance(node, dict) and (inner := INNER.get(str(node["type"]))):
        return _leaf(node[inner], (*path, inner))
    return path, node


def _described(node: Node) -> str:
    kind = node["name"] if node["type"] == "enum" else node["type"]
    return f"{kind} ({node['logicalType']})" if "logicalType" in node else str(kind)
