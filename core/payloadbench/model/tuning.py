"""Fits a Model to the values that occur, before schemas in other languages are derived from it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from payloadbench.model.arrays import LONG_ARRAY, is_number
from payloadbench.model.types import (
    Definition,
    Enum,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Ref,
    Scalar,
    Type,
    Value,
)


def tune(model: Model, values: Sequence[Value], blobs: bool = False) -> Model:
    """Uses zigzag where negatives occur, and closes enums whose every number has a name.

    With `blobs`, long arrays of numbers are marked to travel as bytes.
    """
    instances = _instances(model, values)
    definitions: dict[str, Definition] = dict(model.definitions)
    for name, definition in model.reachable().items():
        found = instances[name]
        if isinstance(definition, Enum):
            named = {member.number for member in definition.members}
            definitions[name] = replace(definition, open=not named.issuperset(found))
        else:
            fields = (
                replace(f, type=_tuned(f.type, [v[f.name] for v in found if f.name in v], blobs))
                for f in definition.fields
            )
            definitions[name] = replace(definition, fields=tuple(fields))
    return Model(_tuned(model.root, list(values), blobs), definitions)


def _inner(type_: ListOf | MapOf | Nullable, column: list[Value]) -> tuple[Type, list[Value]]:
    if isinstance(type_, ListOf):
        return type_.item, list(chain.from_iterable(column))
    if isinstance(type_, MapOf):
        return type_.value, [item for entries in column for item in entries.values()]
    return type_.inner, [value for value in column if value is not None]


def _instances(model: Model, values: Sequence[Value]) -> dict[str, list[Value]]:
    """Every value of each record and enum."""
    instances: dict[str, list[Value]] = defaultdict(list)
    pending = [(model.root, list(values))]
    while pending:
        type_, column = pending.pop()
        if isinstance(type_, Scalar) or not column:
            continue
        if not isinstance(type_, Ref):
            pending.append(_inner(type_, column))
            continue
        instances[type_.name] += column
        if record := model.record(type_):
            pending += [
                (field.type, [value[field.name] for value in column if field.name in value])
                for field in record.fields
                if not isinstance(field.type, Scalar)
            ]
    return instances


def _tuned(type_: Type, column: list[Value], blobs: bool) -> Type:
    match type_:
        case Scalar(kind, "plain") if kind.startswith("int") and min(column, default=0) < 0:
            return replace(type_, encoding="zigzag")
        case ListOf(item):
            if blobs and is_number(item) and max(map(len, column), default=0) >= LONG_ARRAY:
                return ListOf(item, blob=True)
            return replace(type_, item=_tuned(*_inner(type_, column), blobs))
        case MapOf():
            return replace(type_, value=_tuned(*_inner(type_, column), blobs))
        case Nullable():
            return Nullable(_tuned(*_inner(type_, column), blobs))
    return type_
