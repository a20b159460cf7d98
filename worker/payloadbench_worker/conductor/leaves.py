"""Checks that `read` visited the values that it should, and a map's keys."""

import base64
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain
from math import isnan
from typing import TypeAlias

from payloadbench.formats.schemaless import branch_of
from payloadbench.model.documents import columns_of
from payloadbench.model.types import (
    EVERYTHING,
    Enum,
    Field,
    MapOf,
    Model,
    Nullable,
    Picks,
    Record,
    Type,
    Value,
    picks_under,
)
from payloadbench_worker.conductor.runner_pb2 import Evidence

Leaves: TypeAlias = Counter[Hashable]
# NaN equals nothing, so it cannot be counted as itself.
NAN = ("NaN",)


def to_be_read(model: Model, values: list[Value], is_document: bool) -> list[Value]:
    """All that lies under the Model's picks, and the keys of the maps on the way or within.

    It shares nothing with the generators' plan, which it is there to check.
    """
    found: list[Value] = []
    has_maps = model.leading_to(lambda type_: isinstance(type_, MapOf))
    # The picks are None within what has been taken whole.
    pending: list[tuple[Type, Picks | None, list[Value]]] = [(model.root, model.picks, values)]
    while pending:
        type_, picks, column = pending.pop()
        if picks == EVERYTHING:
            found += column
            picks = None
        column = [value for value in column if isinstance(value, dict | list)]
        if not column or (picks is None and type_ not in has_maps):
            continue
        if record := model.record(type_):
            for field, inner in _fields(record, column, is_document):
                if (under := picks and picks_under(picks, field)) != ():
                    pending.append((field.type, under, inner))
            continue
        if isinstance(type_, MapOf):
            found += chain.from_iterable(column)
            column = [each.values() for each in column]
        items = column if isinstance(type_, Nullable) else list(chain.from_iterable(column))
        pending += [(inner, picks, items) for inner in model.parts(type_)]
    return found


def _fields(
    record: Record, column: list[Value], is_document: bool
) -> Iterator[tuple[Field, list[Value]]]:
    if is_document and record.layout == "choice":
        for kind in set(map(type, column)):
            alike = [value for value in column if type(value) is kind]
            yield branch_of(record, alike[0]), alike
    else:
        columns = columns_of(column)
        yield from ((f, columns[f.key if is_document else f.name]) for f in record.fields)


def leaves_of(values: list[Value]) -> Leaves:
    found = []
    pending = [values]
    while pending:
        for item in pending.pop():
            if isinstance(item, dict):
                pending.append(list(item.values()))
            elif isinstance(item, list):
                pending.append(item)
            elif item is not None:
                found.append(item)
    return _folded(Counter(found))


def leaves_visited(evidence: Evidence) -> Leaves:
    parts = (evidence.doubles, evidence.integers, evidence.strings, evidence.blobs)
    return _folded(Counter(chain.from_iterable(parts)))


def unmatched(expected: Leaves, visited: Leaves, model: Model) -> tuple[Leaves, Leaves]:
    """The values that were not visited, and what was visited besides."""
    if expected.items() == visited.items():
        return Counter(), Counter()
    missing, extra = expected - visited, visited - expected
    names: dict[int, set[str]] = {}
    for definition in model.definitions.values():
        for member in definition.members if isinstance(definition, Enum) else ():
            names.setdefault(member.number, set()).add(member.name)
    for leaf in missing:
        for spelling in _spellings(leaf, names):
            if matched := min(missing[leaf], extra[spelling]):
                missing[leaf] -= matched
                extra[spelling] -= matched
    return +missing, +extra


def schema_words(model: Model) -> set[Hashable]:
    """What a reader may visit that is not the data's: defaults, and the names of things."""
    words: set[Hashable] = {0, "", b""}
    for definition in model.definitions.values():
        if isinstance(definition, Enum):
            words.update(word for each in definition.members for word in (each.name, each.number))
        else:
            words.update(leaves_of([[field.key, field.default] for field in definition.fields]))
    return words


def _spellings(leaf: Hashable, enum_names: dict[int, set[str]]) -> Iterator[Hashable]:
    """Other forms in which a library may hand over the same value."""
    if isinstance(leaf, bytes):
        yield base64.b64encode(leaf).decode()
    # Counting makes one key of 1, 1.0 and True.
    if isinstance(leaf, int) or (isinstance(leaf, float) and leaf.is_integer()):
        yield str(int(leaf))
        # A map's key, where all keys are text.
        yield from {0: ["false"], 1: ["true"]}.get(int(leaf), ())
        yield from enum_names.get(int(leaf), ())


def _folded(leaves: Leaves) -> Leaves:
    for leaf in [leaf for leaf in leaves if isinstance(leaf, float) and isnan(leaf)]:
        leaves[NAN] += leaves.pop(leaf)
    return leaves
