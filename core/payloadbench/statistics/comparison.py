"""Whether one codec is faster than another.

On a worker, samples at one index come from one round, and pairing them cancels the machine's drift.
Samples without rounds, as a device may send, take `paired=False` and get Welch's test. Timings from
different runs or environments cannot be compared either way.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, log, sqrt
from statistics import fmean
from typing import Literal, TypeVar

from payloadbench.statistics.summary import CONFIDENCE

SIGNIFICANCE = 0.01
# The slower side must take at least this much longer.
SMALLEST_DIFFERENCE = 0.05
# Two codecs are equivalent once neither can take this much longer.
EQUIVALENT_WITHIN = 0.10
# A close call is tested after 1, 1.5, 2, 3, 4 and 6 times the first rounds. The tests overlap, so
# they multiply the chance of a false finding by about this, and not by six.
LOOKS = (1, 1.5, 2, 3, 4, 6)
COST_OF_LOOKING = 4
# How many rounds' worth of trust the scatter of a payload's other codecs gets.
BORROWED_FREEDOM = 4
# One more than the `quick` profile has.
FEWEST_ROUNDS = 4

Key = TypeVar("Key", bound=Hashable)
# "estimate" has too few rounds for any test.
Outcome = Literal["faster", "slower", "equivalent", "inconclusive", "estimate"]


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
    # Corrected for the other candidates, and for looking repeatedly. None for an estimate.
    p: float | None

    @property
    def is_settled(self) -> bool:
        """A narrow finding is not: the baseline's further rounds could undo it."""
        return self.outcome == "equivalent" or (
            self.outcome in ("faster", "slower") and (self.p or 0) < SIGNIFICANCE / 100
        )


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
    baseline: Sequence[float],
    candidates: Mapping[Key, Sequence[float]],
    *,
    paired: bool = True,
    ratios: Mapping[Key, float] | None = None,
) -> dict[Key, Comparison]:
    """Test all candidates for one payload and metric together. Samples must be positive.

    `ratios` are those of fitted figures, so that the test is of the very ratio that a chart shows.
    """
    differences = {key: _difference(baseline, each, paired) for key, each in candidates.items()}
    for key in differences.keys() & (ratios or {}).keys():
        differences[key] = replace(differences[key], mean=log((ratios or {})[key]))
    tested = {key: each for key, each in differences.items() if each.rounds >= FEWEST_ROUNDS}
    differences |= (tested := _moderated(tested) if paired else tested)
    cost = COST_OF_LOOKING if paired else 1
    corrected = holm(
        {key: 2 * cost * _chance(each, abs(each.mean)) for key, each in tested.items()}
    )
    return {
        key: Comparison(_ratio(each), _outcome(each, corrected.get(key), cost), corrected.get(key))
        for key, each in differences.items()
    }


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


def _moderated(differences: dict[Key, _Difference]) -> dict[Key, _Difference]:
    """A few rounds may agree by luck. So none is taken as much steadier than its family, and
    each can then be trusted as if it had more rounds."""
    freedom = sum(each.freedom for each in differences.values())
    squares = sum(each.variance * each.rounds * each.freedom for each in differences.values())
    moderated = {}
    for key, each in differences.items():
        own = each.variance * each.rounds
        borrowed = min(BORROWED_FREEDOM, freedom - each.freedom)
        others = (squares - own * each.freedom) / (freedom - each.freedom) if borrowed else 0
        blend = (own * each.freedom + others * borrowed) / (each.freedom + borrowed)
        variance = max(own, blend) / each.rounds
        moderated[key] = replace(each, variance=variance, freedom=each.freedom + borrowed)
    return moderated


def _chance(difference: _Difference, error: float) -> float:
    """Of the mean being off by more than this, to one side."""
    from scipy.special import stdtr

    if difference.variance == 0:
        return 0.0 if error > 0 else 1.0
    return float(stdtr(difference.freedom, -error / sqrt(difference.variance)))


def _outcome(difference: _Difference, p: float | None, cost: float) -> Outcome:
    if p is None:
        return "estimate"
    gap = abs(difference.mean)
    if p < SIGNIFICANCE and gap >= log(1 + SMALLEST_DIFFERENCE):
        return "faster" if difference.mean < 0 else "slower"
    beyond = cost * _chance(difference, log(1 + EQUIVALENT_WITHIN) - gap)
    return "equivalent" if beyond < (1 - CONFIDENCE) / 2 else "inconclusive"
