"""Inferred schemas are those that a careful engineer would write."""

import json
import struct
from random import Random

import pytest

from payloadbench.formats.registry import FORMATS, LANGUAGES
from payloadbench.model.binding import Binder
from payloadbench.model.inference import infer
from tests.support.prepared import USUAL_FORMATS, prepare_files

SINGLES = [struct.unpack("f", struct.pack("f", Random(n).random()))[0] for n in range(100)]


def inferred(*documents):
    return prepare_files({"order.jsonl": "\n".join(map(json.dumps, documents))})


@pytest.mark.parametrize(
    ("documents", "line"),
    [
        ([{"n": 2**31 - 1}], "int32 n = 1;"),
        ([{"n": 2**31}], " int64 n = 1;"),
        ([{"n": 2**63}], "uint64 n = 1;"),
        ([{"n": 1}, {"n": -1}], "sint32 n = 1;"),
        ([{"n": 1}, {}], "optional int32 n = 1;"),
        ([{"n": [0.5, 0.25]}], "repeated double n = 1;"),
        ([{"n": SINGLES}], "repeated float n = 1;"),
        ([{"n": [19.99] * 100}], "repeated double n = 1;"),
        ([{"lineItems": [{"a": 1}]}], "repeated LineItem line_items = 1;"),
        ([{"byDay": {"2025-01-01": 1}}], "map<string, int32> by_day = 1;"),
        ([{"dependencies": {"left": "1", "right": "2"}}], "map<string, string> dependencies"),
        ([{"size": {"width": 1, "height": 2}}], "Size size = 1;"),
        ([{"id": 1, "replies": [{"id": 2, "replies": []}]}], "repeated Order replies = 2;"),
    ],
)
def test_inferred_proto(documents, line):
    assert line in inferred(*documents).schema_text("protobuf")


def test_keys_that_keep_changing_are_a_map():
    documents = [{"scores": {f"{word}{tail}": 1 for tail in "abc"}} for word in "vwxyz"]
    assert "map<string, int32> scores" in inferred(*documents).schema_text("protobuf")


def test_a_long_array_of_numbers_adds_two_formats():
    prepared = inferred({"values": SINGLES})
    assert prepared.size("protobuf-bytes").bytes == prepared.size("protobuf").bytes == 403
    assert prepared.size("json-base64").bytes == len('{"values":""}') + 536
    assert {found.size.fidelity for found in prepared.encoded} == {"exact"}
    assert len(inferred({"values": SINGLES[:99]}).encoded) == len(USUAL_FORMATS)


def test_json_and_xml_are_written_as_documented():
    prepared = inferred({"b": [1.5, None], "a b": "é<\r", "m": {"1": True}})
    assert prepared.of("json").bundle.messages == [
        '{"b":[1.5,null],"a b":"é<\\r","m":{"1":true}}'.encode()
    ]
    assert prepared.of("xml").bundle.messages[0].decode() == (
        '<payload><b><item>1.5</item><item nil="true"/></b><entry key="a b">é&lt;&#13;</entry>'
        '<m><entry key="1">true</entry></m></payload>'
    )


@pytest.mark.parametrize(
    ("text", "lossy"),
    [('{"a":"\\u0000"}', {"xml"}), ('{"a":NaN}', {"json"}), (f'{{"a":{2**70 + 1}}}', {"msgpack"})],
)
def test_only_the_format_that_cannot_hold_a_value_is_lossy(text, lossy):
    sizes = [found.size for found in prepare_files({"a.json": text}).encoded]
    assert {size.format for size in sizes if size.fidelity == "lossy"} == lossy


def test_many_messages_are_compressed_one_by_one():
    one, three = inferred({"a": "x"}).size("json"), inferred(*[{"a": "x"}] * 3).size("json")
    assert (three.messages, three.bytes) == (3, 27)
    assert three.compressed == {name: size * 3 for name, size in one.compressed.items()}


def test_bytes_are_broken_down_by_path():
    prepared = inferred({"rows": [{"id": 1}, {"id": 300}]})

    def rows(format_):
        return {r.path: (r.key_bytes, r.value_bytes) for r in prepared.of(format_).breakdown}

    assert rows("json") == {
        "(root)": (2, 0),
        "rows": (10, 0),
        "rows[]": (4, 0),
        "rows[].id": (10, 4),
    }
    assert rows("msgpack")["rows[].id"] == (6, 4)
    assert rows("protobuf") == {"rows[]": (4, 0), "rows[].id": (2, 3)}


