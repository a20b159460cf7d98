"""Numbers that a plain double would misrepresent."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Self

from payloadbench.model.floats import shortest_float32

# No double has more significant digits.
_MOST_DIGITS = 767


class Number(float):
    """The nearest double, with the digits that the upload meant as its `repr`.

    `size` is the bytes of the float that holds it: 2 or 4 for a narrow one, 8 for a double's own
    long spelling, and 0 if none does. Then it equals no float, so that rounding always shows.
    """

    __slots__ = ("size", "text")
    size: int
    text: str

    def __new__(cls, value: float, text: str, size: int) -> Self:
        number = super().__new__(cls, value)
        number.text, number.size = text, size
        return number

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        if self.size:
            return float(self) == other
        text = repr(other) if type(other) in (int, Number) else "nan"
        return float(text) == float(self) and _digits(text) == _digits(self.text)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = float.__hash__


NUMBERS = (int, float, Number)


def read_number(text: str, every_digit: bool = False) -> float:
    """A double's own long spelling, as in 0.10000000000000001, is that double unless `every_digit`.

    Raises OverflowError beyond the largest double.
    """
    number = float(text)
    if (len(text) <= 16 and 1e-300 < abs(number) < math.inf) or text == (shortest := repr(number)):
        return number
    if math.isinf(number):
        raise OverflowError(text)
    if not every_digit and text == f"{number:.17g}":
        return number
    digits = _digits(text)
    if digits == _digits(shortest):
        return number
    if len(digits) > _MOST_DIGITS or digits != _digits(f"{number:.{len(digits) - 1}e}"):
        return Number(number, text, 0)
    return Number(number, text, 8) if every_digit else number


def narrow_float(value: float, size: int) -> Number:
    """At its shortest, unless it is round: CBOR's writers also narrow a double that fits."""
    is_round = float(f"{value:.12g}") == value or (value.is_integer() and abs(value) < 1e16)
    return Number(value, repr(value if is_round else shortest_float32(value)), size)


def are_narrow(numbers: Iterable[float]) -> bool:
    """Whether all were uploaded as narrow floats, but for whole or special ones that fit one."""
    return all(
        number.size in (2, 4)
        if type(number) is Number
        else abs(number) <= 2**24
        if type(number) is int
        else not math.isfinite(number)
        for number in numbers
    )


def has_more_digits(value: object) -> bool:
    """Whether it is a number that no float holds."""
    return type(value) is Number and not value.size


def decimal_text(value: float, places: int) -> str:
    """Its digits, or for a double whose spelling goes beyond these places, the shortest ones."""
    if type(value) is Number and value.size == 8 and Fraction(value.text) * 10**places % 1:
        return repr(float(value))
    return repr(value)


def _digits(text: str) -> str:
    return text.lower().partition("e")[0].replace(".", "").lstrip("+-").strip("0")
