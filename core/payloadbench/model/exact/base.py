"""What an exact type provides."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ExactType:
    """A kind of value that has a smaller form, from which a *style* restores it as written."""

    kind: str
    # In the plural, as in "4,000 UUIDs".
    noun: str
    # `int` or `bytes`.
    wire: type
    # Every style that a schema may name.
    style: re.Pattern[str]
    # The styles that these values may be in, the likeliest first.
    styles_of: Callable[[Sequence[Any]], Iterable[str]]
    # These take a value and its style. The first two raise `ValueError`.
    to_wire: Callable[[Any, str], Any]
    restore: Callable[[Any, str], Any]
    # Why a value that can be read does not come back, as in "it has <a leading zero>".
    flaw: Callable[[Any, str], str]
    # What the wire holds, as in "an integer of <milliseconds since 1970>".
    holds: Callable[[str], str]


def spread(values: Sequence[Any], count: int = 64) -> Sequence[Any]:
    """At most `count` of them, from all over."""
    return values[:: -(-len(values) // count) or 1]
