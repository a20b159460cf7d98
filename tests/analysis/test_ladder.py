"""The advice on real encodings, for each way that messages travel."""

import json
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.question import Question
from payloadbench.compression import Levels
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import Way
from payloadbench.examples.parcels import scans
from payloadbench.examples.words import Words
from payloadbench.exports.files import export_run
from tests.support.figures import figure, run_of, size
from tests.support.prepared import prepare_files

KAFKA = Way("kafka", 100, "zstd")
PING = 'syntax = "proto3"; message Ping { uint32 id = 1; sint32 level = 2; bool up = 3; }'


def lines(documents):
    return "\n".join(map(json.dumps, documents))


@cache
def evidence(name):
    draw, words = Random(1), Words("ladder")
    pings = ({"id": n, "level": draw.randrange(99), "up": True} for n in range(1, 41))
    files = {
        "events": lambda: ({"a.jsonl": lines(scans(600))},),
        "floats": lambda: ({"a.json": lines([{"v": [draw.random() for _ in range(5000)]}])},),
        "prose": lambda: ({"a.json": lines([{"text": [words.paragraph(40) for _ in range(9)]}])},),
        "pings": lambda: ({"a.jsonl": lines(pings)},),
        "captured": lambda: ({"a.pb": bytes.fromhex("0896011053 1801")}, {"ping.proto": PING}),
    }[name]()
    prepared, survey = prepare_files(*files), Survey(Levels())
    for each in prepared.encoded:
        survey.add(each.size, each.bundle.messages)
    run = run_of([each.size for each in prepared.encoded], payloads=prepared.read.payloads)
    return Evidence(run, survey.measure()[0])


def answer(name, **question):
    return analyse(evidence(name), Question(**question))


@pytest.mark.parametrize(
    ("sample", "question", "advised"),
    [
        ("events", {"travel": "kafka"}, "compress"),
        ("events", {"delivery": "kafka", "batch": 100, "compression": "zstd"}, "compress"),
        ("events", {"travel": "kafka", "baseline_compression": "zstd"}, ""),
        ("events", {"travel": "kafka", "batch": 1}, "compress batch"),
        ("events", {"travel": "kafka", "compression": "none"}, "format"),
        ("events", {"travel": "websocket"}, "compress format"),
        ("events", {"travel": "cache"}, "compress dictionary"),
        ("events", {"travel": "http"}, "compress format"),
        ("events", {"travel": "http", "formats": "json,xml"}, "compress"),
        ("floats", {"travel": "http"}, "compress format"),
        ("floats", {"travel": "mobile", "baseline_compression": "gzip"}, "format"),
        ("prose", {"travel": "http"}, "compress"),
        ("prose", {"compression": "none"}, ""),
        ("pings", {"travel": "http"}, "format"),
        ("captured", {"formats": "json,msgpack"}, ""),
    ],
)
def test_the_steps_that_are_advised(sample, question, advised):
    verdict = answer(sample, **question).verdict
    taken = [step for step in verdict.steps if step.advised]
    assert " ".join(step.kind for step in taken[1:]) == advised, verdict.steps
    assert verdict.outcome == ("switch" if "format" in advised else "keep")
    assert verdict.headline.startswith("Keep") == (verdict.outcome == "keep")
    assert taken[-1].choice == verdict.pick
    for before, step in pairwise(taken):
        assert step.saving == pytest.approx(1 - step.value / before.value)


def test_in_batches_the_formats_real_difference_is_given():
    found, verdict = evidence("events"), answer("events", travel="kafka").verdict
    rows = {r.format: r.bytes_per_message for r in found.deliveries.items if r.way == KAFKA}
    ours, best = rows.pop("json"), min(rows.values())
    _, compress, formats = verdict.steps
    assert (compress.value, formats.value) == (ours, best)
    assert formats.saving < 0.1 < 0.4 < formats.saving_alone
    assert compress.compression_ns > 0


def test_with_no_answer_it_says_what_it_assumed_and_what_would_reverse_it():
    verdict = answer("events").verdict
    assert any("assumes that messages are sent one by one" in each for each in verdict.caveats)
    assert verdict.reversals[0].travel == "kafka"
    assert verdict.reversals[0].sentence.startswith("Through Kafka, keep JSON")
    assert not answer("events", travel="kafka").verdict.reversals
    assert not answer("floats").verdict.reversals


def test_of_formats_that_are_level_the_usual_one_is_advised():
    assert answer("floats", travel="http").verdict.pick.format == "protobuf"


