import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from payloadbench.exports.files import export_run
from payloadbench.results import Change
from tests.support.figures import figure, run_of, size

SIZES = [size("json", 1700, gzip=600), size("protobuf", 876, gzip=410)]


def verdict(sizes=SIZES, measurements=(), run=None, **question):
    return analyse(run_of(sizes, measurements, **run or {}), Question(**question)).verdict


def test_the_smallest_format_is_picked_with_its_numbers():
    found = verdict(compression="none")
    assert found.headline == "Protobuf takes 876 B, 48% less than JSON at 1.70 kB."
    assert (found.outcome, found.pick.format, found.basis) == ("switch", "protobuf", None)


def test_a_format_gets_no_credit_for_what_compression_saves():
    found = verdict()
    assert found.headline == (
        "First turn on gzip: JSON then takes 600 B, 65% less than today's 1.70 kB. "
        "Protobuf + gzip takes that down to 410 B, a further 32%."
    )
    assert [(s.kind, s.value) for s in found.steps] == [
        ("today", 1700),
        ("compress", 600),
        ("format", 410),
    ]
    assert "Alone it would save 48%; 32% is left" in found.steps[-1].note


def test_many_messages_are_judged_by_their_mean():
    found = verdict([size("json", 5000, messages=10), size("avro", 2000, messages=10)])
    assert found.headline == "Avro takes 200 B a message, 60% less than JSON at 500 B."


def test_a_small_saving_is_not_worth_a_switch():
    sizes = [size("json", 60_000, gzip=14_200), size("protobuf", 33_000, gzip=13_400)]
    gzipped = verdict(sizes, compression="gzip")
    assert (gzipped.outcome, gzipped.pick.format) == ("keep", "json")
    assert "saving 5.6% is not worth a switch" in gzipped.headline
    assert verdict(sizes).outcome == "keep"
    assert verdict(sizes).headline == (
        "Keep JSON and turn on gzip: it then takes 14.2 kB, 76% less than today's 60.0 kB. "
        "After that, the best other format, Protobuf, saves only 5.6%."
    )
    [turn] = verdict(sizes, compression="none").reversals
    assert turn.sentence.startswith("If you can compress, keep JSON")


def test_sizes_within_two_percent_tie():
    found = verdict([*SIZES, size("avro", 870), size("cbor", 1400)], compression="none")
    assert found.pick.format == "avro"
    assert [choice.format for choice in found.tied] == ["protobuf"]


def test_a_lossy_format_is_named_but_never_picked():
    found = verdict([*SIZES, size("avro", 100, lossy=True)])
    assert found.pick.format == "protobuf"
    assert "Left out for changing the data: Avro at 100 B." in found.details


@pytest.mark.parametrize("priority", ["bytes", "time", "memory", "end_to_end"])
@pytest.mark.parametrize(
    ("elsewhere", "place"),
    [({"payload": "b.json"}, "id in b.json"), ({"items": 900}, "id in a.json at 900 items")],
)
def test_a_loss_anywhere_in_the_run_rules_a_format_out(priority, elsewhere, place):
    changes = [Change(path="id", kind="rounded", count=1)]
    sizes = [size("json", 10**6), size("avro", 100)]
    sizes += [size("avro", 100, lossy=True, changes=changes, **elsewhere)]
    figures = [
        figure(codec, value, metric)
        for codec, value in (("python/json", 9e6), ("python/avro", 10))
        for metric in ("decode_read", "memory_retained")
    ]
    answer = analyse(run_of(sizes, figures), Question(priority=priority))
    assert answer.verdict.pick.format == "json"
    assert any(f"changing the data ({place}): Avro" in each for each in answer.verdict.details)
    assert [point.codec for point in answer.trade_offs if point.best] == ["python/json"]
    assert {band.winner.format for band in answer.end_to_end.bands} == {"json"}


def test_a_codec_that_is_lossy_on_another_payload_is_ruled_out():
    timings = [figure("python/json", 9000), figure("python/orjson", 10)]
    timings += [figure("python/orjson", 10, payload="b.json", fidelity="lossy")]
    found = verdict(measurements=timings, priority="time")
    assert found.pick.codec == "python/json"
    assert "changing the data (in b.json): JSON (python/orjson)" in " ".join(found.details)


