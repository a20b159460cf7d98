"""Prepares a schema for fastavro, with the conversions between its data and our values.

fastavro picks a union's branch by trying each, and turns logical types into Python objects. So it
is given a plainer schema with the same bytes: no logical types, and each branch of a real union
inside a record of one field, which costs nothing on the wire and names the branch both ways.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import fastavro

from payloadbench.errors import UnsupportedError
from payloadbench.formats.avro.nodes import INNER, Node, named_types, tag
from payloadbench.model.types import (
    INTEGER_RANGES,
    Enum,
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

Convert = Callable[[Any], Any]
_NULL = ("null", None)
_FREE = "payloadbench-free"


def _report_free_value(datum: Any, wire: Node, _: Node) -> Any:
    wire[_FREE]()
    return datum


for _kind in ("null", "record", "fixed"):
    fastavro.read.LOGICAL_READERS[f"{_kind}-{_FREE}"] = _report_free_value


@dataclass
class Plan:
    """One type's schema for fastavro, and the conversions to and from it. None: no change."""

    wire: Node
    write: Convert | None = None
    read: Convert | None = None


class Planner:
    """Walks an Avro schema and its Model side by side.

    `on_free_value` is called on reading a value that takes no bytes. Ten bytes can announce an
    array of a billion billion of those.
    """

    def __init__(self, root: Node, model: Model, on_free_value: Callable[[], None] | None) -> None:
        self._model = model
        self._is_untrusted = on_free_value is not None
        self._free = {"logicalType": _FREE, _FREE: on_free_value} if on_free_value else {}
        self._named = {node["name"]: node for node in named_types(root)}
        self._planned: dict[str, Plan] = {}
        self._names_used = 0
        self._unfinished: set[str] = set()
        self.is_recursive = False

    def plan(self, node: Node, type_: Type) -> Plan:
        if isinstance(node, list):
            return self._union(node, type_.inner if isinstance(type_, Nullable) else type_)
        if tag(node) in self._planned:
            self.is_recursive |= tag(node) in self._unfinished
            return self._planned[tag(node)]
        node = self._named.get(tag(node), node)
        match type_:
            case ListOf(inner) | MapOf(_, inner):
                return self._collection(node, inner)
            case Ref(name):
                definition = self._model.definitions[name]
                if isinstance(definition, Enum):
                    return self._enum(node, definition)
                return self._record(node, definition)
            case Scalar(size=int(size)):
                free = {} if size else self._free
                return self._define(node, {"type": "fixed", "size": size} | free)
            case Scalar("null"):
                return Plan({"type": "null"} | self._free)
            case Scalar(kind) if self._is_untrusted and kind in INTEGER_RANGES:
                return Plan(tag(node), read=_within(tag(node), *INTEGER_RANGES[kind]))
        return Plan(tag(node))

    def _fresh_name(self) -> str:
        self._names_used += 1
        return f"T{self._names_used}"

    def _define(
        self, node: Node, wire: Node, write: Convert | None = None, read: Convert | None = None
    ) -> Plan:
        name = self._fresh_name()
        self._planned[node["name"]] = Plan(name, write, read)
        return Plan(wire | {"name": name}, write, read)

    def _collection(self, node: Node, inner: Type) -> Plan:
        kind = node["type"]
        item = self.plan(node[INNER[kind]], inner)
        each = _each_item if kind == "array" else _each_value
        return Plan(
            {"type": kind, INNER[kind]: item.wire},
            item.write and each(item.write),
            item.read and each(item.read),
        )

    def _enum(self, node: Node, enum: Enum) -> Plan:
        numbers = {f"S{index}": member.number for index, member in enumerate(enum.members)}
        symbols = {number: symbol for symbol, number in reversed(numbers.items())}

        def write(number: int) -> str:
            if number not in symbols:
                raise UnsupportedError(
                    f"An Avro enum holds only its symbols, and {enum.name} has none for {number}."
                )
            return symbols[number]

        wire = {"type": "enum", "symbols": list(numbers)}
        return self._define(node, wire, write, numbers.__getitem__)

    def _record(self, node: Node, record: Record) -> Plan:
        blank: dict[str, Value] = {}
        writers: list[tuple[str, Convert]] = []
        readers: list[tuple[str, Convert]] = []
        optional = [field.name for field in record.fields if field.presence == "optional"]

        def write(value: Value) -> Any:
            datum = blank | value
            for name, convert in writers:
                datum[name] = convert(datum[name])
            return datum

        def read(datum: Any) -> Value:
            for name, convert in readers:
                datum[name] = convert(datum[name])
            for name in optional:
                if datum[name] is None:
                    del datum[name]
            return datum

        # Defined before its fields are planned, since they may lead back to it.
        fields: list[Node] = []
        free = {} if record.fields else self._free
        plan = self._define(node, {"type": "record", "fields": fields} | free, write, read)
        self._unfinished.add(node["name"])
        for declared, field in zip(node["fields"], record.fields, strict=True):
            inner = self.plan(declared["type"], field.type)
            fields.append({"name": field.name, "type": inner.wire})
            blank[field.name] = None if field.presence == "optional" else self._model.default(field)
            if inner.write:
                writers.append((field.name, inner.write))
            if inner.read:
                readers.append((field.name, inner.read))
        self._unfinished.remove(node["name"])
        return plan

    def _union(self, branches: list[Node], type_: Type) -> Plan:
        record = self._model.record(type_)
        if record and record.name not in self._named:
            return self._choice(branches, record)
        present = next((branch for branch in branches if tag(branch) != "null"), None)
        if present is None:
            return Plan(["null"])
        inner = self.plan(present, type_)
        name, write, read = tag(inner.wire), inner.write, inner.read
        return Plan(
            [inner.wire if branch is present else "null" for branch in branches],
            lambda value: _NULL if value is None else (name, write(value) if write else value),
            read and (lambda datum: None if datum is None else read(datum)),
        )

    def _choice(self, branches: list[Node], record: Record) -> Plan:
        fields = iter(field for field in record.fields if field.type != Scalar("null"))
        null_key = next((f.name for f in record.fields if f.type == Scalar("null")), None)
        wire: list[Node] = []
        plans: dict[str, tuple[str, Plan]] = {}
        for branch in branches:
            if tag(branch) == "null":
                wire.append("null")
                continue
            field = next(fields)
            name, inner = plans[field.name] = self._fresh_name(), self.plan(branch, field.type)
            wrapped = [{"name": field.name, "type": inner.wire}]
            wire.append({"type": "record", "name": name, "fields": wrapped})

        def write(value: Value) -> Any:
            if not value or null_key in value:
                if "null" not in wire:
                    raise UnsupportedError(f"The Avro union {record.name} needs a branch.")
                return _NULL
            ((key, item),) = value.items()
            name, inner = plans[key]
            return name, {key: inner.write(item)} if inner.write else value

        def read(datum: Any) -> Value:
            if datum is None:
                return None if null_key is None else {null_key: None}
            ((key, item),) = datum.items()
            convert = plans[key][1].read
            return {key: convert(item)} if convert else datum

        return Plan(wire, write, read)


def _within(name: str, low: int, high: int) -> Convert:
    """fastavro reads a number of any length for either type."""

    def read(number: int) -> int:
        if not low <= number <= high:
            raise ValueError(f"a number is too large for Avro's {name}")
        return number

    return read


def _each_item(convert: Convert) -> Convert:
    return lambda items: list(map(convert, items))


def _each_value(convert: Convert) -> Convert:
    return lambda entries: {key: convert(value) for key, value in entries.items()}
