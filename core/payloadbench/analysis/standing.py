"""Where figures stand against a baseline figure from the same environment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from payloadbench.analysis.types import Finding, Standing
from payloadbench.results import Environment, Measurement, Profile
from payloadbench.statistics.comparison import SMALLEST_DIFFERENCE, Outcome, compare

# "paired" and "unpaired" test samples. "estimate" gives ratios only. "counted" is for memory,
# which repeats so closely that it needs no test, and "exact" is for sizes.
Method = Literal["paired", "unpaired", "estimate", "counted", "exact"]

# Sizes are exact, but another sample of the same data would reorder ones this close.
SIZE_TIE = 0.02

_FINDINGS: dict[Outcome, Finding | None] = {
    "faster": "better",
    "slower": "worse",
    "equivalent": "equivalent",
    "inconclusive": "inconclusive",
    "estimate": None,
}


@dataclass(frozen=True)
class Figure:
    value: float
    samples: Sequence[float] = ()
    # Ratios of fitted values are those to test. A median's are not.
    fitted: bool = False

    @classmethod
    def of(cls, measurement: Measurement) -> "Figure":
        return cls(measurement.value, measurement.samples, measurement.estimator == "fit")


@dataclass(frozen=True)
class Judged:
    # None for an estimate.
    finding: Finding | None
    # None when the baseline is zero.
    ratio: float | None
    low: float | None = None
    high: float | None = None

    @property
    def standing(self) -> Standing:
        if self.finding in ("better", "worse"):
            return "better" if self.finding == "better" else "worse"
        return "tie" if self.finding else "estimate"


def timing_method(profile: Profile, environment: Environment | None) -> Method:
    """A device's samples come from no shared rounds, and owe nothing to the run's profile."""
    if environment and environment.kind == "device":
        return "unpaired"
    return "estimate" if profile == "quick" else "paired"


def judge(baseline: Figure, others: Sequence[Figure], method: Method) -> list[Judged]:
    """One answer for each of `others`, which are tested together as one family."""
    if method in ("counted", "exact"):
        margin = SIZE_TIE if method == "exact" else SMALLEST_DIFFERENCE
        return [_counted(baseline, other, margin) for other in others]
    testable = {
        index: other.samples
        for index, other in enumerate(others)
        if _has_samples(baseline) and _has_samples(other)
    }
    ratios = {i: others[i].value / baseline.value for i in testable if others[i].fitted}
    tested = compare(baseline.samples, testable, paired=method != "unpaired", ratios=ratios)
    judged = []
    for index, other in enumerate(others):
        if found := tested.get(index):
            finding = None if method == "estimate" else _FINDINGS[found.outcome]
            judged.append(Judged(finding, found.ratio.value, found.ratio.low, found.ratio.high))
        else:
            judged.append(Judged(None, _ratio(baseline, other)))
    return judged


def judge_pairs(pairs: Sequence[tuple[Figure, Figure]], method: Method) -> list[Judged]:
    """Each head against its own base, all from the same rounds, tested together as one family."""
    if method in ("counted", "exact"):
        return [judge(base, [head], method)[0] for base, head in pairs]
    # A round's ratio against 1 is the same test as its head against its base.
    relative = [
        Figure(
            _ratio(base, head) or 0,
            [after / before for before, after in zip(base.samples, head.samples, strict=False)]
            if _has_samples(base)
            else [],
            head.fitted,
        )
        for base, head in pairs
    ]
    rounds = max((len(figure.samples) for figure in relative), default=0)
    return judge(Figure(1, [1.0] * rounds), relative, method)


def _has_samples(figure: Figure) -> bool:
    return bool(figure.samples) and min(figure.samples) > 0


def _ratio(baseline: Figure, other: Figure) -> float | None:
    return other.value / baseline.value if baseline.value else None


def _counted(baseline: Figure, other: Figure, margin: float) -> Judged:
    less, more = sorted((baseline, other), key=lambda figure: figure.value)
    apart = more.value > less.value * (1 + margin)
    overlap = max(less.samples, default=less.value) >= min(more.samples, default=more.value)
    finding: Finding = "better" if other is less else "worse"
    if overlap or not apart:
        finding = "inconclusive" if apart else "equivalent"
    return Judged(finding, _ratio(baseline, other))
