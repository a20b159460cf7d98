"""Whether one codec is faster than another.

Samples at one index must come from one round. Pairing them cancels the machine's drift, which is
why timings from different runs or environments cannot be compared here.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import fmean, median, stdev
from typing import Literal, TypeVar

from payloadbench.statistics.summary import CONFIDENCE

SIGNIFICANCE = 0.01
# The slower side must take at least this much longer.
SMALLEST_DIFFERENCE = 0.05
# One more than the `quick` profile has.
FEWEST_ROUNDS = 4

Key = TypeVar("Key", bound=Hashable)
# "tie" is no clear difference. "estimate" has too few rounds for any verdict.
Outcome = Literal["faster", "slower", "tie", "estimate"]


@dataclass(frozen=True)
class Ratio:
    """A candidate's time over the baseline's, with its 95% interval. Under 1 is faster."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    ratio: Ratio
    outcome: Outcome
    # After Holm's correction. None for an estimate.
    p: float | None


def ratio(baseline: Sequence[float], candidate: Sequence[float]) -> Ratio:
    """The geometric mean of the ratios in the rounds that both took part in."""
    logs = _log_ratios(baseline, candidate)
    centre = fmean(logs)
    if len(logs) < 2:
        return Ratio(exp(centre), None, None)
    # SciPy takes a fifth of a second to load, which most importers should not pay.
    from scipy.special import stdtrit

    margin = float(stdtrit(len(logs) - 1, (1 + CONFIDENCE) / 2)) * _standard_error(logs)
    return Ratio(exp(centre), exp(centre - margin), exp(centre + margin))


def compare(
    baseline: Sequence[float], candidates: Mapping[Key, Sequence[float]]
) -> dict[Key, Comparison]:
    """Test all candidates for one payload and metric together. Samples must be positive."""
    logs = {key: _log_ratios(baseline, samples) for key, samples in candidates.items()}
    corrected = holm({key: _p(each) for key, each in logs.items() if len(each) >= FEWEST_ROUNDS})
    comparisons = {}
    for key, samples in candidates.items():
        found, p = ratio(baseline, samples), corrected.get(key)
        comparisons[key] = Comparison(found, _outcome(found.value, p), p)
    return comparisons


def tied_for_fastest(samples: Mapping[Key, Sequence[float]]) -> list[Key]:
    """The fastest, followed by all that are not clearly slower than it."""
    fastest, *others = sorted(samples, key=lambda key: median(samples[key]))
    compared = compare(samples[fastest], {key: samples[key] for key in others})
    return [fastest, *(key for key in others if compared[key].outcome != "slower")]


def holm(p_values: Mapping[Key, float]) -> dict[Key, float]:
    corrected = {}
    highest = 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[key]))
        corrected[key] = highest
    return corrected


def _log_ratios(baseline: Sequence[float], candidate: Sequence[float]) -> list[float]:
    return [log(ours / base) for base, ours in zip(baseline, candidate, strict=False)]


def _standard_error(logs: Sequence[float]) -> float:
    return stdev(logs) / sqrt(len(logs))


def _p(logs: Sequence[float]) -> float:
    """The two-sided t-test of a mean of zero."""
    from scipy.special import stdtr

    centre, error = fmean(logs), _standard_error(logs)
    if error == 0:
        return 1.0 if centre == 0 else 0.0
    return 2 * float(stdtr(len(logs) - 1, -abs(centre) / error))


def _outcome(value: float, p: float | None) -> Outcome:
    if p is None:
        return "estimate"
    if p >= SIGNIFICANCE or max(value, 1 / value) < 1 + SMALLEST_DIFFERENCE:
        return "tie"
    return "faster" if value < 1 else "slower"
