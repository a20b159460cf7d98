"""Payloads with an uploaded schema: roots, keys, refusals and fidelity."""

import json

import pytest

from payloadbench.errors import InputError
from payloadbench.formats.registry import LANGUAGES
from payloadbench.prepare.events import Job, Upload
from tests.support.prepared import prepare_files, prepare_job


def with_proto(document, body, **options):
    schema = f'syntax = "proto3";\nimport "google/protobuf/struct.proto";\n{body}'
    return prepare_files({"a.json": json.dumps(document)}, {"s.proto": schema}, **options)


def refusal(*arguments, **options):
    with pytest.raises(InputError) as raised:
        with_proto(*arguments, **options)
    return raised.value


def changes(prepared, format_="protobuf"):
    return [(c.path, c.kind, c.count) for c in prepared.size(format_).changes]


@pytest.mark.parametrize(
    ("field", "value", "expected"),
    [
        ("int32", 2**31, "to 2147483647"),
        ("uint64", -1, "from 0"),
        ("int32", True, "an integer"),
        ("int32", "seven", "an integer"),
        ("string", 7, "a string"),
        ("bool", 1, "true or false"),
        ("bytes", "not base64!", "base64"),
        ("float", 1e39, "float32"),
        ("Inner", 5, "an object"),
        ("repeated int32", 5, "a list"),
    ],
)
def test_a_contradiction_names_file_path_value_and_expectation(field, value, expected):
    body = f"message Inner {{ int32 n = 1; }} message Row {{ {field} x = 1; }}"
    error = refusal({"rows": [{}, {"x": value}]}, body + "message M { repeated Row rows = 1; }")
    for part in ("a.json", "rows[1].x", json.dumps(value), expected):
        assert part in error.detail


def test_a_contradiction_in_json_lines_has_its_line():
    with pytest.raises(InputError) as raised:
        prepare_files(
            {"a.jsonl": '{"n":1}\n\n{"n":"x"}'}, {"s.proto": "message M { optional int32 n = 1; }"}
        )
    assert raised.value.line == 3


def test_two_fields_of_one_oneof_are_refused():
    body = "message M { oneof x { int32 a = 1; int32 b = 2; } }"
    assert "only one of a and b" in refusal({"a": 1, "b": 2}, body).detail


def test_a_payload_of_which_nothing_binds_is_refused():
    assert "No key" in refusal({"x": 1}, "message M { int32 a = 1; }").detail


def test_keys_bind_loosely_with_a_note_but_never_displace_an_exact_key():
    body = "message M { int32 eyeColor = 1; }"
    prepared = with_proto({"eye_color": 1}, body)
    assert (prepared.size("protobuf").bytes, changes(prepared)) == (2, [])
    assert "eye_color → eyeColor" in prepared.read.notes[0]
    both = with_proto({"eye_color": 1, "eyeColor": 300}, body)
    assert (both.size("protobuf").bytes, changes(both)) == (3, [("eye_color", "dropped", 1)])


def test_the_root_is_the_only_type_that_fits():
    body = "message A { int32 a = 1; } message B { string a = 1; } message C { int32 c = 1; }"
    assert with_proto({"a": "x"}, body).schemas["protobuf"].model.root.name == "B"


def test_types_that_fit_alike_are_listed():
    body = "package p; message A { int32 a = 1; } message B { int32 a = 20; }"
    assert refusal({"a": 1}, body).roots == ["p.A", "p.B"]
    assert with_proto({"a": 1}, body, message="B").size("protobuf").bytes == 3
    assert "p.A" in refusal({"a": 1}, body, message="Missing").detail


def test_a_root_array_binds_to_a_message_with_one_list():
    body = "message U { int32 id = 1; } message Us { repeated U users = 1; }"
    prepared = with_proto([{"id": 1}, {"id": 2}], body)
    assert (prepared.size("protobuf").bytes, changes(prepared)) == (8, [])


@pytest.mark.parametrize("others", ["", "message V { string name = 1; }"])
def test_a_root_array_of_the_schemas_records_is_many_messages(others):
    prepared = with_proto([{"id": 1}, {"id": 2}], "message U { int32 id = 1; }" + others)
    assert (prepared.size("protobuf").messages, prepared.size("protobuf").bytes) == (2, 4)
    assert "each item" in prepared.read.notes[-1]


def test_rounded_floats_are_one_line():
    prepared = with_proto(
        {"x": [0.123456789012] * 50 + [0.1]}, "message M { repeated float x = 1; }"
    )
    assert changes(prepared) == [("x[]", "rounded", 50)]
    assert prepared.size("protobuf").notes == ["x[]: 50 values rounded."]


