"""Checks that `read` visited every value of a case."""

import base64
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain
from math import isnan
from typing import TypeAlias

from payloadbench.model.types import Enum, Model, Value
from payloadbench_worker.conductor.runner_pb2 import Evidence

Leaves: TypeAlias = Counter[Hashable]
# NaN equals nothing, so it cannot be counted as itself.
NAN = ("NaN",)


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


def _spellings(leaf: Hashable, enum_names: dict[int, set[str]]) -> Iterator[Hashable]:
    """Other forms in which a library may hand over the same value."""
    if isinstance(leaf, bytes):
        yield base64.b64encode(leaf).decode()
    # Counting makes one key of 1, 1.0 and True.
    if isinstance(leaf, int) or (isinstance(leaf, float) and leaf.is_integer()):
        yield str(int(leaf))
        yield from enum_names.get(int(leaf), ())


def _folded(leaves: Leaves) -> Leaves:
    for leaf in [leaf for leaf in leaves if isinstance(leaf, float) and isnan(leaf)]:
        leaves[NAN] += leaves.pop(leaf)
    return leaves
