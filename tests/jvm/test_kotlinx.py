"""The limits of kotlinx.serialization, and the keeping of what the Kotlin compiler makes."""

import json
from unittest import mock

import pytest

from payloadbench.errors import UnsupportedError
from payloadbench_worker import measuring
from payloadbench_worker.conductor.partial import partial_cases
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.catalog import write_program
from tests.support.api import run_to_end
from tests.support.measuring import cases_of, verify

NUMBERS = """
syntax = "proto3";
enum Mood { option allow_alias = true; CALM = 0; QUIET = 0; LOW = -1; HIGH = 7; }
message Root {
  sint32 a = 1; sint64 b = 2; fixed32 c = 3; sfixed64 d = 4; uint32 e = 5; uint64 f = 6;
  repeated sint32 unpacked = 7 [packed = false];
  repeated Mood moods = 8;
  repeated Mood loose = 14 [packed = false];
  map<sint32, sint64> same = 9;
  map<string, fixed64> named = 10;
  optional int32 zero = 11;
  Mood unset = 12;
  bytes no_bytes = 13;
  repeated bytes blobs = 500;
}
"""


def protobuf_case(schema, document, group=""):
    cases = cases_of({"a.json": json.dumps(document)}, {"a.proto": schema}, group, message="Root")
    [case] = [case for case in cases if case.bundle.format == "protobuf"]
    return case


def test_every_encoding_of_a_number(jvm):
    document = {
        "a": -1,
        "b": -(2**63),
        "c": 2**32 - 1,
        "d": -2,
        "e": 2**32 - 1,
        "f": 2**64 - 1,
        "unpacked": [-3, 3],
        "moods": ["LOW", "CALM", "HIGH"],
        "same": {"-4": -5},
        "named": {"k": 6},
        "zero": 0,
        "loose": ["HIGH", "LOW"],
        "blobs": ["", "AAE="],
    }
    cases = [protobuf_case(NUMBERS, document), protobuf_case(NUMBERS, {"moods": [3]}, "unnamed")]
    skips, losses = verify(jvm, cases, ["jvm/kotlinx-protobuf"])
    assert "enum" in skips.pop(("unnamed", "jvm/kotlinx-protobuf"))
    assert (skips, losses) == ({}, {})


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ("repeated sint32 n = 1 [packed = true];", "would misread"),
        ("repeated fixed64 n = 1 [packed = true];", "would misread"),
        ("map<int32, sint64> n = 1;", "one integer encoding"),
        ("map<fixed32, bool> n = 1;", "one integer encoding"),
        ("optional group N = 1 {}", "groups"),
    ],
)
def test_what_the_library_cannot_say_is_refused(jvm, field, reason):
    case = protobuf_case(f'syntax = "proto2"; message Root {{ {field} }}', {})
    with pytest.raises(UnsupportedError, match=reason):
        write_program("kotlinx-protobuf", case.schema)


def test_a_partial_read_declares_only_its_fields(jvm):
    cases = cases_of({"a.json": '{"wanted": 1, "other": 2}'}, read_paths=["wanted"])
    schemas = {case.bundle.format: case.schema for case in partial_cases(cases)}
    for format_ in ("json", "protobuf"):
        code = write_program(f"kotlinx-{format_}", schemas[format_]).timed_code
        assert ("val wanted" in code, "val other" in code) == (True, False)


def test_the_widest_record_that_a_constructor_takes(jvm):
    """A double fills two of its 255 slots."""
    widest = {f"k{n}": 0.1 for n in range(124)} | {"text": "a"}
    cases = [
        *cases_of({"a.json": json.dumps(widest)}, group="fits"),
        *cases_of({"a.json": json.dumps(widest | {"more": "b"})}, group="wider"),
    ]
    skips, losses = verify(jvm, cases, ["jvm/kotlinx-json"])
    assert "a record of 126 fields" in skips.pop(("wider", "jvm/kotlinx-json"))
    assert (skips, losses) == ({}, {})


def test_a_known_schema_is_not_compiled_again(jvm, light_stack, tmp_path):
    plans = []

    def begin(*arguments, original=measuring._begin):
        plans.append(original(*arguments))
        return plans[-1]

    with light_stack(runtimes=("jvm",)) as stack, mock.patch.object(measuring, "_begin", begin):
        for number in (1, 2):
            payload = {"a.json": json.dumps({"id": number, "tags": ["a"] * number})}
            run = run_to_end(stack.client, payload, profile="quick", codecs="jvm/kotlinx-json")
            assert (run["status"], run["skipped"]) == ("done", [])
            assert {each["codec"] for each in run["measurements"]} == {"jvm/kotlinx-json"}
    assert [len(plan.compiled) for plan in plans] == [0, 1]

    [codec] = [each for each in jvm.codecs() if each.id == "jvm/kotlinx-json"]
    with mock.patch.object(toolbox, "kotlinc") as kotlinc:
        list(Stage(plans[1], jvm, tmp_path).add(codec))
    assert not kotlinc.called
    assert list(tmp_path.glob("*/classes/**/*Dto$$serializer.class"))