def test_a_struct_reports_its_own_keys_and_keeps_its_nulls():
    document = {"s": {"id": 2**53 + 1, "none": None, "list": [None]}}
    prepared = with_proto(document, "message M { google.protobuf.Struct s = 1; }")
    assert prepared.skipped == []
    assert changes(prepared) == changes(prepared, "flatbuffers") == [("s.id", "rounded", 1)]


def test_null_and_default_trade_places_with_a_note():
    prepared = with_proto({"a": None, "b": []}, "message M { int32 a = 1; repeated int32 b = 2; }")
    assert prepared.size("protobuf").fidelity == "exact"
    assert len(prepared.size("protobuf").notes) == 2


def test_unfilled_fields_are_listed():
    body = "message L { int32 a = 1; int32 b = 2; } message M { repeated L l = 1; L spare = 2; }"
    assert with_proto({"l": [{"a": 1}]}, body).read.unfilled == ["spare", "l[].b"]


def test_each_language_is_used_for_its_own_format():
    schemas = {
        "s.proto": 'syntax = "proto3"; message M { fixed64 n = 1; }',
        "s.thrift": "struct M { 1: i8 n }",
    }
    prepared = prepare_files({"a.json": '{"n":1}'}, schemas)
    assert (prepared.size("protobuf").bytes, prepared.size("thrift-binary").bytes) == (9, 5)
    origins = [prepared.schemas[format_].origin for format_ in ("thrift-compact", "avro")]
    assert origins == ["uploaded", "derived"]


def test_a_derived_proto_uses_zigzag_where_negatives_occur():
    prepared = prepare_files(
        {"a.json": '{"a":-1,"b":1}'}, {"s.thrift": "struct M {1: i32 a 2: i32 b}"}
    )
    assert prepared.size("protobuf").bytes == 4


@pytest.mark.parametrize("language", [id_ for id_ in LANGUAGES if id_ not in ("openapi", "xsd")])
def test_an_inferred_schema_uploaded_again_gives_the_same_bytes(language):
    document = {"a": [1, None, "x", [2]], "b": {"1": [None], "2": []}, "User-Agent": {"c": -1}}
    payloads = {"a.json": json.dumps(document)}
    format_ = "thrift-compact" if language == "thrift" else language
    first = prepare_files(payloads)
    again = prepare_files(payloads, first.schemas[format_].files)
    assert again.of(format_).bundle.messages == first.of(format_).bundle.messages
    assert again.skipped == []
    assert {found.size.fidelity for found in again.encoded} == {"exact"}


def test_a_generated_sample_is_labelled_and_stable_per_field():
    def sample(extra):
        body = f"message M {{ string name = 1; {extra} repeated M kids = 3; int64 id = 4; }}"
        prepared = prepare_files({}, {"s.proto": f'syntax = "proto3"; {body}'})
        assert prepared.read.payloads[0].generated
        return json.loads(prepared.of("json").bundle.messages[0])

    before, after = sample(""), sample("double price = 2;")
    assert after.pop("price") > 0
    assert after == before != {}


def test_a_schema_that_requires_itself_has_no_sample():
    with pytest.raises(InputError, match="without end"):
        prepare_files({}, {"s.proto": "message M { required M next = 1; }"})


def test_a_breakdown_spells_paths_as_the_payload_does():
    prepared = with_proto({"gift_note": "x"}, "message M { string gift_note = 1; }")
    assert [row.path for row in prepared.of("protobuf").breakdown] == ["gift_note"]


def test_a_sample_fills_nested_buffers_and_a_list_of_unions_may_hold_none():
    schema = {
        "s.fbs": """table A { n: int; } union U { A }
            table M { inner: [ubyte] (nested_flatbuffer: "A"); all: [U]; } root_type M;"""
    }
    sample = prepare_files({}, schema)
    assert (sample.skipped, changes(sample)) == ([], [])
    assert json.loads(sample.of("json").bundle.messages[0])["inner"]["n"] > 0
    payload = {"a.json": '{"all_type": ["NONE", "A"], "all": [null, {"n": 1}]}'}
    assert changes(prepare_files(payload, schema), "flatbuffers") == []


def test_schema_files_that_lost_their_folders_may_share_a_name():
    def file(package, rest=""):
        return f'syntax = "proto3"; package {package}; {rest}'.encode()

    main = 'import "a/types.proto"; import "b/types.proto"; message M { a.T a = 1; b.T b = 2; }'
    schemas = [
        Upload("main.proto", file("m", main)),
        Upload("types.proto", file("a", "message T { int32 n = 1; }")),
        Upload("types.proto", file("b", "message T { fixed64 n = 1; }")),
    ]
    job = Job([Upload("a.json", b'{"a":{"n":1},"b":{"n":1}}')], schemas)
    assert prepare_job(job).size("protobuf").bytes == 15