FLAGS = {f"enable_{a}_{b}": a < b for a in "abcdefgh" for b in "stuvwxy"}


def test_feature_flags_are_a_map_with_both_figures_and_the_choice_is_the_user_s():
    files = {"a.json": json.dumps({"user": {"id": 1, "on": FLAGS}})}
    as_map, as_record = prepare_files(files), prepare_files(files, records=["user.on"])
    assert "map<string, bool> on" in as_map.schema_text("protobuf")
    assert "bool enable_a_s = 1" in as_record.schema_text("protobuf")
    for prepared in (as_map, as_record):
        (call,) = prepared.read.payloads[0].close_calls
        assert (call.path, call.is_map) == ("user.on", prepared is as_map)
        for format_ in ("protobuf", "avro"):
            assert call.as_map[format_] == as_map.size(format_).bytes
            assert call.as_record[format_] == as_record.size(format_).bytes
    assert "57 B as a record" in as_map.read.notes[0]
    assert as_map.size("xml").bytes == as_record.size("xml").bytes


@pytest.mark.parametrize(("key", "calls"), [("System.Part{}", 1), ("2026-03-{:02}", 0)])
def test_a_map_by_its_name_alone_is_a_close_call(key, calls):
    document = {"dependencies": {key.format(n): "4.0" for n in range(1, 15)}}
    prepared = prepare_files({"a.json": json.dumps(document)})
    assert "map<string, string> dependencies" in prepared.schema_text("protobuf")
    assert [c.path for c in prepared.read.payloads[0].close_calls] == ["dependencies"] * calls


def test_a_close_call_that_moves_little_is_not_raised_and_a_stray_path_is():
    prepared = prepare_files({"a.json": json.dumps({"t": "x" * 20_000, "on": FLAGS})}, maps=["no"])
    assert prepared.read.payloads[0].close_calls == []
    assert [note[:41] for note in prepared.read.notes] == [
        "`maps` and `records` change nothing at no"
    ]


def events(shapes, flat=False):
    draw = Random(shapes)
    for number in range(shapes * 2):
        kind = number % shapes
        data = {
            f"{word}_{'abcdefghij'[kind % 10]}{'x' * (kind // 10)}": draw.randrange(60)
            for word in ("a", "b", "c", "d", "e")
        }
        yield {"id": number, "type": f"t{kind:03}"} | (data if flat else {"data": data})


@pytest.mark.parametrize(("shapes", "flat"), [(12, False), (12, True), (200, False), (201, False)])
def test_a_type_that_picks_the_shape_gives_a_union(shapes, flat):
    documents = list(events(shapes, flat))
    schema = LANGUAGES["avro"].derive(infer(documents))
    values = list(map(Binder(schema.model).bind, documents))
    # The id, the type, the branch and five small numbers.
    sizes = [1 + (n > 63) + 5 + 1 + (n % shapes > 63) + 5 for n in range(shapes * 2)]
    assert list(map(len, FORMATS["avro"].coder(schema).encode(values))) == sizes
    assert "t001" not in schema.files["schema.avsc"]


def test_shapes_that_overlap_lose_nothing_in_any_format():
    odd = [{"a_a": "7"}, {"a_a": {"deep": 1}, "b_b": None}, {}, {"A_A": 1.5, "value": [1]}]
    more = [{"id": 0, "type": f"t{n:03}", "data": data} for n, data in enumerate(odd)]
    prepared = inferred(*events(12), *events(12), *more)
    assert "oneof" in prepared.schema_text("protobuf").partition("message Data {")[2][:99]
    assert [found.size.fidelity for found in prepared.encoded] == ["exact"] * len(USUAL_FORMATS)


def test_an_id_does_not_make_a_union_of_keys_that_keep_changing():
    documents = [{"id": n, "data": found["data"]} for n, found in enumerate(events(12))]
    assert all(getattr(d, "layout", "") == "table" for d in infer(documents).definitions.values())
