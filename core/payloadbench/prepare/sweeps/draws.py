"""Draws values like a sample's. How often they are new follows how often the sample's were."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from random import Random
from typing import Any, TypeVar

from payloadbench.formats.items import FLOATS
from payloadbench.model.floats import are_float32, shortest_float32, to_float32
from payloadbench.model.numbers import Number, narrow_float, read_number

Item = TypeVar("Item")

_TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d:\d\d)(\.\d+)?)?(.{0,7})")
# A number's last digits, without its first one.
_TAIL = re.compile(r"(?<=[\d.])\d++(?![.\d])")
_SAMPLE = 2_000


def novelty(values: Sequence[Any]) -> float:
    """The chance that the next value has not been seen, by Good and Turing's estimate."""
    return sum(count == 1 for count in Counter(values).values()) / len(values)


def mixed(values: Sequence[Item], new: Callable[[], Item], random: Random) -> Callable[[], Item]:
    counts = Counter(values)
    repeated = [value for value in values if counts[value] > 1]
    chance = novelty(values)
    return lambda: new() if random.random() < chance else random.choice(repeated)


def _series(values: list[int], random: Random) -> Callable[[], int] | None:
    """Carries on ids and times that only go one way."""
    steps = [after - before for before, after in pairwise(values)]
    if len(steps) < 2 or not any(steps) or min(steps) < 0 < max(steps):
        return None
    step: Callable[[], float] = mixed(list(map(float, steps)), _between(steps, random), random)
    last = values[-1]

    def following() -> int:
        nonlocal last
        last += round(step())
        return last

    return following


def _between(values: Sequence[float], random: Random) -> Callable[[], float]:
    ordered = sorted(values)
    gaps = list(pairwise(ordered)) or [(ordered[0] * 0.5, ordered[0])]
    return lambda: random.uniform(*random.choice(gaps))


def integers(values: list[int], random: Random) -> Callable[[], int]:
    if series := _series(values, random):
        return series
    # Times to the second, held in milliseconds, keep their zeros.
    unit = max(10**n for n in range(10) if n == 0 or all(value % 10**n == 0 for value in values))
    ordered = sorted(value // unit for value in values)
    gaps = list(pairwise(ordered)) or [(ordered[0], ordered[0])]
    return mixed(values, lambda: random.randint(*random.choice(gaps)) * unit, random)


def floats(values: list[float], random: Random) -> Callable[[], float]:
    between, sample = _between(values, random), values[:_SAMPLE]
    if all(abs(v) < 3e38 and to_float32(v) == v for v in sample) and novelty(sample) > 0.5:
        return mixed(values, lambda: to_float32(between()), random)
    if len(sample) > 30 and novelty(sample) > 0.5 and are_float32(sample):
        return mixed(values, lambda: shortest_float32(to_float32(between())), random)
    places = [len(text.partition(".")[2]) if "e" not in text else 330 for text in map(repr, sample)]
    return mixed(values, lambda: round(between(), random.choice(places)), random)


def numbers(values: list[Number], random: Random) -> Callable[[], float]:
    """Each is as wide as a real one: a float of its size, or as many digits."""
    narrow = [float(repr(value)) for value in values if value.size in (2, 4)]
    between = floats(narrow, random) if narrow else float

    def new() -> float:
        like = random.choice(values)
        if like.size in (2, 4):
            with suppress(OverflowError):
                packing = FLOATS[like.size]
                return narrow_float(packing.unpack(packing.pack(between()))[0], like.size)
        elif found := _TAIL.search(like.text):
            tail = "".join(random.choices("0123456789", k=len(found[0])))
            with suppress(OverflowError):
                return read_number(like.text[: found.start()] + tail + like.text[found.end() :])
        return like

    return mixed(values, new, random)


def times(values: list[str], random: Random) -> Callable[[], str] | None:
    """For dates and timestamps, which must stay valid."""
    found = [match for value in values if (match := _TIME.fullmatch(value))]
    if len(found) < len(values):
        return None
    try:
        moments = [datetime.fromisoformat(f"{m[1]}T{m[3] or '00:00:00'}") for m in found]
    except ValueError:
        return None
    first, last = min(moments), datetime.max - timedelta(days=1)
    offset = integers([(moment - first) // timedelta(seconds=1) for moment in moments], random)
    fractions: dict[int, list[str]] = defaultdict(list)
    for match in found:
        fractions[len(match[4] or "")].append(match[4] or "")
    varies = {length: len(set(seen)) > 1 or len(seen) == 1 for length, seen in fractions.items()}

    def draw() -> str:
        _, separator, _, fraction, zone = random.choice(found).groups(default="")
        seconds = min(
            max(offset(), (datetime.min - first).days * 86_400 + 86_400),
            (last - first).days * 86_400,
        )
        text = (first + timedelta(seconds=seconds)).isoformat(separator or "T")
        if fraction and varies[len(fraction)]:
            fraction = "." + "".join(random.choices("0123456789", k=len(fraction) - 1))
        return (text + fraction if separator else text[:10]) + zone

    return draw
