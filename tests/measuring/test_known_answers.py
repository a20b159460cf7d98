"""Conformance: every runtime's figures against answers that are known beforehand.

Those that need a clock are in `benchmarks/known_ratios.py`.
"""

import json
import random

import msgpack
import pytest

from payloadbench.results import METRIC_UNITS
from payloadbench_worker.conductor.events import EVENTS, Progress, Started, TimedCode
from tests.support.measuring import cases_of, measure, people

BUFFER = 800_000


def codec_for(runtime, format_):
    ids = [codec.id for codec in runtime.codecs() if codec.format == format_]
    return ids[0] if ids else pytest.skip(f"the {runtime.id} runtime has no codec for {format_}")


def test_a_standard_run_has_every_metric(runtime):
    chosen = [codec_for(runtime, "json"), f"{runtime.id}/gzip"]
    cases = cases_of({"people.json": people(5)})
    cases = [case for case in cases if case.bundle.format in ("json", "cbor")]
    outcome = measure(runtime, cases, codecs=chosen)
    assert not outcome.skipped
    timed = {each.metric: each for each in outcome.all(codec=chosen[0], unit="ns")}
    assert timed.keys() == {"decode_read", "decode", "build_encode", "encode", "first_decode"}
    for each in timed.values():
        assert each.n == len(each.samples) == 4
        assert 0 < each.low <= each.value <= each.high
    assert {each.format for each in outcome.all(metric="decompress_gzip")} == {"json", "cbor"}
    assert outcome.one(chosen[0], "memory_retained").value > 0
    assert all(METRIC_UNITS[each.metric] == each.unit for each in outcome.all())

    first = outcome.events[0]
    assert isinstance(first, Started)
    assert list(first.environment.libraries) == chosen
    assert {each.environment for each in outcome.all()} == {first.environment.id}
    assert [event.codec for event in outcome.events if isinstance(event, TimedCode)] == chosen
    done = [event.done for event in outcome.events if isinstance(event, Progress)]
    assert done == sorted(done)
    assert done[-1] == 1
    assert [EVENTS.validate_json(EVENTS.dump_json(e)) for e in outcome.events] == outcome.events


def test_quick_times_only_the_headlines_and_gzip(runtime):
    chosen = [codec_for(runtime, "json"), "*/gzip", "*/zstd"]
    cases = [case for case in cases_of({"a.json": people(1)}) if case.bundle.format == "json"]
    outcome = measure(runtime, cases, profile="quick", codecs=chosen, until="decode_read")
    metrics = {each.metric for each in outcome.all(unit="ns")}
    assert metrics == {"decode_read", "build_encode", "compress_gzip", "decompress_gzip"}


def test_a_buffer_is_read_within_a_tenth(runtime):
    text = random.Random(0).randbytes(BUFFER // 2).hex()
    cases = cases_of({"buffer.json": json.dumps({"text": text})})
    codec = codec_for(runtime, "json")
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="memory_retained")
    assert outcome.one(codec, "memory_retained").value == pytest.approx(BUFFER, rel=0.1)


@pytest.mark.slow
def test_doubles_in_protobuf_are_seen_wherever_they_are_kept(runtime):
    generator = random.Random(0)
    numbers = json.dumps({"numbers": [generator.random() for _ in range(100_000)]})
    codec = codec_for(runtime, "protobuf")
    cases = cases_of({"numbers.json": numbers})
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="memory_retained")
    assert BUFFER <= outcome.one(codec, "memory_retained").value < 5 * BUFFER


def test_a_full_flatbuffers_read_allocates_and_its_decode_keeps_only_the_buffer(runtime):
    cases = cases_of({"small.json": people(1), "large.json": people(500)})
    codec = codec_for(runtime, "flatbuffers")
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="memory_retained")
    small, large = (
        outcome.one(codec, "memory_allocated", payload=f"{n}.json") for n in ("small", "large")
    )
    # The payload grows 500 times. Allocation shows the read's work without any clock.
    # Rust's accessors are the only ones that need none.
    assert large.value == 0 if runtime.id == "rust" else large.value > 50 * small.value
    # The decoded message points into its buffer, and so holds it.
    [size] = [len(c.bundle.messages[0]) for c in cases if c.bundle.format == "flatbuffers"][1:]
    retained = outcome.one(codec, "memory_retained", payload="large.json")
    assert retained.value == pytest.approx(size, rel=0.1)


def test_figures_are_for_one_message_and_keep_their_group(runtime):
    message = people(10)
    cases = [
        *cases_of({"a.jsonl": message}, group="one"),
        *cases_of({"a.jsonl": "\n".join([message] * 100)}, group="many"),
    ]
    codec = codec_for(runtime, "json")
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="memory_retained")
    one, many = (outcome.one(codec, "memory_retained", group=name) for name in ("one", "many"))
    assert many.value == pytest.approx(one.value, rel=0.25)


def test_a_codec_that_reads_a_long_number_as_a_double_is_lossy(runtime):
    cases = cases_of({"a.json": '{"supply":120450337.123456789012345678,"n":1.5}'})
    codec = codec_for(runtime, "json")
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="decode_read")
    found = outcome.one(codec, "decode_read")
    assert (found.fidelity, [change.path for change in found.changes]) == ("lossy", ["supply"])


def test_an_upload_with_extensions_and_integer_keys_is_timed(runtime):
    content = msgpack.packb({1: 21.3, 2: msgpack.Timestamp(1, 2)}, use_single_float=True)
    codec = codec_for(runtime, "msgpack")
    cases = cases_of({"a.msgpack": content})
    outcome = measure(runtime, cases, profile="quick", codecs=[codec], until="decode_read")
    assert outcome.one(codec, "decode_read").fidelity == "exact"
