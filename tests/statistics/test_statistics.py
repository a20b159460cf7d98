import random
from collections import Counter
from math import log

import numpy as np
import pytest
from scipy import stats

from payloadbench.results import Measurement
from payloadbench.statistics.comparison import COST_OF_LOOKING, LOOKS, compare, holm, ratio
from payloadbench.statistics.fit import fit
from payloadbench.statistics.steadiness import is_scattered, unsteadiness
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
    assert found.p == pytest.approx(min(1, reference.pvalue * COST_OF_LOOKING))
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
    assert [each.outcome for each in found.values()] == [
        "slower",
        "faster",
        "equivalent",
        "equivalent",
    ]
    assert found["barely"].p < 0.01


def test_three_rounds_give_no_verdict():
    found = compare(rounds(100, 1), {"other": rounds(900, 2)[:3]})["other"]
    assert (found.outcome, found.p) == ("estimate", None)
    assert found.ratio.value == pytest.approx(9, rel=0.05)


def test_one_round_has_no_interval():
    found = ratio([2], [3])
    assert (found.value, found.low, found.high) == (pytest.approx(1.5), None, None)


def test_identical_samples_tie():
    assert compare([5] * 6, {0: [5] * 6})[0].outcome == "equivalent"


def test_holm_steps_down_and_never_reorders():
    corrected = holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005})
    assert corrected == pytest.approx({"d": 0.02, "a": 0.03, "c": 0.06, "b": 0.06})


def test_a_gap_in_much_noise_is_inconclusive():
    assert compare(rounds(100, 1, 0.2), {0: rounds(115, 2, 0.2)})[0].outcome == "inconclusive"


def test_the_fit_is_least_squares_though_timings_stop_early():
    samples = {n: rounds(100 + n, n, 0.1)[:count] for n, count in enumerate((6, 6, 4, 3, 5))}
    cells = [(n, index, log(x)) for n, each in samples.items() for index, x in enumerate(each)]
    design = [[*np.eye(5)[n], *np.eye(6)[index]] for n, index, _ in cells]
    effects = np.linalg.lstsq(design, [cell[2] for cell in cells], rcond=None)[0]
    values = [log(each.summary.value) for each in fit(samples).timings.values()]
    assert np.diff(values) == pytest.approx(np.diff(effects[:5]))


def test_drift_is_told_once_and_makes_no_timing_unsteady():
    found = fit({n: rounds(100 * n, n) for n in range(1, 6)})
    assert found.drift == pytest.approx(max(DRIFT) / min(DRIFT), rel=0.02)
    for timing in found.timings.values():
        assert timing.summary.high / timing.summary.low < 1.05
        assert unsteadiness(timing, cpu_share=0.4) is None


def test_samples_that_agree_are_steady_whatever_the_others_do():
    found = fit({"level": [100, 101, 99, 100]} | {n: [100, 200, 100, 200] for n in range(5)})
    assert found.timings["level"].scatter > 0.3
    assert unsteadiness(found.timings["level"]) is None


def test_close_calls_are_settled_honestly_however_often_they_are_looked_at():
    """Codecs of unequal noise get rounds as a run gives them: until they are decided."""
    draw, found = random.Random(1), Counter()
    for _ in range(300):
        costs = {"base": 1, "same": 1, "again": 1, "slow": 1.15, "far": 3}
        noise = {name: draw.uniform(0.03, 0.09) for name in costs}
        samples, going = {name: [] for name in costs}, set(costs)
        for look in LOOKS:
            while len(samples["base"]) < 4 * look:
                drift = draw.lognormvariate(0, 0.2)
                for name in sorted(going):
                    samples[name].append(costs[name] * drift * draw.lognormvariate(0, noise[name]))
            values = {name: each.summary.value for name, each in fit(samples).timings.items()}
            rivals = {name: samples[name] for name in costs if name != "base"}
            ratios = {name: values[name] / values["base"] for name in rivals}
            compared = compare(samples["base"], rivals, ratios=ratios)
            going &= {"base", *(n for n in rivals if not compared[n].is_settled)}
            if going == {"base"}:
                break
        found.update((costs[name], each.outcome) for name, each in compared.items())
    assert found[1, "faster"] + found[1, "slower"] <= 600 / 100
    assert found[1, "equivalent"] >= 600 * 0.7
    assert found[1.15, "slower"] >= 300 * 0.9
    assert found[1.15, "equivalent"] == 0


@pytest.mark.parametrize(
    ("samples", "context", "cause"),
    [
        (rounds(100, 1), {"cpu_share": 0.5}, "competing for the CPU"),
        (rounds(100, 1), {"warmed_up": False}, "warm-up"),
        ([100, 101, 99, 180, 100, 102], {}, "One round stands apart"),
        ([100, 150, 100, 150, 100, 150], {}, "from one process to the next"),
    ],
)
def test_unsteady_results_name_a_cause(samples, context, cause):
    flag = unsteadiness(fit({0: samples}).timings[0], **context)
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


def test_a_devices_samples_are_judged_by_their_interval():
    assert not is_scattered([100, 104, 97, 101])
    assert is_scattered([100, 150, 97, 101])
