import json
import random
import subprocess
from dataclasses import replace

import pytest
from msgspec import structs

from payloadbench import locations
from tests.capnproto import support as capnproto
from tests.measuring.test_shapes import LINE, POINT
from tests.support.api import get, run_to_end
from tests.support.measuring import cases_of, measure, people, verify
from tests.support.stack import running_stack

FBS = """
enum Level : ubyte { Low, High }
struct Point { x: byte; y: double; pair: [short:2]; }
struct Line { ends: [Point:2]; level: Level; }
table Leaf { n: int = 7; maybe: int = null; ratio: float = nan; }
table Note { text: string (required); }
union Any { Leaf, Note, a_b_rule12: Note }
table Root { line: Line; gone: int (deprecated); points: [Point]; data: [ubyte]; one: Any; }
root_type Root;
file_identifier "TEST";
"""


def test_flatbuffers_structs_arrays_and_unions_of_tables(rust):
    documents = [
        {"line": LINE, "points": [POINT], "one_type": "Leaf", "one": {"n": 7, "maybe": 0}},
        {"data": [0, 255], "one_type": "Note", "one": {"text": "a"}},
        {},
    ]
    cases = cases_of({"a.jsonl": "\n".join(map(json.dumps, documents))}, {"a.fbs": FBS})
    assert verify(rust, cases, ["rust/flatbuffers"]) == ({}, {})


def test_only_the_verifier_notices_a_damaged_buffer(rust):
    [case] = [c for c in cases_of({"a.json": '{"a": "text"}'}) if c.bundle.format == "flatbuffers"]
    # The byte after a string must be zero, and reading does not depend on it.
    damaged = case.bundle.messages[0].replace(b"text\0", b"text!")
    case = replace(case, bundle=structs.replace(case.bundle, messages=[damaged]))
    skips, losses = verify(rust, [case], ["rust/flatbuffers*"])
    assert "MissingNullTerminator" in skips.pop(("", "rust/flatbuffers"))
    assert (skips, losses) == ({}, {})


def test_capnp_takes_unions_groups_defaults_and_generics(rust):
    cases = [
        case
        for name, (schema, documents) in capnproto.CASES.items()
        for case in cases_of(
            {"a.jsonl": capnproto.as_json(documents)}, {"a.capnp": schema}, name, message="Root"
        )
    ]
    assert verify(rust, cases, ["rust/capnp"]) == ({}, {})


def test_a_buffer_is_counted_to_a_hundredth_with_every_codec(rust):
    cases = cases_of({"a.json": json.dumps({"text": random.Random(0).randbytes(400_000).hex()})})
    outcome = measure(rust, cases, profile="quick", until="memory_retained")
    retained = {each.codec: each.value for each in outcome.all(metric="memory_retained")}
    usual = [codec.id for codec in rust.codecs() if codec.format and codec.name != "prost-bytes"]
    # ciborium reads text in pieces, into a String that doubles.
    expected = dict.fromkeys(usual, 800_000) | {"rust/ciborium": 2**20}
    assert retained == pytest.approx(expected, rel=0.01)


def test_a_worker_builds_for_release_in_its_sandbox(rust):
    with running_stack(env={"PAYLOADBENCH_RUNTIMES": "rust"}) as stack:
        codecs = "rust/serde-json,rust/prost,rust/flatbuffers,rust/capnp"
        run = run_to_end(stack.client, {"a.json": people(3)}, profile="quick", codecs=codecs)
        assert (run["status"], run["skipped"]) == ("done", [])
        assert {each["codec"] for each in run["measurements"]} == set(codecs.split(","))
        question = "priority=memory&metric=memory_allocated"
        verdict = get(stack.client, f"/runs/{run['id']}/analysis?{question}")["verdict"]
        assert verdict["pick"]["codec"] == "rust/flatbuffers"


def test_the_sources_are_formatted(rust):
    runner = locations.runner_sources("rust")
    files = [runner / "src/lib.rs", *runner.glob("src/bin/*.rs")]
    subprocess.run(["rustfmt", "--check", "--edition=2021", *files], check=True)
