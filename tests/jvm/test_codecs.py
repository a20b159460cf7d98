"""What is awkward for Java and its libraries alone. `tests/measuring` has the rest."""

import json

import msgpack
import pytest

from tests.support.measuring import cases_of, measure, verify

SCHEMALESS = ["jvm/jackson*", "jvm/moshi", "jvm/gson", "jvm/kotlinx-json", "jvm/msgpack", "jvm/xml"]


def test_names_that_generators_would_confuse(jvm):
    keys = ["tags_count", "mutable_by_id", "set_on", "on", "a1b", "a_1_b", "com", "\\u0022", "\0"]
    keys += ["is_on", "$on", "\f"]
    document = dict.fromkeys(keys, True) | {
        "tags": ["a"],
        "by_id": {"1001": 1, "1002": 2},
        **{name: {name: 1} for name in ("string", "builder", "program", "schema", "table")},
    }
    assert verify(jvm, cases_of({"a.json": json.dumps(document)})) == ({}, {})


def test_wide_integers_and_bytes(jvm):
    document = {"wide": [1, 2**64 - 1], "low": -(2**63), "mixed": [2**60 + 1, "a", b"\1"], "b": b""}
    skips, losses = verify(jvm, cases_of({"a.msgpack": msgpack.packb(document)}), SCHEMALESS)
    assert skips == {}
    # Moshi holds a number of unknown type as a double.
    assert list(losses) == [("", "jvm/moshi")]


GROUPS = """
syntax = "proto2";
message Root {
  repeated group Part = 1 { required uint32 n = 2; }
  repeated fixed64 packed = 3 [packed = true];
}
"""
SLOTS = """
enum Bits : ulong (bit_flags) { Low, High = 63 }
struct Wide (force_align: 16) { a: ushort; b: uint; }
table Root {
  old: int (deprecated); a: ubyte = 200; b: ushort = 65535; c: uint = 4294967295;
  d: ulong = 18446744073709551615; e: float = nan; f: Bits = High; g: [uint]; h: Wide;
  name: string (required); yes: bool = true;
}
root_type Root;
"""
UNNUMBERED = "struct Root { uuid id, list<i8> small, map<list<i16>, set<binary>> deep }"
RECORDS = {
    "type": "array",
    "items": {
        "type": "record",
        "name": "Row",
        "fields": [
            {"name": "key", "type": ["null", {"type": "fixed", "name": "Key", "size": 2}]},
            {"name": "none", "type": "null"},
            {"name": "tags", "type": {"type": "array", "items": "string"}, "default": ["a"]},
        ],
    },
}


@pytest.mark.parametrize(
    ("name", "schema", "document", "codecs", "skipped"),
    [
        (
            "a.proto",
            GROUPS,
            {"part": [{"n": 2**32 - 1}], "packed": [2**64 - 1]},
            ["jvm/protobuf*", "jvm/wire"],
            {("", "jvm/wire"): "Wire does not have Protobuf's groups."},
        ),
        (
            "a.fbs",
            SLOTS,
            {"a": 255, "c": 7, "g": [2**32 - 1], "h": {"a": 65535, "b": 2**31}, "name": ""},
            ["jvm/flatbuffers"],
            {},
        ),
        (
            "a.thrift",
            UNNUMBERED,
            {
                # libthrift 0.22 puts a uuid's bytes in other orders, which leave this one alike.
                "id": "00112233-3322-1100-0011-223333221100",
                "small": [-1],
                "deep": [{"key": [1], "value": ["AAE="]}],
            },
            ["jvm/thrift-*"],
            {},
        ),
        ("a.avsc", json.dumps(RECORDS), [{"key": "ab"}, {"tags": []}], ["jvm/avro"], {}),
    ],
    ids=["proto", "fbs", "thrift", "avro"],
)
def test_corners_of_each_language(jvm, name, schema, document, codecs, skipped):
    cases = cases_of({"a.json": json.dumps(document)}, {name: schema})
    assert verify(jvm, cases, codecs) == (skipped, {})


def test_reading_is_not_optimised_away(jvm):
    """Nothing but `read` makes FlatBuffers' strings, so an elided read would allocate none."""
    cases = cases_of({"a.json": json.dumps({"texts": ["x" * 1000] * 100})})
    codec = "jvm/flatbuffers"
    outcome = measure(jvm, cases, profile="quick", codecs=[codec], until="memory_allocated")
    assert outcome.one(codec, "memory_allocated").value >= 100_000
