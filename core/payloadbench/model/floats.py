"""Single-precision numbers, as the doubles that Python holds them in."""

import math
import struct
from collections.abc import Sequence

_SINGLE = struct.Struct("<f")
_SAMPLE = 1_000


def to_float32(number: float) -> float:
    """The nearest float32. Raises OverflowError if there is none."""
    rounded: float = _SINGLE.unpack(_SINGLE.pack(number))[0]
    return rounded


def shortest_float32(number: float) -> float:
    """The shortest decimal that reads back as the float32 `number`."""
    if math.isfinite(number):
        for digits in (6, 7, 8, 9):
            short = float(f"{number:.{digits}g}")
            if abs(short) < 3.4028235677973366e38 and to_float32(short) == number:
                return short
    return number


def are_float32(numbers: Sequence[float]) -> bool:
    """Whether these were float32s before they were written out, in full or at their shortest."""
    try:
        if all(to_float32(number) == number for number in numbers):
            return True
        # Any decimal of six digits passes for a float32. Only longer ones are evidence.
        sample = numbers[:_SAMPLE]
        long = sum(float(f"{number:.7g}") != number for number in sample)
        return long * 4 >= len(sample) and all(
            shortest_float32(to_float32(number)) == number for number in numbers
        )
    except OverflowError:
        return False
