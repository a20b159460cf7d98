"""Warnings for a timing whose rounds disagree, each with its likely cause."""

from collections.abc import Sequence
from math import log
from statistics import median, stdev

from payloadbench.results import Flag
from payloadbench.statistics.summary import summarise

# An interval wider than this, relative to the figure, is unsteady.
WIDEST_INTERVAL = 0.3
# A process that got less of a core than this was competing for it.
BUSY_SHARE = 0.8


def unsteadiness(
    samples: Sequence[float],
    *,
    machine: Sequence[float] = (),
    cpu_share: float | None = None,
    warmed_up: bool = True,
) -> Flag | None:
    """Say why the samples disagree, if they do.

    `machine` is how slow each round was for all codecs together, and `cpu_share` is CPU time over
    wall time.
    """
    if len(samples) < 3 or min(samples) <= 0 or _width(samples) <= WIDEST_INTERVAL:
        return None
    text = f"Unsteady: some rounds took {max(samples) / min(samples):.1f} times as long as others."
    return Flag(kind="unsteady", text=text, cause=_cause(samples, machine, cpu_share, warmed_up))


def _cause(
    samples: Sequence[float], machine: Sequence[float], cpu_share: float | None, warmed_up: bool
) -> str:
    if len(machine) >= len(samples):
        levelled = [sample / slowness for sample, slowness in zip(samples, machine, strict=False)]
        if _spread(levelled) < _spread(samples) / 2:
            return (
                "The machine's speed changed between rounds, for all codecs alike, so trust the "
                "ratios more than the times."
            )
    if cpu_share is not None and cpu_share < BUSY_SHARE:
        return "Other programs were competing for the CPU. Rerun when the machine is quiet."
    if not warmed_up:
        return "The code was still getting faster when its warm-up reached the cap."
    rest = sorted(samples, key=lambda sample: abs(log(sample / median(samples))))[:-1]
    if len(rest) >= 3 and _width(rest) <= WIDEST_INTERVAL / 2:
        return "One round stands apart, probably disturbed. The median is not moved by it."
    return (
        "Its speed differs from one process to the next, as memory layout, the garbage collector "
        "or a JIT compiler can cause. The thorough profile narrows the interval."
    )


def _width(samples: Sequence[float]) -> float:
    summary = summarise(samples)
    return ((summary.high or 0) - (summary.low or 0)) / summary.value


def _spread(samples: Sequence[float]) -> float:
    return stdev(log(sample) for sample in samples)