def test_a_lossy_baseline_is_not_kept_though_it_is_fastest():
    timings = [figure("node/json", 100, fidelity="lossy"), figure("node/protobufjs", 300)]
    found = verdict(measurements=timings, priority="time")
    assert (found.outcome, found.pick.codec) == ("switch", "node/protobufjs")
    assert found.headline.startswith("JSON (node/json) changes this data.")


def test_a_device_cannot_make_a_lossy_format_win():
    sizes = [size("json", 1000), size("protobuf", 10, lossy=True)]
    timings = [figure("browser/json", 100), figure("browser/protobufjs", 1)]
    assert verdict(sizes, timings, priority="time").pick.format == "json"


def test_a_faster_library_beats_a_change_of_format_that_adds_little():
    timings = [figure("python/json", 9000), figure("python/orjson", 3000)]
    close = verdict(measurements=[*timings, figure("python/protobuf", 2700)], priority="time")
    assert close.pick.codec == "python/orjson"
    assert close.headline.startswith("Stay with JSON but move to python/orjson")
    far = verdict(measurements=[*timings, figure("python/protobuf", 1000)], priority="time")
    assert far.headline == (
        "First move to python/orjson: JSON then takes 3.00 µs to decode and read, 3.00× as fast "
        "as today's 9.00 µs. Protobuf (python/protobuf) takes that down to 1.00 µs, a further 67%."
    )
    assert far.basis == "CPython"


def test_a_gap_within_the_noise_is_a_tie():
    timings = [figure("python/json", 1000, noise=0.6), figure("python/protobuf", 750, noise=0.6)]
    found = verdict(measurements=timings, priority="time")
    assert (found.outcome, [each.codec for each in found.undecided]) == (
        "keep",
        ["python/protobuf"],
    )
    assert found.headline.startswith("Too close to tell, so keep JSON (python/json) for now")


@pytest.mark.parametrize(("noise", "finding"), [(0.01, "equivalent"), (0.12, "inconclusive")])
def test_a_tie_that_rules_out_a_useful_gain_is_a_firm_keep(noise, finding):
    timings = [figure(f"python/{name}", 1000, noise=noise) for name in ("json", "protobuf")]
    answer = analyse(run_of(SIZES, timings), Question(priority="time"))
    assert [(r.standing, r.finding) for r in answer.ratios][1] == ("tie", finding)
    assert (answer.verdict.outcome, answer.verdict.undecided) == ("keep", [])


def test_the_ratio_that_is_tested_is_that_of_the_fitted_figures():
    timings = [figure("python/json", 900, noise=0.1), figure("python/avro", 300, noise=0.1)]
    fitted = [each.model_copy(update={"estimator": "fit"}) for each in timings]
    assert analyse(run_of(SIZES, fitted), Question()).ratios[1].ratio == pytest.approx(1 / 3)


@pytest.mark.parametrize("priority", ["time", "end_to_end"])
def test_quick_gives_no_timing_verdict(priority):
    timings = [figure("python/json", 9e6), figure("python/protobuf", 1e6)]
    answer = analyse(run_of(SIZES, timings, profile="quick"), Question(priority=priority))
    assert (answer.verdict.outcome, answer.verdict.pick) == ("estimate", None)
    assert {ratio.standing for ratio in answer.ratios} == {"baseline", "estimate"}


@pytest.mark.parametrize("codec", ["node/flatbuffers", "node/flatbuffers-unchecked"])
def test_a_pick_that_skips_its_verifier_says_so(codec):
    timings = [figure("node/json", 9000), figure(codec, 1000, format="flatbuffers")]
    found = verdict([*SIZES, size("flatbuffers", 2000)], timings, priority="time")
    warned = [each for each in found.caveats if each.endswith("go by node/flatbuffers.")]
    assert (found.pick.codec, len(warned)) == (codec, codec.endswith("unchecked"))


def test_early_rounds_give_only_an_estimate():
    timings = [figure("python/json", 9000, rounds=2), figure("python/protobuf", 1000, rounds=2)]
    found = verdict(measurements=timings, priority="time", run={"status": "running"})
    assert found.outcome == "estimate"
    assert "The run is still going, so this may change." in found.caveats


