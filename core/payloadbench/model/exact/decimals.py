"""Decimals as scaled integers: 19.99 as 1999.

A style is the number of places: `2` for JSON numbers, `2-text` for "19.90" and `2-trimmed` for
"19.9".
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from payloadbench.model.exact.base import ExactType, spread
from payloadbench.model.exact.numeric_text import leading

_TEXT = re.compile(r"[-+]?\d{1,19}(?:\.(\d{1,19}))?", re.ASCII)
_MOST_PLACES = 9
# Rarer places than this are a slip or a sign of more, and no ground for a finer scale.
_RARE = 0.05


def scale_of(style: str) -> int:
    return int(style[0])


def _places(value: str | float) -> int:
    if isinstance(value, str):
        return len(found[1] or "") if (found := _TEXT.fullmatch(value)) else 0
    digits, _, exponent = repr(value).partition("e")
    return max(0, len(digits.partition(".")[2].rstrip("0")) - int(exponent or 0))


def _styles(values: Sequence[str | float]) -> list[str]:
    is_text = isinstance(values[0], str)
    if is_text and not any(map(_places, spread(values))):
        return []
    counts = Counter(map(_places, values))
    covered = accumulate(counts[places] for places in range(_MOST_PLACES + 1))
    for places, count in enumerate(covered):
        if count >= len(values) * (1 - _RARE):
            return [f"{places}-text", f"{places}-trimmed"] if is_text else [str(places)]
    return []


def _to_wire(value: str | float, style: str) -> int:
    if isinstance(value, str) and not _TEXT.fullmatch(value):
        raise ValueError
    return round(Decimal(str(value)).scaleb(scale_of(style)))


def _restore(number: int, style: str) -> str | float:
    scale = scale_of(style)
    if style.isdigit():
        return float(number / 10**scale)
    text = f"{Decimal(number).scaleb(-scale):f}"
    return text.rstrip("0").removesuffix(".") if scale and style.endswith("trimmed") else text


def _flaw(value: str | float, style: str) -> str:
    places, scale = _places(value), scale_of(style)
    if places > scale:
        return f"more than {scale} decimal place{'s' * (scale != 1)}"
    if not isinstance(value, str):
        return "more digits than a double restores" if value else "a minus sign on zero"
    return "fewer decimal places" if places < scale and "text" in style else leading(value, style)


def _holds(style: str) -> str:
    return f"the number times {10 ** scale_of(style):,}" if scale_of(style) else "the whole number"


DECIMAL = ExactType(
    "decimal",
    "decimals",
    int,
    re.compile(r"[0-9](-text|-trimmed)?"),
    _styles,
    _to_wire,
    _restore,
    _flaw,
    _holds,
)
