"""Every value that each field of a schema holds."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from payloadbench.model.paths import key_step, path_of
from payloadbench.model.types import Field, ListOf, MapOf, Model, Nullable, Record, Type, Value


@dataclass(eq=False)
class Column:
    record: Record
    field: Field
    # Every place of the field, written as in the breakdown. Records of one type share it.
    paths: list[str]
    # The values of `record`, by the payload or sweep point that they are in.
    owners: list[list[Value]]

    @cached_property
    def values(self) -> list[Value]:
        name = self.field.name
        return [each[name] for owners in self.owners for each in owners if name in each]

    @cached_property
    def leaves(self) -> list[Value]:
        """The values inside any lists and maps."""
        return leaves(self.field.type, self.values)

    @property
    def depth(self) -> int:
        """How many lists and maps lie around its leaves."""
        type_, depth = self.field.type, 0
        while isinstance(type_, ListOf | MapOf):
            type_, depth = type_.item if isinstance(type_, ListOf) else type_.value, depth + 1
        return depth

    @property
    def is_always_set(self) -> bool:
        return len(self.values) == sum(map(len, self.owners))


def leaves(type_: Type, values: list[Value]) -> list[Value]:
    match type_:
        case ListOf(item):
            return leaves(item, [each for items in values for each in items])
        case MapOf(_, item):
            return leaves(item, [each for entries in values for each in entries.values()])
        case Nullable(inner):
            return leaves(inner, [value for value in values if value is not None])
    return values


def columns_of(
    model: Model, groups: Sequence[list[Value]], keys: Mapping[tuple[str, str], str]
) -> dict[tuple[str, str], Column]:
    """By record and field. `keys` are the payload's own, by the same."""
    columns: dict[tuple[str, str], Column] = {}
    pending: deque[tuple[Type, list[list[Value]], str, dict[str, str]]]
    pending = deque([(model.root, list(groups), "", {})])
    while pending:
        type_, found, steps, above = pending.popleft()
        found = [leaves(type_, values) for values in found]
        steps, record = _inside(model, type_, steps)
        if record is None or record.logical or not any(found):
            continue
        # A recursive record's fields go by their outermost path.
        steps = above.get(record.name, steps)
        for field in record.fields:
            place = (record.name, field.name)
            here = steps + _step(record, field, keys.get(place, field.key))
            column = columns.setdefault(place, Column(record, field, [], [[] for _ in found]))
            for owners, more in zip(column.owners, found, strict=True):
                owners += more
            whole, inner = _inside(model, field.type, here)
            if path_of(whole) not in column.paths:
                column.paths.append(path_of(whole))
            if inner:
                held = [[v[field.name] for v in values if field.name in v] for values in found]
                pending.append((field.type, held, here, above | {record.name: steps}))
    return columns


def _step(record: Record, field: Field, key: str) -> str:
    if record.layout == "entry":
        return "" if field.name == "value" else ".(key)"
    return key_step(key) if record.layout in ("table", "struct", "union") else ""


def _inside(model: Model, type_: Type, steps: str) -> tuple[str, Record | None]:
    match type_:
        case ListOf(item):
            is_map = (record := model.record(item)) and record.layout == "entry"
            return _inside(model, item, steps + (".*" if is_map else "[]"))
        case MapOf(_, item):
            return _inside(model, item, f"{steps}.*")
        case Nullable(inner):
            return _inside(model, inner, steps)
    return steps, model.record(type_)
