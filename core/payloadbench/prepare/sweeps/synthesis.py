"""Makes more items like a list's own: a real item's shape, with each value drawn afresh."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from random import Random

from payloadbench.model.documents import columns_of
from payloadbench.model.map_keys import keys_are_data
from payloadbench.model.numbers import Number
from payloadbench.model.paths import key_step
from payloadbench.model.types import Document
from payloadbench.prepare.sweeps import draws
from payloadbench.prepare.sweeps.texts import strings

Vary = Callable[[Document], Document]


def synthesiser(items: list[Document], kept: set[str]) -> Callable[[], Document]:
    """The same items always give the same series.

    Values at the `kept` steps, such as `.owner.tags[]`, stay as the real item has them.
    """
    random = Random(len(items))
    vary = _varier(items, "", kept, random)
    return lambda: vary(random.choice(items))


def _varier(column: list[Document], steps: str, kept: set[str], random: Random) -> Vary:
    if steps in kept:
        return lambda value: value
    of: dict[type, list[Document]] = defaultdict(list)
    for value in column:
        of[type(value)].append(value)
    for kind in (float, Number):
        of[kind] = list(filter(math.isfinite, of[kind]))
    scalars: dict[type, Callable[[list[Document], Random], Callable[[], Document]]] = {
        int: draws.integers,
        float: draws.floats,
        Number: draws.numbers,
        str: strings,
        bool: lambda values, random: lambda: random.choice(values),
        bytes: _bytes,
    }
    draw = {kind: make(of[kind], random) for kind, make in scalars.items() if of[kind]}
    item = _items(of[list], steps, kept, random) if any(of[list]) else None
    fields = _fields(of[dict], steps, kept, random) if any(of[dict]) else None

    def vary(value: Document) -> Document:
        if type(value) in draw:
            return draw[type(value)]()
        if item and type(value) is list:
            return item(value)
        return fields(value) if fields and type(value) is dict else value

    return vary


def _bytes(values: list[bytes], random: Random) -> Callable[[], bytes]:
    pool = b"".join(values[:1_000]) or b"\0"
    return draws.mixed(
        values, lambda: bytes(random.choices(pool, k=len(random.choice(values)))), random
    )


def _items(lists: list[list[Document]], steps: str, kept: set[str], random: Random) -> Vary:
    steps += "[]"
    width = len(lists[0])
    if len(lists) > 1 and width <= 16 and all(len(found) == width for found in lists):
        # Rows and coordinates: each position is a column of its own.
        columns = [
            _varier(list(column), steps, kept, random) for column in zip(*lists, strict=True)
        ]
        return lambda row: [vary(value) for vary, value in zip(columns, row, strict=True)]
    vary = _varier(list(chain.from_iterable(lists)), steps, kept, random)
    return lambda items: list(map(vary, items))


def _fields(objects: list[dict[str, Document]], steps: str, kept: set[str], random: Random) -> Vary:
    # The same numbers in every object are the names of fields, as in CBOR.
    is_record = len(objects) > 2 and len(set(map(tuple, objects))) == 1
    if keys_are_data(objects, "") and not is_record:
        key = strings(list(chain.from_iterable(objects)), random)
        values = [value for found in objects for value in found.values()]
        vary = _varier(values, f"{steps}.*", kept, random)
        return lambda entries: {key(): vary(value) for value in entries.values()}
    columns = columns_of(objects)
    fields = {
        key: _varier(found, steps + key_step(key), kept, random) for key, found in columns.items()
    }
    return lambda record: {key: fields[key](value) for key, value in record.items()}
