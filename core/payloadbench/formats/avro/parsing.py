"""Checks Avro schema files and resolves the names in them, across files and in any order.

fastavro lets broken schemas through, and says of the others neither file nor line.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from payloadbench.formats.avro.nodes import INNER, NAMED, PRIMITIVES, Node, tag
from payloadbench.formats.avro.source import Path, Source
from payloadbench.formats.hints import PREFIX

# Java's name for a record that can be thrown.
_ERROR = "error"
_LOGICAL = ("logicalType", "precision", "scale", "connect.name")
_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)


class Parsed:
    """`named` has each named type by its full name, and every use of one is just that name."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.named: dict[str, Node] = {}
        # By record and field: wherever it is declared, and how it is written there.
        self.places: dict[tuple[str, str], list[tuple[Source, Path, Node]]] = {}
        self._declared = {
            name for source in sources for raw, _, ns in _tops(source) for name in _names(raw, ns)
        }
        # Each file's outermost types.
        self.tops: list[Node] = [
            self._node(raw, namespace, source, path)
            for source in sources
            for raw, path, namespace in _tops(source)
        ]

    def _node(self, raw: Any, namespace: str, source: Source, path: Path) -> Node:
        if isinstance(raw, str):
            return self._reference(raw, namespace, source, path)
        if isinstance(raw, list):
            return self._union(raw, namespace, source, path)
        if not isinstance(raw, dict) or "type" not in raw:
            raise source.error(path, 'a type is a name, a list, or an object with a "type".')
        kind = raw["type"]
        kept = _attributes(raw, _LOGICAL)
        if kind in (*NAMED, _ERROR):
            return self._define(raw, kept, namespace, source, path)
        if isinstance(kind, str) and (inner := INNER.get(kind)):
            if inner not in raw:
                raise source.error(path, f'this {kind} has no "{inner}".')
            item = self._node(raw[inner], namespace, source, (*path, inner))
            return {"type": kind, inner: item} | kept
        node = self._node(kind, namespace, source, (*path, "type"))
        return (
            {"type": node} | kept if kept and isinstance(node, str) and node in PRIMITIVES else node
        )

    def _reference(self, name: str, namespace: str, source: Source, path: Path) -> str:
        if name in PRIMITIVES:
            return name
        for full_name in (_qualified(name, namespace), name):
            if full_name in self._declared:
                return full_name
        if name in (*NAMED, *INNER):
            raise source.error(
                path, f'"{name}" needs an object of its own: {{"type": "{name}", ...}}.'
            )
        raise source.error(
            path,
            f'the type "{name}" is not defined. If another file defines it, upload that too. '
            f"Avro's own types are {', '.join(PRIMITIVES)}.",
        )

    def _union(self, raw: list[Any], namespace: str, source: Source, path: Path) -> Node:
        branches: dict[str, Node] = {}
        for index, item in enumerate(raw):
            branch = self._node(item, namespace, source, (*path, index))
            if isinstance(branch, list):
                raise source.error((*path, index), "a union cannot hold another union.")
            if tag(branch) in branches:
                raise source.error((*path, index), f'this union has "{tag(branch)}" twice.')
            branches[tag(branch)] = branch
        if not branches:
            raise source.error(path, "this union has no branches.")
        return list(branches.values())

    def _define(
        self, raw: dict[str, Any], kept: dict[str, Any], namespace: str, source: Source, path: Path
    ) -> str:
        kind = "record" if raw["type"] == _ERROR else raw["type"]
        name = _full_name(raw, namespace)
        if name is None:
            raise source.error(path, f'this {kind} has no "name".')
        if name in PRIMITIVES or name in INNER:
            raise source.error((*path, "name"), f'"{name}" is one of Avro\'s own types.')
        node = {"type": kind, "name": name} | kept | _aliases(raw)
        if kind == "record":
            node["fields"] = self._fields(raw, name, source, path)
        elif kind == "enum":
            node["symbols"] = _symbols(raw, source, path)
            if raw.get("default") in node["symbols"]:
                node["default"] = raw["default"]
        else:
            node["size"] = raw.get("size")
            if type(node["size"]) is not int or not 0 <= node["size"] < 2**31:
                raise source.error((*path, "size"), f'{name} needs a "size" in bytes.')
        # Files made by a tool each carry their own copy of the types that they share.
        if self.named.setdefault(name, node) != node:
            raise source.error(path, f"{name} is defined twice, and differently.")
        return name

    def _fields(self, raw: dict[str, Any], owner: str, source: Source, path: Path) -> list[Node]:
        if not isinstance(raw.get("fields"), list):
            raise source.error((*path, "fields"), f'the record {owner} needs a list of "fields".')
        fields: dict[str, Node] = {}
        for index, field in enumerate(raw["fields"]):
            here = (*path, "fields", index)
            name = field.get("name") if isinstance(field, dict) else None
            if not name or not isinstance(name, str):
                raise source.error(here, f'a field of {owner} has no "name".')
            if name in fields:
                raise source.error(here, f'{owner} has two fields called "{name}".')
            if "type" not in field:
                raise source.error(here, f'the field "{name}" has no "type".')
            self.places.setdefault((owner, name), []).append((source, here, field))
            type_ = self._node(field["type"], owner.rpartition(".")[0], source, (*here, "type"))
            kept = _attributes(field, ("default",)) | _aliases(field)
            fields[name] = {"name": name, "type": type_} | kept
        return list(fields.values())


