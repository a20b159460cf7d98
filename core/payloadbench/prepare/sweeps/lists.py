"""Finds the list that a sweep scales, and swaps it for another."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from payloadbench.formats.json import dump
from payloadbench.model.paths import ROOT, key_step, path_of
from payloadbench.model.types import Document

# Keys, and 0 for the only item of a list.
Location: TypeAlias = tuple[str | int, ...]

_MESSAGES_SEARCHED = 100


def lists_in(documents: list[Document]) -> dict[Location, list[Document]]:
    """The longest list at each place that has one with items."""
    found: dict[Location, list[Document]] = {}
    for document in documents[:_MESSAGES_SEARCHED]:
        for location, items in _lists(document, ()):
            found[location] = max(found.get(location, []), items, key=len)
    return found


def _lists(value: Document, location: Location) -> Iterator[tuple[Location, list[Document]]]:
    if type(value) is dict:
        for key, inner in value.items():
            if type(inner) in (dict, list):
                yield from _lists(inner, (*location, key))
    elif type(value) is list and value:
        yield location, value
        if len(value) == 1:
            yield from _lists(value[0], (*location, 0))


def largest(lists: dict[Location, list[Document]]) -> Location | None:
    """A list of one that mostly holds another list is only its envelope."""
    sizes = {location: len(dump(items)) for location, items in lists.items()}
    best = max(sizes, key=sizes.__getitem__, default=None)
    if best is None or len(lists[best]) > 1:
        return best
    inside = {at: items for at, items in lists.items() if at[: len(best) + 1] == (*best, 0)}
    inner = largest(inside)
    is_envelope = inner is not None and len(lists[inner]) > 1 and sizes[inner] * 2 > sizes[best]
    return inner if is_envelope else best


def steps_of(location: Location) -> str:
    return "".join(key_step(step) if isinstance(step, str) else "[0]" for step in location)


def named(lists: dict[Location, list[Document]], path: str) -> Location | None:
    """Takes `a.b`, `a.b[]`, `$.a.b` and `/a/b`."""

    def plain(text: str) -> str:
        return re.sub(r"\[[0*]?\]", "", text).replace("/", ".").strip("$. ").replace(ROOT, "")

    exact = [at for at in lists if path_of(steps_of(at)) == path]
    return next(iter(exact or [at for at in lists if plain(steps_of(at)) == plain(path)]), None)


def items_at(document: Document, location: Location) -> list[Document] | None:
    for step in location:
        has = step in document if type(document) is dict else type(document) is list and step == 0
        if not has or not document:
            return None
        document = document[step]
    return document if type(document) is list else None


def with_items(document: Document, location: Location, items: list[Document]) -> Document:
    if not location:
        return items
    copy = document.copy()
    copy[location[0]] = with_items(document[location[0]], location[1:], items)
    return copy
