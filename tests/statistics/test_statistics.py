import random
from math import log

import pytest
from scipy import stats

from payloadbench.results import Measurement
from payloadbench.statistics.comparison import compare, holm, ratio, tied_for_fastest
from payloadbench.statistics.steadiness import unsteadiness
from payloadbench.statistics.summary import Summary, summarise

# The machine's speed in each of six rounds.
DRIFT = [1.0, 1.6, 1.1, 1.4, 0.9, 1.3]


def rounds(cost, seed, noise=0.01):
    generator = random.Random(seed)
    return [cost * drift * generator.lognormvariate(0, noise) for drift in DRIFT]


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (1, Summary(1, None, None, 1)),
        (3, Summary(2, 1, 3, 3)),
        (6, Summary(3.5, 1, 6, 6)),
        # The ranks in published tables of the median's 95% interval.
        (10, Summary(5.5, 2, 9, 10)),
        (20, Summary(10.5, 6, 15, 20)),
        (100, Summary(50.5, 40, 61, 100)),
    ],
)
def test_summary_is_the_median_and_its_interval(count, expected):
    assert summarise(range(count, 0, -1)) == expected


def test_thousands_of_samples_are_summarised():
    summary = summarise(range(5000))
    assert (summary.low, summary.high) == pytest.approx((2430, 2569), abs=1)


def test_paired_test_and_interval_agree_with_scipy():
    base, other = rounds(100, 1, 0.05), rounds(108, 2, 0.05)
    reference = stats.ttest_rel(list(map(log, other)), list(map(log, base)))
    found = compare(base, {"other": other})["other"]
    assert found.p == pytest.approx(reference.pvalue)
    interval = (log(found.ratio.low), log(found.ratio.high))
    assert interval == pytest.approx(tuple(reference.confidence_interval()))


def test_unpaired_test_agrees_with_scipy():
    base, other = rounds(100, 1), rounds(150, 2) + rounds(160, 3)
    reference = stats.ttest_ind(list(map(log, other)), list(map(log, base)), equal_var=False)
    assert compare(base, {0: other}, paired=False)[0].p == pytest.approx(reference.pvalue)


def test_pairing_sees_through_drift_but_small_differences_are_ties():
    costs = {"slow": 115, "fast": 80, "same": 100, "barely": 103}
    samples = {name: rounds(cost, name, noise=0.002) for name, cost in costs.items()}
    found = compare(rounds(100, 0, noise=0.002), samples)
    assert [each.outcome for each in found.values()] == ["slower", "faster", "tie", "tie"]
    assert found["barely"].p < 0.01


def test_three_rounds_give_no_verdict():
    found = compare(rounds(100, 1), {"other": rounds(900, 2)[:3]})["other"]
    assert (found.outcome, found.p) == ("estimate", None)
    assert found.ratio.value == pytest.approx(9, rel=0.05)


def test_one_round_has_no_interval():
    found = ratio([2], [3])
    assert (found.value, found.low, found.high) == (pytest.approx(1.5), None, None)


def test_identical_samples_tie():
    assert compare([5] * 6, {0: [5] * 6})[0].outcome == "tie"


def test_holm_steps_down_and_never_reorders():
    corrected = holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005})
    assert corrected == pytest.approx({"d": 0.02, "a": 0.03, "c": 0.06, "b": 0.06})


def test_ties_for_fastest():
    samples = {"c": rounds(200, 1), "b": rounds(103, 2), "a": rounds(100, 3)}
    assert tied_for_fastest(samples) == ["a", "b"]


@pytest.mark.parametrize(
    ("samples", "context", "cause"),
    [
        (rounds(100, 1), {"machine": DRIFT}, "machine's speed changed"),
        (rounds(100, 1), {"machine": [1] * 6, "cpu_share": 0.5}, "competing for the CPU"),
        (rounds(100, 1), {"warmed_up": False}, "warm-up"),
        ([100, 101, 99, 180, 100, 102], {}, "One round stands apart"),
        ([100, 150, 100, 150, 100, 150], {}, "from one process to the next"),
    ],
)
def test_unsteady_results_name_a_cause(samples, context, cause):
    flag = unsteadiness(samples, **context)
    assert flag.kind == "unsteady" and cause in flag.cause


def test_warnings_stored_as_sentences_get_their_kinds():
    sentences = [
        "Lossy: the library rounded 2 values when writing.",
        "Only 3 of 6 rounds fitted in the time budget.",
        "Unsteady: some rounds took 1.5 times as long as others. Other programs ran. Rerun.",
    ]
    names = dict.fromkeys(["payload", "codec", "format", "environment", "metric"], "x")
    found = Measurement(**names, unit="ns", value=1, warnings=sentences)
    assert [flag.kind for flag in found.flags] == ["lossy", "incomplete", "unsteady"]
    assert found.flags[2].cause == "Other programs ran. Rerun."
    assert found.warnings == sentences


def test_steady_results_have_no_warning():
    assert unsteadiness([100, 104, 97, 101], cpu_share=0.4) is None
