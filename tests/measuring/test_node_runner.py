"""What is particular to JavaScript: wide integers, inherited names and memory off the heap."""

import json
import random

import msgpack
import pytest

from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure, verify
from tests.support.pace import hurry

NODE = hurry(RUNTIMES["node"])
BUFFER = 800_000

pytestmark = pytest.mark.usefixtures("js_runner")


def outcome_of(document, schemas=None):
    skips, losses = verify(NODE, cases_of({"a.json": json.dumps(document)}, schemas))
    return tuple({codec: said for (_, codec), said in each.items()} for each in (skips, losses))


def test_only_json_rounds_wide_integers():
    wide = [2**63 - 1, -(2**63), 2**53 + 1, -(2**52) - 3, 1_700_000_000_000, 0]
    skips, losses = outcome_of({"ids": wide, "unsigned": 2**64 - 1})
    assert skips == {}
    assert list(losses) == ["node/json"]
    assert "holds large integers as doubles" in losses["node/json"][0]


def test_flatc_s_builder_drops_the_sign_of_zero():
    skips, losses = outcome_of({"zero": -0.0})
    assert skips == {}
    assert losses == {"node/flatbuffers": ["Lossy: the library changed 1 value when writing."]}


def test_names_that_objects_inherit_are_plain_fields():
    names = [
        "constructor",
        "toString",
        "toJSON",
        "valueOf",
        "hasOwnProperty",
        "prototype",
        "length",
    ]
    assert outcome_of([{name: f"text {name}" for name in names}, {}]) == ({}, {})


def test_a_proto_key_is_read_or_its_library_is_named():
    skips, losses = outcome_of({"__proto__": {"polluted": "yes"}, "b": 1})
    assert losses == {}
    assert skips.keys() == {"node/msgpackr", "node/cbor-x"}
    assert all("renames the key __proto__" in reason for reason in skips.values())


def test_avro_names_that_only_avsc_refuses():
    fields = [{"name": name, "type": "int"} for name in ("runs-on", "$let", "__proto__")]
    schema = json.dumps({"type": "record", "name": "Job", "fields": fields})
    skips, losses = outcome_of({"runs-on": 1, "$let": 2, "__proto__": 3}, {"job.avsc": schema})
    assert "node/avsc" not in skips | losses


@pytest.mark.slow
def test_a_buffer_off_the_heap_is_counted():
    cases = cases_of({"a.msgpack": msgpack.packb({"data": random.Random(0).randbytes(BUFFER)})})
    codecs = ["node/avsc", "node/protobufjs", "node/gzip"]
    outcome = measure(NODE, cases, profile="quick", codecs=codecs, until="memory_retained")
    # avsc copies the bytes into a new buffer, and protobufjs points into its input.
    for metric in ("memory_allocated", "memory_retained"):
        assert outcome.one("node/avsc", metric).value == pytest.approx(BUFFER, rel=0.1)
    assert outcome.one("node/protobufjs", "memory_allocated").value < BUFFER / 100
    assert outcome.one("node/protobufjs", "memory_retained").value == pytest.approx(BUFFER, rel=0.1)
    # zlib writes the output in chunks, and then joins them.
    decompressing = outcome.one("node/gzip", "memory_decompress", format="protobuf")
    assert decompressing.value == pytest.approx(2 * BUFFER, rel=0.1)
