"""Warnings for a timing whose samples disagree, each with its likely cause."""

from collections.abc import Sequence
from math import log
from statistics import median, stdev

from payloadbench.results import Flag
from payloadbench.statistics.fit import Fitted
from payloadbench.statistics.summary import summarise

# Of a timing's rounds, once the machine's drift is out. It does not grow with their number.
MOST_SCATTER = 0.15
# Of a device's interval, relative to its figure.
WIDEST_INTERVAL = 0.3
# A process that got less of a core than this was competing for it.
BUSY_SHARE = 0.8


def unsteadiness(
    timing: Fitted, *, cpu_share: float | None = None, warmed_up: bool = True
) -> Flag | None:
    """`cpu_share` is CPU time over wall time."""
    if timing.summary.n < 3 or timing.scatter <= MOST_SCATTER:
        return None
    # A timing that did not share the others' drift has nothing wrong with it.
    if timing.raw_scatter <= MOST_SCATTER / 3:
        return None
    text = f"Unsteady: its rounds scatter by {timing.scatter:.0%}, the machine's drift aside."
    return Flag(kind="unsteady", text=text, cause=_cause(timing.levelled, cpu_share, warmed_up))


def is_scattered(samples: Sequence[float]) -> bool:
    """For samples that shared no rounds with others, as a device's."""
    if len(samples) < 3 or min(samples) <= 0:
        return False
    summary = summarise(samples)
    return (summary.high or 0) - (summary.low or 0) > summary.value * WIDEST_INTERVAL


def _cause(samples: Sequence[float], cpu_share: float | None, warmed_up: bool) -> str:
    if cpu_share is not None and cpu_share < BUSY_SHARE:
        return "Other programs were competing for the CPU. Rerun when the machine is quiet."
    if not warmed_up:
        return "The code was still getting faster when its warm-up reached the cap."
    rest = sorted(samples, key=lambda sample: abs(log(sample / median(samples))))[:-1]
    if len(rest) >= 3 and stdev(map(log, rest)) <= MOST_SCATTER / 3:
        return "One round stands apart, probably disturbed. It widens the interval."
    return (
        "Its speed differs from one process to the next, as memory layout, the garbage collector "
        "or a JIT compiler can cause. The thorough profile narrows the interval."
    )