def test_a_size_run_answers_on_bytes_and_says_so():
    found = verdict(priority="memory", run={"profile": "size"})
    assert (found.priority, found.pick.format) == ("bytes", "protobuf")
    assert "measured only sizes" in found.caveats[0]


def test_a_sweep_is_judged_at_its_largest_point_of_real_data():
    sizes = [size("json", 9 * n, items=n, synthetic=n > 40) for n in (1, 40, 1000)]
    assert analyse(run_of(sizes), Question()).selection.items == 40
    assert "synthetic" in verdict(sizes, items=1000).caveats[0]


def test_a_run_without_sizes_has_no_verdict():
    assert verdict([], run={"status": "queued"}).outcome == "none"


def test_a_mobile_target_uses_only_sizes_until_a_device_reports():
    server = [figure("python/json", 100), figure("python/protobuf", 900)]
    before = verdict(measurements=server, priority="time", target="mobile")
    assert (before.priority, before.basis) == ("bytes", None)
    assert "Only the sizes carry over" in before.caveats[0]
    assert "python" not in " ".join(before.details)
    phone = [figure("browser/json", 900, rounds=9), figure("browser/protobufjs", 100, rounds=5)]
    after = verdict(SIZES, server + phone, {"profile": "quick"}, priority="time", target="mobile")
    assert (after.pick.codec, after.basis) == ("browser/protobufjs", "A phone")


def test_environments_are_never_ranked_together():
    timings = [figure("python/json", 900), figure("node/json", 10), figure("node/protobufjs", 5)]
    answer = analyse(run_of(SIZES, timings), Question(priority="time", environment="py"))
    assert answer.verdict.pick.codec == "python/json"
    against_node = next(ratio for ratio in answer.ratios if ratio.codec == "node/protobufjs")
    assert against_node.low < 0.5 < against_node.high
    assert against_node.standing == "better"


def test_the_baseline_may_be_a_codec_or_another_format():
    timings = [figure("python/json", 900), figure("python/orjson", 100)]
    assert verdict(SIZES, timings, priority="time", baseline="python/orjson").outcome == "keep"
    assert verdict(baseline="protobuf").outcome == "keep"


def test_memory_needs_no_rounds():
    held = [
        figure("python/json", 8000, "memory_retained", rounds=1, noise=0),
        figure("python/protobuf", 2000, "memory_retained", rounds=1, noise=0),
    ]
    assert "retains 2.00 kB, 75% less" in verdict(SIZES, held, priority="memory").headline


FORMATS = st.sampled_from(["json", "protobuf", "avro"])
FIGURES = st.builds(
    lambda runtime, library, value, metric, rounds, lossy: figure(
        f"{runtime}/{library}", value, metric, rounds=rounds, fidelity="lossy" if lossy else "exact"
    ),
    st.sampled_from(["python", "browser"]),
    FORMATS | st.just("orjson"),
    st.sampled_from([0, 1, 100, 101, 5000]),
    st.sampled_from(["decode_read", "memory_retained", "memory_allocated", "build_encode"]),
    st.integers(1, 6),
    st.booleans(),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.dictionaries(FORMATS, st.tuples(st.sampled_from([0, 1, 100, 101]), st.booleans())),
    st.lists(FIGURES, max_size=12, unique_by=lambda m: (m.codec, m.metric)),
    st.sampled_from(["bytes", "time", "memory", "end_to_end"]),
    FORMATS,
)
def test_any_partial_run_gets_a_report_and_no_lossy_pick(sizes, figures, priority, baseline):
    run = run_of([size(f, n, gzip=20, lossy=lossy) for f, (n, lossy) in sizes.items()], figures)
    question = Question(priority=priority, baseline=baseline)
    answer = analyse(run, question)
    assert "<svg" in export_run(run, question, "html").text or not sizes
    if pick := answer.verdict.pick:
        assert not sizes.get(pick.format, (0, False))[1]
        metric = {"time": answer.selection.time_metric, "memory": answer.selection.memory_metric}
        judged = (pick.codec, metric.get(priority, "decode_read"))
        assert all(m.fidelity == "exact" for m in figures if (m.codec, m.metric) == judged)
