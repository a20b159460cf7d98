import json

import pytest

from payloadbench.errors import InputError
from payloadbench.formats.avro import FORMATS
from payloadbench.formats.avro.nodes import root_schema
from tests.support.schemas import encode_exactly, read

AVRO = FORMATS[0]


def record(name, **types):
    fields = [{"name": key, "type": type_} for key, type_ in types.items()]
    return {"type": "record", "name": name, "fields": fields}


def encode(schema, *documents):
    return encode_exactly(AVRO, read(AVRO, {"m.avsc": json.dumps(schema)}), list(documents))


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"int": 1}, "0002"),
        ({"long": 1}, "0402"),
        (None, "02"),
        (2**40, "04808080808040"),
        ({"float": 0.5}, "060000003f"),
        (0.1, "089a9999999999b93f"),
        ({"a.A": {"x": 1}}, "0a02"),
        ({"a.B": {"x": 1}}, "0c02"),
    ],
)
def test_a_union_takes_exactly_the_branch_that_is_meant(document, expected):
    a, b = record("a.A", x="int"), record("a.B", x="int")
    schema = record("M", u=["int", "null", "long", "float", "double", a, b])

    assert encode(schema, {"u": document}) == [bytes.fromhex(expected)]


@pytest.mark.parametrize(
    ("type_", "document", "expected"),
    [
        ({"type": "int", "logicalType": "date"}, "1970-01-03", "04"),
        ({"type": "long", "logicalType": "timestamp-millis"}, "1970-01-01T00:00:01Z", "d00f"),
        ({"type": "long", "logicalType": "timestamp-millis"}, 2**62, "80808080808080808001"),
        ({"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}, 1.27, "027f"),
        ({"type": "string", "logicalType": "date"}, "x", "0278"),
        ({"type": "fixed", "name": "F", "size": 2}, "\x00\xff", "00ff"),
        ("bytes", "\xff", "02ff"),
        ({"type": "enum", "name": "E", "symbols": ["A", "B"]}, "B", "02"),
        ({"type": "map", "values": ["int", "null"]}, {"a": None}, "0202610200"),
        (["null", {"type": "array", "items": "null"}], [None], "020200"),
    ],
)
def test_any_type_is_a_root_or_a_field(type_, document, expected):
    assert encode(type_, document) == [bytes.fromhex(expected)]
    assert encode(record("M", a=type_), {"a": document}) == [bytes.fromhex(expected)]


def test_absent_fields_take_their_defaults():
    fields = [
        {"name": "a", "type": "int", "default": 3},
        {"name": "b", "type": record("P", x=["string", "int"]), "default": {"x": "y"}},
        {"name": "c", "type": ["null", "string"], "default": "not of the first branch"},
        {"name": "d", "type": ["int", "string"], "default": "z"},
    ]

    assert encode(record("M") | {"fields": fields}, {}) == [bytes.fromhex("06 000279 00 02027a")]


def test_types_may_be_spread_over_files_in_any_order():
    money = record("Money", cents="int") | {"namespace": "shop"}
    files = {
        "money.avsc": json.dumps(money),
        "order.avsc": json.dumps(record("shop.Order", total="Money", next=["null", "Order"])),
        "refund.avsc": "// generated\n" + json.dumps(record("Refund", amount=money)),
    }

    schema = read(AVRO, files)

    assert schema.roots == ("shop.Order", "Refund", "shop.Money")
    assert root_schema(schema)["fields"][0]["type"]["name"] == "shop.Money"
    assert AVRO.coder(schema).encode([{"amount": {"cents": 1}}], "Refund") == [b"\x02"]


@pytest.mark.parametrize(
    "whole",
    [
        {"subject": "m-value", "schema": json.dumps(record("a.M", x="int"))},
        {"protocol": "P", "namespace": "a", "types": [record("M", x="int")]},
        [record("a.Part"), record("a.M", x="a.Part")],
    ],
)
def test_registry_replies_protocols_and_lists_of_types(whole):
    assert read(AVRO, {"m.avsc": json.dumps(whole)}).roots[0] == "a.M"


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ('{"name": "b", "type": "Money"}', '"Money" is not defined'),
        ('{"name": "a", "type": "int"}', 'two fields called "a"'),
        ('{"name": "b", "type": ["int", "int"]}', '"int" twice'),
        ('{"name": "b", "type": "array", "items": "int"}', "object of its own"),
        ('{"name": "b", "type": {"type": "fixed", "name": "F"}}', '"size"'),
        ('{"name": "b"}', 'no "type"'),
        ('{"name": "b", "type": "int", "type": {"type": "Money"}}', '"Money" is not defined'),
        ('{"name": "b" "type": "int"}', "not JSON"),
    ],
)
def test_errors_have_file_and_line(field, words):
    head = '{"type": "record", "name": "M", "fields": [\n{"name": "a", "type": "int"},\n'

    with pytest.raises(InputError, match=words) as caught:
        read(AVRO, {"m.avsc": head + field + "\n]}"})

    assert (caught.value.file, caught.value.line) == ("m.avsc", 3)


def test_half_of_a_surrogate_pair_is_refused():
    with pytest.raises(InputError, match=r"\\ud800, half of a surrogate pair"):
        read(AVRO, {"m.avsc": json.dumps(record("M\ud800", x="int"))})
