import json
import random
import subprocess

import pytest

from payloadbench import locations
from payloadbench_worker.conductor.plan import select_codecs
from payloadbench_worker.runtimes.go.transports import TRANSPORTS
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure, people, verify
from tests.support.pace import hurry

DOCUMENT_CODECS = ["go/json", "go/msgpack", "go/cbor"]


def test_a_transport_runs_only_when_it_is_named():
    def transports(patterns):
        return [each.id for each in select_codecs(RUNTIMES["go"], patterns) if each.transport]

    assert transports([]) == transports(["*"]) == transports(["go/*", "go/http*"]) == []
    assert transports(["*", "go/grpc"]) == ["go/grpc"]


def test_every_transport_delivers_each_of_a_payloads_messages(go):
    # The last is beyond gRPC's default limit of 4 MB.
    rows = [
        {"text": text, "values": [n / 4 for n in range(2000)]} for text in ("a", "b" * 5_000_000)
    ]
    cases = cases_of({"rows.jsonl": "\n".join(map(json.dumps, rows))})
    assert {"json-base64", "protobuf-bytes"} <= {case.bundle.format for case in cases}
    assert verify(go, cases, [f"go/{name}" for name in TRANSPORTS]) == ({}, {})


def test_a_round_trip_is_the_only_metric(go):
    cases = cases_of({"small.json": people(1), "large.json": people(2000)})
    outcome = measure(hurry(go), cases, profile="quick", codecs=["go/http1-json"])
    assert not outcome.skipped
    assert [each.metric for each in outcome.all()] == ["round_trip"] * 2


def test_optional_and_punctuated_keys_stay_on_structs(go):
    full = {"dc:title": "", "a(b)": 0, "@id": False, "é": [], "any": {"x": 1}, "mixed": 0}
    cases = cases_of({"a.json": json.dumps([full, {"mixed": ""}, {}])})
    assert verify(go, cases, DOCUMENT_CODECS) == ({}, {})
    [case] = [case for case in cases if case.bundle.format == "json"]
    code = go.generate(go.codecs()[0], case.schema).timed_code
    assert '`json:"dc:title,omitzero"`' in code


def test_a_files_name_and_json_names_never_reach_the_code(go):
    schema = 'syntax = "proto3"; message A { int32 n = 1 [json_name = "a`b"]; }'
    cases = cases_of({"a.json": '{"n": 1}'}, {"quarterly.proto": schema})
    [case] = [case for case in cases if case.bundle.format == "protobuf"]
    [codec] = select_codecs(go, ["go/protobuf"])
    code = b"".join(go.generate(codec, case.schema).files.values())
    assert b"quarterly" not in code
    assert b"a`b" not in code
    assert verify(go, [case], ["go/protobuf"]) == ({}, {})


def test_allocation_is_counted_exactly(go):
    text = random.Random(0).randbytes(400_000).hex()
    cases = cases_of({"a.json": json.dumps({"text": text})})
    outcome = measure(go, cases, profile="quick", codecs=["go/protobuf"], until="memory_allocated")
    assert outcome.one("go/protobuf", "memory_allocated").value == pytest.approx(800_000, rel=0.02)


def test_the_sources_are_formatted(go):
    folders = [locations.runner_sources("go"), locations.sources() / "benchmarks"]
    assert subprocess.check_output(["gofmt", "-l", *folders], text=True) == ""
