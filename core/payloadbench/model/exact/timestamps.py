"""ISO 8601 times as ticks since 1970.

A style is a pattern such as `YYYY-MM-DDThh:mm:ss.fffZ`. `.FFF` drops trailing zeros, as Go does,
and `[.fff]` is left out on a whole second, as Python does. The zone is the same for every value.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from payloadbench.model.exact.base import ExactType, spread

_ZONE = r"(?P<zone>Z|[-+]\d\d:?\d\d|)"
_TEXT = re.compile(
    rf"(?P<day>\d{{4}}-\d\d-\d\d)(?P<gap>[T ])(?P<clock>\d\d:\d\d:\d\d)"
    rf"(?:\.(?P<fraction>\d{{1,9}}))?{_ZONE}",
    re.ASCII,
)
_STYLE = re.compile(
    rf"YYYY-MM-DD(?P<gap>[T ])hh:mm:ss(?P<fraction>\.f{{1,9}}|\.F{{1,9}}|\[\.f{{1,9}}\]|){_ZONE}",
    re.ASCII,
)
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)
_UNITS = ("seconds", "millis", "micros", "nanos")


class Layout(NamedTuple):
    gap: str
    fraction: str
    zone: str
    digits: int
    unit: str
    # The digits of a second that the unit has.
    scale: int


@cache
def layout(style: str) -> Layout:
    found = _STYLE.fullmatch(style)
    assert found
    digits = found["fraction"].lower().count("f")
    thousands = -(-digits // 3)
    gap, fraction, zone = found.groups()
    return Layout(gap, fraction, zone, digits, _UNITS[thousands], 3 * thousands)


@cache
def _offset(zone: str) -> int:
    seconds = int(zone[1:3]) * 3600 + int(zone[-2:]) * 60 if len(zone) > 1 else 0
    return -seconds if zone.startswith("-") else seconds


def _styles(texts: Sequence[str]) -> Iterator[str]:
    found = list(filter(None, map(_TEXT.fullmatch, spread(texts))))
    if not found:
        return
    (((gap, zone), _),) = Counter((each["gap"], each["zone"]) for each in found).most_common(1)
    lengths = Counter(len(each["fraction"] or "") for each in found)
    usual, finest = lengths.most_common(1)[0][0], -(-max(lengths) // 3) * 3
    fractions = [f".{'f' * usual}" if usual else ""]
    if finest:
        fractions += [f"[.{'f' * finest}]", f".{'F' * finest}"]
    yield from (f"YYYY-MM-DD{gap}hh:mm:ss{fraction}{zone}" for fraction in fractions)


def _to_wire(text: str, style: str) -> int:
    if not (found := _TEXT.fullmatch(text)):
        raise ValueError
    day, _, clock, fraction, zone = found.groups("")
    seconds = (datetime.fromisoformat(f"{day}T{clock}") - _EPOCH) // _SECOND - _offset(zone)
    scale = layout(style).scale
    return int(seconds * 10**scale + int(fraction.ljust(scale, "0")[:scale] or 0))


def _restore(ticks: int, style: str) -> str:
    gap, pattern, zone, digits, _, scale = layout(style)
    seconds, rest = divmod(ticks, 10**scale)
    fraction = f"{rest:0{scale}d}"[:digits]
    if "F" in pattern or (not rest and "[" in pattern):
        fraction = fraction.rstrip("0")
    moment = _EPOCH + timedelta(seconds=seconds + _offset(zone))
    return f"{moment.isoformat(gap)}{'.' * bool(fraction)}{fraction}{zone}"


def _flaw(text: str, style: str) -> str:
    found, usual = _TEXT.fullmatch(text), layout(style)
    assert found
    if found["zone"] != usual.zone:
        return "another offset"
    return "another separator" if found["gap"] != usual.gap else "another precision"


def _holds(style: str) -> str:
    unit, zone = layout(style).unit, layout(style).zone
    name = unit if unit == "seconds" else f"{unit[:-1]}seconds"
    return f"{name} since 1970{'' if zone else ', in local time'}"


TIMESTAMP = ExactType(
    "timestamp", "timestamps", int, _STYLE, _styles, _to_wire, _restore, _flaw, _holds
)
