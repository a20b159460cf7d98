"""Dates, times and durations in text, as exact seconds."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from fractions import Fraction

NANOS = 10**9
DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_CLOCK = r"(\d\d):(\d\d)(?::(\d\d(?:\.\d{1,18})?))?"
_TIMESTAMP = re.compile(
    r"(\d{4}-?\d\d-?\d\d)[Tt ](\d\d):?(\d\d)(?::?(\d\d(?:\.\d{1,18})?))?"
    r"([Zz]|([-+])([01]\d|2[0-3]):?([0-5]\d)?)?",
    re.ASCII,
)
_DURATION_PART = r"(\d{1,20}(?:\.\d{1,18})?)(ns|us|µs|μs|ms|s|m|h)"
_UNIT_NANOS = {
    "ns": 1,
    **dict.fromkeys(("us", "µs", "μs"), 10**3),
    "ms": 10**6,
    "s": NANOS,
    "m": 60 * NANOS,
    "h": 3_600 * NANOS,
}


def parse_date(text: str) -> int:
    return (date.fromisoformat(text) - _EPOCH.date()).days * DAY


def parse_clock(text: str) -> Fraction:
    if not (found := re.fullmatch(_CLOCK, text)):
        raise ValueError(text)
    return _clock(*found.groups())


def _clock(hours: str, minutes: str, seconds: str | None) -> Fraction:
    if int(hours) > 23 or int(minutes) > 59 or Fraction(seconds or 0) >= 61:
        raise ValueError("no such time of day")
    return int(hours) * 3_600 + int(minutes) * 60 + Fraction(seconds or 0)


def parse_timestamp(text: str, local: bool = False) -> Fraction:
    """`local` gives the time as the clock shows it, whatever the offset."""
    if not (found := _TIMESTAMP.fullmatch(text)):
        raise ValueError(text)
    shown = parse_date(found[1]) + _clock(found[2], found[3], found[4])
    return shown if local else shown - (_offset(found) or 0)


def offsets(texts: Iterable[str]) -> set[int | None]:
    """Of those that are timestamps, in seconds. None stands for no zone."""
    return set(map(_offset, filter(None, map(_TIMESTAMP.fullmatch, texts))))


def _offset(found: re.Match[str]) -> int | None:
    zone, sign, hours, minutes = found.groups()[4:]
    seconds = int(hours or 0) * 3_600 + int(minutes or 0) * 60
    return (-seconds if sign == "-" else seconds) if zone else None


def parse_duration(text: str) -> Fraction:
    """Protobuf's "1.5s", and Go's "1m30s" or "250ms"."""
    if not re.fullmatch(rf"-?(?:{_DURATION_PART})+", text):
        raise ValueError(text)
    parts = re.findall(_DURATION_PART, text)
    seconds = sum(Fraction(amount) * _UNIT_NANOS[unit] for amount, unit in parts) / Fraction(NANOS)
    return -seconds if text.startswith("-") else seconds


def _fraction(nanos: int) -> str:
    return re.sub(r"\.?(000)+$", "", f".{nanos:09d}")


def format_timestamp(seconds: int, nanos: int) -> str:
    return f"{(_EPOCH + timedelta(seconds=seconds)).isoformat()}{_fraction(nanos)}Z"


def format_duration(seconds: int, nanos: int) -> str:
    sign = "-" if seconds < 0 or nanos < 0 else ""
    return f"{sign}{abs(seconds)}{_fraction(abs(nanos))}s"
