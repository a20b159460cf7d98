"""Whether one codec is faster than another.

On a worker, samples at one index come from one round, and pairing them cancels the machine's drift.
Samples without rounds, as a device may send, take `paired=False` and get Welch's test. Timings from
different runs or environments cannot be compared either way.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import fmean, median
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


@dataclass(frozen=True)
class _Difference:
    """Between the means of the samples' logarithms."""

    mean: float
    # Its squared standard error, and that error's degrees of freedom.
    variance: float
    freedom: float
    rounds: int


def ratio(baseline: Sequence[float], candidate: Sequence[float], *, paired: bool = True) -> Ratio:
    """The geometric mean of the ratios in the rounds that both took part in."""
    return _ratio(_difference(baseline, candidate, paired))


def compare(
    baseline: Sequence[float], candidates: Mapping[Key, Sequence[float]], *, paired: bool = True
) -> dict[Key, Comparison]:
    """Test all candidates for one payload and metric together. Samples must be positive."""
    differences = {key: _difference(baseline, each, paired) for key, each in candidates.items()}
    corrected = holm(
        {key: _p(each) for key, each in differences.items() if each.rounds >= FEWEST_ROUNDS}
    )
    comparisons = {}
    for key, difference in differences.items():
        found, p = _ratio(difference), corrected.get(key)
        comparisons[key] = Comparison(found, _outcome(found.value, p), p)
    return comparisons


def tied_for_fastest(samples: Mapping[Key, Sequence[float]], *, paired: bool = True) -> list[Key]:
    """The fastest, followed by all that are not clearly slower than it."""
    fastest, *others = sorted(samples, key=lambda key: median(samples[key]))
    compared = compare(samples[fastest], {key: samples[key] for key in others}, paired=paired)
    return [fastest, *(key for key in others if compared[key].outcome != "slower")]


def holm(p_values: Mapping[Key, float]) -> dict[Key, float]:
    corrected = {}
    highest = 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[key]))
        corrected[key] = highest
    return corrected


def _difference(baseline: Sequence[float], candidate: Sequence[float], paired: bool) -> _Difference:
    rounds = min(len(baseline), len(candidate))
    if paired:
        logs = [log(ours / base) for base, ours in zip(baseline, candidate, strict=False)]
        return _Difference(*_mean_and_variance(logs), rounds - 1, rounds)
    base, base_variance = _mean_and_variance([log(sample) for sample in baseline])
    ours, our_variance = _mean_and_variance([log(sample) for sample in candidate])
    variance = base_variance + our_variance
    freedom = rounds - 1.0
    if variance > 0 and rounds > 1:
        freedom = variance**2 / (
            base_variance**2 / (len(baseline) - 1) + our_variance**2 / (len(candidate) - 1)
        )
    return _Difference(ours - base, variance, freedom, rounds)


def _mean_and_variance(logs: Sequence[float]) -> tuple[float, float]:
    """The variance is the mean's own. `statistics.variance` is exact, but too slow for a page."""
    mean, count = fmean(logs), len(logs)
    return mean, sum((each - mean) ** 2 for each in logs) / max(count - 1, 1) / count


def _ratio(difference: _Difference) -> Ratio:
    mean = difference.mean
    if difference.rounds < 2:
        return Ratio(exp(mean), None, None)
    # SciPy takes a fifth of a second to load, which most importers should not pay.
    from scipy.special import stdtrit

    margin = float(stdtrit(difference.freedom, (1 + CONFIDENCE) / 2)) * sqrt(difference.variance)
    return Ratio(exp(mean), exp(mean - margin), exp(mean + margin))


def _p(difference: _Difference) -> float:
    """The two-sided t-test of no difference."""
    from scipy.special import stdtr

    if difference.variance == 0:
        return 1.0 if difference.mean == 0 else 0.0
    return 2 * float(stdtr(difference.freedom, -abs(difference.mean) / sqrt(difference.variance)))


def _outcome(value: float, p: float | None) -> Outcome:
    if p is None:
        return "estimate"
    if p >= SIGNIFICANCE or max(value, 1 / value) < 1 + SMALLEST_DIFFERENCE:
        return "tie"
    return "faster" if value < 1 else "slower"
