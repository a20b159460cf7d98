"""One figure and its interval from a measurement's samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Summary:
    value: float
    # None for a single sample.
    low: float | None
    high: float | None
    n: int


def summarise(samples: Sequence[float]) -> Summary:
    """The median, with a 95% interval that assumes nothing about the distribution.

    Fewer than six samples cannot give 95%, and their interval is their range.
    """
    ordered = sorted(samples)
    count = len(ordered)
    if count == 1:
        return Summary(ordered[0], None, None, 1)
    trim = _trimmable(count)
    return Summary(median(ordered), ordered[trim], ordered[-1 - trim], count)


def _trimmable(count: int) -> int:
    """How many samples can go from each end while the rest still bracket the true median."""
    # Whole numbers throughout: a device may send thousands of samples, and 2**n overflows a float.
    allowed = 2**count // round(2 / (1 - CONFIDENCE))
    # `ways` is the binomial coefficient for one more sample than `trim`.
    trim, outside, ways = 0, 1, count
    while (outside := outside + ways) <= allowed:
        trim += 1
        ways = ways * (count - trim) // (trim + 1)
    return trim
