"""Walks over documents that need no Model."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from payloadbench.model.numbers import Number, has_more_digits
from payloadbench.model.types import Document

WIDEST_INTEGERS = range(-(2**63), 2**64)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SLICE = 256


@dataclass
class Survey:
    """How large some documents are, and what they hold that some format cannot."""

    values: int = 0
    depth: int = 0
    longest_list: int = 0
    has_bytes: bool = False
    has_non_finite: bool = False
    has_wide_integers: bool = False
    has_numbers: bool = False
    has_long_numbers: bool = False
    has_control_characters: bool = False


def levels(documents: Sequence[Document]) -> Iterator[list[Document]]:
    """All the values at each depth, from the roots down."""
    level = list(documents)
    while level:
        yield level
        level = list(
            chain.from_iterable(
                value.values() if type(value) is dict else value
                for value in level
                if type(value) is dict or type(value) is list
            )
        )


def slices(count: int) -> Iterator[slice]:
    """Messages are worked on a few at a time, so that what is made of them stays in the cache."""
    return (slice(start, start + _SLICE) for start in range(0, count, _SLICE))


def columns_of(objects: Iterable[dict[str, Document]]) -> dict[str, list[Document]]:
    """Each key's values, with the keys in the order in which they first occur."""
    columns: dict[str, list[Document]] = defaultdict(list)
    for found in objects:
        for key, value in found.items():
            columns[key].append(value)
    return columns


def survey(
    documents: Sequence[Document], check: Callable[[int, int], None] | None = None
) -> Survey:
    """`check` gets the values and the depth so far, before the time is spent on looking at them."""
    found = Survey()
    for level in levels(documents):
        kinds = set(map(type, level))
        found.values += len(level)
        found.depth += dict in kinds or list in kinds
        if check:
            check(found.values, found.depth)
        of: dict[type, list[Document]] = {k: [v for v in level if type(v) is k] for k in kinds}
        found.longest_list = max(found.longest_list, max(map(len, of.get(list, ())), default=0))
        found.has_bytes |= bytes in kinds
        floats = chain(of.get(float, ()), of.get(Number, ()))
        found.has_non_finite |= not all(map(math.isfinite, floats))
        found.has_numbers |= Number in kinds
        found.has_long_numbers |= any(map(has_more_digits, of.get(Number, ())))
        if int in kinds:
            ends = (min(of[int]), max(of[int]))
            found.has_wide_integers |= any(end not in WIDEST_INTEGERS for end in ends)
        texts = chain(of.get(str, ()), set(chain.from_iterable(of.get(dict, ()))))
        found.has_control_characters |= bool(NOT_IN_XML.search("".join(texts)))
    return found


def rewrite(document: Document, leaf: Callable[[Document], Document]) -> Document:
    """A copy with `leaf` applied to every key and scalar."""
    if type(document) is dict:
        return {leaf(key): rewrite(value, leaf) for key, value in document.items()}
    if type(document) is list:
        return [rewrite(item, leaf) for item in document]
    return leaf(document)


def narrow_integer(leaf: Document) -> Document:
    """An integer too wide for 64 bits as the nearest double; anything else as it is."""
    if type(leaf) is not int or leaf in WIDEST_INTEGERS:
        return leaf
    # By way of text, because float() refuses an integer beyond the largest double.
    return float(str(leaf))


def narrow_number(leaf: Document) -> Document:
    """As `narrow_integer`, and a `Number` as its double."""
    return float(leaf) if type(leaf) is Number else narrow_integer(leaf)