def _attributes(raw: dict[str, Any], wanted: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in raw.items() if key in wanted or key.startswith(PREFIX)}


def _aliases(raw: dict[str, Any]) -> dict[str, list[str]]:
    """Only those that every library's parser takes."""
    given = raw["aliases"] if isinstance(raw.get("aliases"), list) else []
    names = [name for name in given if isinstance(name, str) and _NAME.fullmatch(name)]
    return {"aliases": names} if names else {}


def _symbols(raw: dict[str, Any], source: Source, path: Path) -> list[str]:
    symbols = raw.get("symbols")
    if not isinstance(symbols, list) or not all(isinstance(symbol, str) for symbol in symbols):
        raise source.error((*path, "symbols"), 'an enum needs a list of names as its "symbols".')
    if len(set(symbols)) < len(symbols):
        raise source.error((*path, "symbols"), "this enum has the same symbol twice.")
    return symbols


def _tops(source: Source) -> Iterator[tuple[Any, Path, str]]:
    """A file's outermost types, each with its path and namespace. A protocol has several."""
    whole = source.json
    if isinstance(whole, dict) and "protocol" in whole and isinstance(whole.get("types"), list):
        namespace = (_full_name(whole | {"name": whole["protocol"]}, "") or "").rpartition(".")[0]
        for index, raw in enumerate(whole["types"]):
            yield raw, ("types", index), namespace
    else:
        yield whole, (), ""


def _names(raw: Any, namespace: str) -> Iterator[str]:
    """The names that unchecked JSON seems to define."""
    if isinstance(raw, list):
        for item in raw:
            yield from _names(item, namespace)
    elif isinstance(raw, dict):
        kind = raw.get("type")
        if kind in (*NAMED, _ERROR) and (name := _full_name(raw, namespace)):
            yield name
            fields = raw.get("fields") if kind in ("record", _ERROR) else None
            for field in fields if isinstance(fields, list) else []:
                if isinstance(field, dict):
                    yield from _names(field.get("type"), name.rpartition(".")[0])
        elif isinstance(kind, str) and kind in INNER:
            yield from _names(raw.get(INNER[kind]), namespace)
        else:
            yield from _names(kind, namespace)


def _full_name(raw: dict[str, Any], enclosing: str) -> str | None:
    name, namespace = raw.get("name"), raw.get("namespace")
    if not name or not isinstance(name, str):
        return None
    return _qualified(name, namespace if isinstance(namespace, str) else enclosing)


def _qualified(name: str, namespace: str) -> str:
    return name.removeprefix(".") if "." in name or not namespace else f"{namespace}.{name}"
