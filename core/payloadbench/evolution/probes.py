"""Values to try a field with: an ordinary one first, then the edges, every member and branch.

A table inside a value is left empty, because its own fields are tried on their own.
"""

from functools import cache
from itertools import cycle, islice

from payloadbench.evolution.versions.base import Version
from payloadbench.model.floats import to_float32
from payloadbench.model.types import (
    INTEGER_RANGES,
    Enum,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Scalar,
    Type,
    Value,
)

_SCALARS: dict[str, list[Value]] = {
    "null": [None],
    "bool": [True, False],
    "float32": [1.5, -2.25, to_float32(0.1), to_float32(3e38), 0.0],
    "float64": [1.5, -2.25, 0.1, 1e300, 0.0],
    "string": ["text", "naïve €", ""],
    "bytes": [b"data", b"\xff\xfe\x00\x80", b""],
}
# Avro's `fixed` may claim gigabytes.
_LARGEST_FIXED = 1 << 20


class Probes:
    def __init__(self, version: Version) -> None:
        self._version = version
        self.of = cache(self._make)

    def _make(self, type_: Type) -> list[Value]:
        match type_:
            case Scalar():
                return _scalars(type_)
            case Nullable(inner):
                return [*self.of(inner), None]
            case ListOf(item, length):
                items = self.of(item)
                if length:
                    return [list(islice(cycle(items), i, i + length)) for i in range(len(items))]
                two = list(islice(cycle(items), 2))
                return [two, *([each] for each in items[2:])] if items else []
            case MapOf(key, value):
                keys, values = self.of(key), self.of(value)
                return [{k: v} for k in keys[:1] for v in values] + [
                    {k: v} for k in keys[1:] for v in values[:1]
                ]
        definition = self._version.model.definitions[type_.name]
        if isinstance(definition, Enum):
            return list(dict.fromkeys(member.number for member in definition.members))
        if self._version.is_table(definition):
            return [{}]
        options = {field.name: self.of(field.type) for field in definition.fields}
        if is_union(definition):
            return [{name: value} for name, values in options.items() for value in values]
        # Each field starts at another value, so that two which trade places are told apart.
        turns = max(map(len, options.values())) if all(options.values()) else 0
        return [
            {name: v[(turn + at) % len(v)] for at, (name, v) in enumerate(options.items())}
            for turn in range(turns)
        ]

    def hollowed(self, type_: Type, value: Value, tables: list[tuple[Record, Value]]) -> Value:
        """A sample's value as a probe. The tables that it held are added to `tables`."""
        match type_:
            case _ if value is None:
                return None
            case Nullable(inner):
                return self.hollowed(inner, value, tables)
            case ListOf(item):
                return [self.hollowed(item, each, tables) for each in value]
            case MapOf(_, item):
                return {key: self.hollowed(item, each, tables) for key, each in value.items()}
        record = self._version.model.record(type_)
        if record is None:
            return value
        hollow = {
            field.name: self.hollowed(field.type, value[field.name], tables)
            for field in record.fields
            if field.name in value
        }
        if not self._version.is_table(record):
            return hollow
        tables.append((record, hollow))
        return {}


def is_union(record: Record) -> bool:
    return record.layout in ("union", "choice")


def _scalars(scalar: Scalar) -> list[Value]:
    if scalar.kind in INTEGER_RANGES:
        low, high = INTEGER_RANGES[scalar.kind]
        usual = min(500, high - 27)
        return [usual, *[-usual] * (low < 0), high, *[low] * (low < 0), 1, 0]
    if scalar.size is None:
        return _SCALARS[scalar.kind]
    size = scalar.size
    return [bytes(islice(cycle(b"data"), size))] if size <= _LARGEST_FIXED else []
