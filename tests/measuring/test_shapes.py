"""Conformance: every codec of every runtime verifies on awkward payloads and schemas."""

import json
from functools import reduce

import pytest

from tests.support.measuring import cases_of, verify
from tests.support.tuning import tuned_cases

NAMES = (
    *("class", "from", "None", "def", "self", "value", "item", "field", "leaf", "type", "int"),
    *("read", "write", "encode", "build", "list", "msgspec", "constructor", "toString", "new"),
    *("_private", "__class__", "a b", "9lives", "", "naïve", "日本", "xml", "entry", "key", "{x}"),
)
HOSTILE = ('"""', "'); raise SystemExit #", "a\nb", "back\\slash", "${x}", "`", "*/", "%d")


def nest(wrap, depth):
    return reduce(lambda inner, level: wrap(inner, level), range(depth), 1)


DOCUMENTS = {
    "names": {name: index + 1 for index, name in enumerate(NAMES)},
    "names of records": {name: {f"k{i}": [i, 1]} for i, name in enumerate(NAMES)},
    "text that looks like code": {name: {"text": name, name: 1.5} for name in HOSTILE},
    "root list": [{"a": 1}, {"a": 2, "b": "x"}, None],
    "root text": "text",
    "root null": None,
    "empty": {"object": {}, "list": [], "text": "", "zero": 0, "no": False, "nothing": None},
    "mixed": {"items": [1, "two", 3.5, True, None, [4], {"five": 5}, []]},
    "lists of lists": {"grid": [[1, 2], [], [3]], "cube": [[[1.5]], [[], [2.5]]]},
    "maps": {"by_id": {"1001": {"n": 1}, "1002": None}, "labels": {"a/b": "c", "d/e": ""}},
    "thread": {"n": 1, "replies": [{"n": 2, "replies": [{"n": 3, "replies": []}]}]},
    "deep lists": nest(lambda inner, _: [inner], 28),
    "deep records": nest(lambda inner, level: {f"level{level}": inner}, 28),
    "root array": [n / 7 for n in range(2000)],
    "wide": {f"field{number}": number for number in range(300)},
    "text": {"texts": ["😀", "<&>\"'", " padded ", "line\r\nbreak\t", "007", "true", "\u2028"]},
    "numbers": {"low": -(2**31), "high": 2**53, "tiny": 5e-324, "huge": 1e308, "mix": [1, 2.5]},
    "long arrays": {
        "rows": [{"singles": [n / 4 for n in range(2000)], "doubles": [n / 7 for n in range(2000)]}]
    },
}
PROTO = """
syntax = "proto2";
import "google/protobuf/struct.proto";
message Root {
  enum Colour { RED = 1; None = 2; }
  optional Colour colour = 1 [default = RED];
  oneof pick { string from = 2; Root lambda = 3; }
  map<int32, Root> children = 4;
  map<bool, bytes> flags = 5;
  optional google.protobuf.Struct extra = 6;
  optional float ratio = 7 [default = inf];
  extensions 100 to 200;
}
extend Root { repeated int32 marks = 100; optional Root twin = 101; }
"""
FBS = """
enum Level : ubyte { Low, High }
struct Point { x: byte; y: double; pair: [short:2]; }
struct Line { ends: [Point:2]; level: Level; }
table Leaf { n: int = 7; maybe: int = null; }
union Any { Leaf, Line, Text: string }
table Root { line: Line; points: [Point]; data: [ubyte]; flags: [bool]; one: Any; all: [Any]; }
root_type Root;
file_identifier "TEST";
"""
POINT = {"x": -1, "y": 0.5, "pair": [2, 3]}
LINE = {"ends": [POINT, POINT], "level": "High"}
THRIFT = """
struct Key { 1: i32 id }
union Either { 1: string from, 2: Key read }
struct Root {
  1: required i16 version = 3
  2: set<string> tags
  3: map<double, list<binary>> buckets
  4: list<Either> self
}
"""
AVRO = {
    "type": "record",
    "name": "shop.Root",
    "fields": [
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["A", "B"]}},
        {"name": "next", "type": ["Root", "null"]},
        {"name": "note", "type": "string", "default": "none"},
        {
            "name": "things",
            "type": {
                "type": "array",
                "items": [
                    "null",
                    "State",
                    "long",
                    {"type": "record", "name": "Cat", "fields": [{"name": "n", "type": "int"}]},
                    {"type": "record", "name": "Dog", "fields": [{"name": "m", "type": "int"}]},
                    {"type": "map", "values": "double"},
                ],
            },
        },
    ],
}
WITHOUT_EXTENSIONS = ("go/vtprotobuf", "ruby/protobuf", "rust/prost")
WITH_SCHEMAS = {
    "a.proto": (
        PROTO,
        {
            "colour": "None",
            "lambda": {"from": "x"},
            "children": {"-1": {"ratio": 0.1}, "2": {}},
            "flags": {"true": "AAE="},
            "extra": {"a": [1, "b", None, {"c": False}]},
        },
    ),
    "extensions.proto": (PROTO, {"[marks]": [1, 2], "[twin]": {"colour": "RED"}}),
    "a.fbs": (
        FBS,
        {
            "line": LINE,
            "points": [POINT, POINT],
            "data": [0, 255],
            "flags": [True, False],
            "one_type": "Leaf",
            "one": {"n": 7, "maybe": 0},
            "all_type": ["Line", "Text", "Leaf"],
            "all": [LINE, "text", {"n": 0}],
        },
    ),
    "a.thrift": (
        THRIFT,
        {
            "tags": ["b", "a"],
            "buckets": [{"key": 0.5, "value": ["AAE="]}],
            "self": [{"from": "x"}, {"read": {"id": 1}}],
        },
    ),
    "a.avsc": (
        json.dumps(AVRO),
        {
            "at": 1700000000000,
            "state": "B",
            "next": {"at": 1, "state": "A", "next": None, "things": []},
            "things": [None, "A", 5, {"n": 1}, {"m": 2}, {"map": {"x": 0.5}}],
        },
    ),
}


@pytest.fixture(scope="module")
def cases():
    found = []
    for name, document in DOCUMENTS.items():
        found += cases_of({"payload.json": json.dumps(document)}, group=name)
    for name, (schema, document) in WITH_SCHEMAS.items():
        found += cases_of({"payload.json": json.dumps(document)}, {name: schema}, group=name)
    return found + tuned_cases()


def test_the_shapes_reach_every_codec(runtime, cases):
    formats = {case.bundle.format for case in cases}
    assert {codec.format for codec in runtime.codecs() if codec.format} <= formats


def test_every_codec_gives_every_shape_back(runtime, cases):
    skips, losses = verify(runtime, cases)
    for codec in WITHOUT_EXTENSIONS:
        if codec.startswith(f"{runtime.id}/"):
            assert "sets an extension" in skips.pop(("extensions.proto", codec))
    if runtime.id == "rust":
        for codec in ("rust/flatbuffers", "rust/flatbuffers-unchecked"):
            assert "no vectors of unions" in skips.pop(("a.fbs", codec))
    if runtime.id == "jvm":
        for codec in ("jvm/thrift-compact", "jvm/thrift-binary"):
            assert "loops in loops" in skips.pop(("deep lists", codec))
        for codec in ("jvm/kotlinx-json", "jvm/kotlinx-protobuf"):
            assert "a record of 300 fields" in skips.pop(("wide", codec))
    assert (skips, losses) == ({}, {})
