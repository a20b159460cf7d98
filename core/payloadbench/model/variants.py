"""Finds objects that have one of several shapes, where a key such as `type` tells which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from payloadbench.model.names import fold
from payloadbench.model.types import Document

Objects = list[dict[str, Document]]
_Keys = frozenset[str]

_MOST_SHAPES = 1_000
# With fewer absent fields an object than this, one record is about as small, and simpler.
_LEAST_SAVED = 8


def variants(objects: Objects, holders: Iterable[dict[str, Document]]) -> list[Objects]:
    """The objects by shape, or nothing. `holders` has each one's parent, if they are a field's."""
    keys, given = len(set(chain.from_iterable(objects))), sum(map(len, objects))
    if keys < _LEAST_SAVED or keys * len(objects) < 3 * given:
        return []
    signatures = [frozenset(map(fold, found)) for found in objects]
    best: list[_Keys] = []
    least = (keys - _LEAST_SAVED) * len(objects) + 1
    for tags in chain(_tags(list(holders)), _tags(objects)):
        groups: dict[Document, list[_Keys]] = defaultdict(list)
        for tag, signature in zip(tags, signatures, strict=True):
            groups[tag].append(signature)
        shapes = [(frozenset(chain.from_iterable(group)), group) for group in groups.values()]
        # An id tells every object apart. Only a tag that recurs is evidence.
        recurring = [(shape, group) for shape, group in shapes if len(group) > 1]
        slots = sum(len(shape) * len(group) for shape, group in shapes)
        distinct = list(dict.fromkeys(shape for shape, _ in shapes))
        if slots < least and len(distinct) <= _MOST_SHAPES and _agree(recurring, len(objects)):
            best, least = distinct, slots
    return _assigned(objects, signatures, best) if len(best) > 1 else []


def _tags(objects: Objects) -> Iterator[list[Document]]:
    for key in objects[0] if objects else ():
        if all(type(found.get(key)) in (str, int) for found in objects):
            yield [found[key] for found in objects]


def _agree(recurring: list[tuple[_Keys, list[_Keys]]], count: int) -> bool:
    """Whether objects with one tag mostly have the same keys. Two with none in common fill half."""
    slots = sum(len(shape) * len(group) for shape, group in recurring)
    filled = sum(len(signature) for _, group in recurring for signature in group)
    return sum(len(group) for _, group in recurring) * 3 >= count and filled >= 0.6 * slots


def _assigned(objects: Objects, signatures: list[_Keys], shapes: list[_Keys]) -> list[Objects]:
    """Binding gives an object the narrowest branch that has its keys, so inference must too."""
    while True:
        shapes.sort(key=len)
        having = defaultdict(list)
        for shape in shapes:
            for key in shape:
                having[key].append(shape)
        homes = {}
        for signature in dict.fromkeys(signatures):
            candidates = min((having[key] for key in signature), key=len, default=shapes)
            homes[signature] = next(shape for shape in candidates if signature <= shape)
        used: dict[_Keys, set[str]] = defaultdict(set)
        for signature, shape in homes.items():
            used[shape] |= signature
        narrowed = list(dict.fromkeys(frozenset(used[shape]) for shape in shapes if shape in used))
        if narrowed == shapes:
            break
        shapes = narrowed
    groups: dict[_Keys, Objects] = {shape: [] for shape in shapes}
    for found, signature in zip(objects, signatures, strict=True):
        groups[homes[signature]].append(found)
    return list(groups.values()) if len(groups) > 1 else []