def test_a_capture_is_judged_against_its_own_format():
    assert answer("captured").selection.baseline_format == "protobuf"
    assert answer("captured", baseline="json").selection.baseline_format == "json"


@pytest.mark.parametrize(
    ("sample", "question", "way", "note"),
    [
        ("pings", {"travel": "kafka"}, ("kafka", 10), "The sample has 40."),
        ("events", {"batch": 500}, ("kafka", 100), "That size of batch is not measured."),
        ("floats", {"travel": "websocket"}, ("single", None), "The payload is one message."),
        ("events", {"travel": "kafka", "compression": "brotli"}, ("kafka", 100), "no brotli"),
        ("events", {"compression": "lz4"}, ("kafka", 100), "Kafka batches of 100"),
    ],
)
def test_what_cannot_be_had_is_said(sample, question, way, note):
    found = answer(sample, **question)
    assert (found.selection.delivery, found.selection.batch) == way
    assert note in " ".join(found.verdict.caveats)


def test_the_worth_follows_the_formula_and_no_price_is_invented():
    times = [
        figure(codec, ns, metric)
        for codec, ns in (("python/json", 4320), ("python/avro", 8640))
        for metric in ("build_encode", "decode_read")
    ]
    run = run_of([size("json", 1000), size("avro", 400)], times)
    rate = {"messages_per_day": 1e9, "retention_days": 7}
    assert {cost.money for cost in analyse(run, Question(**rate)).worth.costs} == {None}
    prices = {"price_transfer": 0.02, "price_storage": 0.1, "price_cpu": 0.05}
    today, avro = analyse(run, Question(**rate, **prices)).worth.costs
    assert (today.gb_sent, today.gb_stored, today.cores) == pytest.approx((30_000, 7_000, 0.1))
    assert today.money == pytest.approx(600 + 700 + 3.6)
    assert avro.money_saved == pytest.approx(1303.6 - (240 + 280 + 7.2))


@pytest.mark.parametrize(
    ("baseline", "tuned", "advised"),
    [
        ("protobuf", {"protobuf": 78, "avro": 74}, ["types"]),
        ("protobuf", {"protobuf": 160, "avro": 150}, []),
        ("json", {"protobuf": 78, "avro": 74}, ["format", "format_and_types"]),
    ],
)
def test_types_come_before_a_format_which_is_judged_tuned_too(baseline, tuned, advised):
    run = run_of([size("json", 290), size("protobuf", 164), size("avro", 154)])
    sizes = {("a.json", None, name, Way("single", None, "none")): n for name, n in tuned.items()}
    steps = analyse(Evidence(run, tuned=sizes), Question(baseline=baseline)).verdict.steps
    assert [step.kind for step in steps[1:] if step.advised] == advised


def test_the_headline_leaves_out_a_compression_that_fitting_types_make_useless():
    run = run_of([size("protobuf", 164, gzip=150)])
    ways = {Way("single", None, "none"): 78, Way("single", None, "gzip"): 98}
    sizes = {("a.json", None, "protobuf", way): n for way, n in ways.items()}
    verdict = analyse(Evidence(run, tuned=sizes), Question(baseline="protobuf")).verdict
    assert verdict.headline.startswith("Keep Protobuf and change some fields' types: it then")


def test_a_sweep_has_a_curve_for_each_choice():
    sizes = [
        size(name, each * n, gzip=10 * n, items=n)
        for name, each in (("json", 50), ("protobuf", 20))
        for n in (1, 100)
    ]
    times = [figure("python/protobuf", 7 * n, items=n) for n in (1, 100)]
    found = analyse(run_of(sizes, times), Question(bandwidth_mbps=8, round_trip_ms=0)).curves
    by_choice = {(line.choice.format, line.choice.compression): line for line in found.lines}
    assert [point.items for point in found.points] == [1, 100]
    assert by_choice["json", "gzip"].bytes == [10, 1000]
    assert by_choice["protobuf", "none"].total_ns == [20_007, 2_000_700]


@pytest.mark.parametrize("kind", ["html", "md"])
def test_a_report_has_the_steps_their_worth_and_the_deliveries(kind):
    question = Question(travel="kafka", messages_per_day=1e6, price_transfer=2)
    text = export_run(evidence("events"), question, kind).text
    for words in ("Turn on zstd", "Not advised", "Money = GB sent × 2", "Kafka 100", "Dictionary"):
        assert words in text
