"""Timings that shared their rounds, with the machine's drift taken out.

It fits log time = timing + round by least squares. A timing may have stopped early, but never
skips a round, and for such data the fit needs no iteration.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import fmean, stdev
from typing import Generic, TypeVar

from payloadbench.statistics.summary import CONFIDENCE, Summary

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Fitted:
    summary: Summary
    # The samples as they would be on a machine that kept its speed.
    levelled: list[float]
    # The standard deviation of their logarithms, so 0.1 is about 10%.
    scatter: float
    # The same of the samples as they were taken.
    raw_scatter: float


@dataclass(frozen=True)
class Fit(Generic[Key]):
    timings: dict[Key, Fitted]
    # The slowest round over the quickest.
    drift: float


def fit(samples: Mapping[Key, Sequence[float]]) -> Fit[Key]:
    """Samples at one index come from one round. They must be positive."""
    logs = {key: [log(sample) for sample in each] for key, each in samples.items()}
    present = [
        [each for each in logs.values() if len(each) > index]
        for index in range(max(map(len, logs.values()), default=0))
    ]
    effects = _round_effects(present)
    timings = {}
    for key, each in logs.items():
        levelled = [sample - effect for sample, effect in zip(each, effects, strict=False)]
        centre, count = fmean(levelled), len(each)
        # A round's effect takes up a part of each timing's own scatter, and more of it among few.
        kept = fmean(1 - 1 / len(here) if len(present[0]) > 1 else 1 for here in present[:count])
        scatter = sqrt(sum((x - centre) ** 2 for x in levelled) / max(count - 1, 1) / kept)
        summary, raw = _summary(centre, scatter, count), stdev(each) if count > 1 else 0
        timings[key] = Fitted(summary, [*map(exp, levelled)], scatter, raw)
    return Fit(timings, exp(max(effects, default=0) - min(effects, default=0)))


def _round_effects(present: list[list[list[float]]]) -> list[float]:
    """Each round against those before it, by the timings that have them all."""
    if not present or len(present[0]) < 2:
        # One timing cannot tell the machine's drift from its own.
        return [0.0] * len(present)
    effects = [0.0]
    for index, here in enumerate(present[1:], 1):
        effects.append(fmean(each[index] - fmean(each[:index]) for each in here) + fmean(effects))
    usual = fmean(effects, [len(here) for here in present])
    return [effect - usual for effect in effects]


def _summary(centre: float, scatter: float, count: int) -> Summary:
    if count < 2:
        return Summary(exp(centre), None, None, count)
    from scipy.special import stdtrit

    margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * scatter / sqrt(count)
    return Summary(exp(centre), exp(centre - margin), exp(centre + margin), count)
