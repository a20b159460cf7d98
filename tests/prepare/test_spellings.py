"""Values that can be read in several ways: the right one is taken, and doubts are said."""

import io
import json
import uuid
from datetime import date, datetime
from decimal import Decimal

import fastavro
import pytest

from payloadbench.errors import InputError
from tests.support.prepared import prepare_files

ID = "123e4567-e89b-12d3-a456-426614174000"
WITH_SCHEMAS = ("protobuf", "flatbuffers", "avro", "thrift-compact")


def avsc(type_):
    return {"type": "record", "name": "M", "fields": [{"name": "x", "type": type_}]}


def decimal(precision, scale=2, **more):
    return {
        "type": "bytes",
        "logicalType": "decimal",
        "precision": precision,
        "scale": scale,
    } | more


def timed(logical):
    return {"type": "int" if logical in ("date", "time-millis") else "long", "logicalType": logical}


def run(values, suffix, schema):
    text = json.dumps(avsc(schema)) if suffix == "avsc" else schema
    lines = "\n".join(json.dumps({"x": value}) for value in values)
    return prepare_files({"a.jsonl": lines}, {f"s.{suffix}": text})


def by_fastavro(prepared, type_):
    messages = prepared.of("avro").bundle.messages
    return [fastavro.schemaless_reader(io.BytesIO(m), avsc(type_))["x"] for m in messages]


def fidelities(prepared):
    return {prepared.size(format_).fidelity for format_ in WITH_SCHEMAS}


def notes(prepared):
    return " ".join(prepared.read.notes)


CONNECT = {"connect.name": "org.apache.kafka.connect.data.Decimal"}
FIXED = {"type": "fixed", "name": "F", "size": 2}


@pytest.mark.parametrize(
    ("type_", "values", "meant", "note"),
    [
        (decimal(6), ["B88="], ["19.99"], "written in base64."),
        (decimal(38), ["B88=", "1234"], ["19.99", "-26588.24"], '"decimal:2:latin1"'),
        (decimal(8, **CONNECT), ["1234"], ["-26588.24"], '"decimal:2:digits"'),
        (decimal(4, **FIXED), ["eA=="], ["1.20"], "written in base64."),
        (decimal(4, **FIXED), ["19.99", "-1"], ["19.99", "-1"], None),
        (decimal(10), ["\x07\xcf", "7", "x"], ["19.99", "0.55", "1.20"], "one character a byte"),
        (["null", decimal(10)], [{"bytes": "7"}], ["0.55"], '"decimal:2:digits"'),
        (decimal(10), ["7"], ["7"], '"decimal:2:latin1"'),
        (decimal(10, json_form="decimal:2:latin1"), ["7"], ["0.55"], None),
        (decimal(38), ["19.99", "7", 3], ["19.99", "7", "3"], None),
    ],
)
def test_a_decimal_s_spelling_is_decided_for_its_whole_column(type_, values, meant, note):
    prepared = run(values, "avsc", type_)
    assert by_fastavro(prepared, type_) == list(map(Decimal, meant))
    assert fidelities(prepared) == {"exact"}
    assert note in notes(prepared) if note else not notes(prepared)


@pytest.mark.parametrize("value", ["12345.67", 12345.67, "1.999", "not a number"])
def test_a_decimal_beyond_its_precision_or_scale_is_refused(value):
    with pytest.raises(InputError, match=r"line 2 .* at most 6 digits and 2 places"):
        run(["1.50", value], "avsc", decimal(6))


@pytest.mark.parametrize("logical", ["local-timestamp-millis", "local-timestamp-micros"])
def test_an_offset_does_not_shift_a_local_timestamp_and_is_a_loss(logical):
    prepared = run(["2024-03-05T10:00:00+02:00"], "avsc", timed(logical))
    assert by_fastavro(prepared, timed(logical)) == [datetime(2024, 3, 5, 10)]
    assert fidelities(prepared) == {"lossy"}
    plain = run(["20240305T100000"], "avsc", timed(logical))
    assert by_fastavro(plain, timed(logical)) == [datetime(2024, 3, 5, 10)]
    assert (fidelities(plain), notes(plain)) == ({"exact"}, "")


def test_a_date_without_separators_is_a_date():
    prepared = run(["20240305", "2024-03-05", "19787", 19787], "avsc", timed("date"))
    assert by_fastavro(prepared, timed("date")) == [date(2024, 3, 5)] * 4
    assert (fidelities(prepared), notes(prepared)) == ({"exact"}, "")
    with pytest.raises(InputError, match="a date such as"):
        run(["20241305"], "avsc", timed("date"))


TIMESTAMP = """import "google/protobuf/timestamp.proto";
message M { optional google.protobuf.Timestamp x = 1; }"""
BYTES = {
    "proto": "message M { optional bytes x = 1; }",
    "fbs": "table M { x:[ubyte]; }",
    "thrift": "struct M { 1: binary x }",
    "avsc": "bytes",
}


@pytest.mark.parametrize(
    ("suffix", "schema", "value", "note"),
    [
        ("avsc", timed("date"), 20240305, "without separators"),
        ("avsc", timed("timestamp-millis"), "20240305100000", "without separators"),
        ("avsc", timed("time-millis"), "093000", "without separators"),
        ("avsc", timed("timestamp-millis"), 1709632800000000, "outside the years"),
        ("avsc", timed("time-millis"), 90_000_000, "outside a day"),
        ("avsc", timed("timestamp-millis"), "2024-03-05 10:00:00", "no zone"),
        ("avsc", timed("local-timestamp-millis"), "2024-03-05T10:00:00Z", "zone is not kept"),
        ("avsc", "bytes", "aGVsbG8=", '`json_form` to "base64"'),
        ("proto", TIMESTAMP, "2024-03-05T10:00:00", "no zone"),
        ("thrift", "struct M { 1: list<set<i32>> x }", [[1], [2, 2]], "repeated items"),
        *[(*each, "9f86d081884c", '`json_form` to "hex"') for each in BYTES.items()],
    ],
)
def test_a_doubt_is_a_note_that_names_the_path(suffix, schema, value, note):
    (said,) = run([value], suffix, schema).read.notes
    assert note in said
    assert " at x" in said


@pytest.mark.parametrize("suffix", BYTES)
def test_uuid_text_in_bytes_takes_sixteen_bytes_and_derived_schemas_say_so(suffix):
    prepared = run([ID, ID.upper()], suffix, BYTES[suffix])
    assert "UUIDs at x" in notes(prepared)
    assert fidelities(prepared) == {"exact"}
    for format_ in WITH_SCHEMAS:
        assert all(uuid.UUID(ID).bytes in m for m in prepared.of(format_).bundle.messages)


def test_bytes_that_were_uploaded_in_binary_are_not_taken_for_a_uuid():
    datum = bytes([72]) + ID.encode()
    prepared = prepare_files({"a.bin": datum}, {"s.avsc": json.dumps(avsc("bytes"))})
    assert (prepared.size("protobuf").bytes, notes(prepared)) == (38, "")


@pytest.mark.parametrize(
    ("suffix", "schema"),
    [
        ("proto", 'message M {\n optional bytes x = 1;  // json_form: "hex"\n}'),
        ("fbs", 'attribute "json_form"; table M { x:[ubyte] (json_form: "hex"); }'),
        ("thrift", 'struct M { 1: binary x (json_form = "hex") }'),
        ("avsc", {"type": "bytes", "json_form": "hex"}),
        ("avsc", FIXED | {"size": 32}),
    ],
)
def test_hex_of_any_length_is_read_once_the_schema_tells(suffix, schema):
    digest = bytes(range(32))
    prepared = run([digest.hex()], suffix, schema)
    assert "json_form" not in notes(prepared)
    assert all(digest in prepared.of(format_).bundle.messages[0] for format_ in WITH_SCHEMAS)


@pytest.mark.parametrize(
    ("suffix", "schema"),
    [("fbs", "table M { x:[bool]; }"), ("thrift", "struct M { 1: list<bool> x }")],
)
def test_a_bool_may_be_a_number_or_quoted_as_flatc_takes_it(suffix, schema):
    prepared = run([[1, 0, "true", "false", "1", "0x0"]], suffix, schema)
    assert fidelities(prepared) == {"exact"}
    assert prepared.of("protobuf").bundle.messages == [bytes([10, 6, *[1, 0] * 3])]
    assert fidelities(run([[2]], suffix, schema)) == {"lossy"}
    with pytest.raises(InputError, match="true or false"):
        run([[256]], suffix, schema)


@pytest.mark.parametrize(
    ("suffix", "schema"),
    [
        (
            "proto",
            "enum Status { STATUS_UNSPECIFIED = 0; STATUS_OPEN = 1; STATUS_ON_HOLD = 2; }"
            " message M { optional Status x = 1; }",
        ),
        ("fbs", "enum State:byte { kNone, kOpen, kOnHold } table M { x:State; }"),
        ("thrift", "enum Status { NONE, OPEN, ON_HOLD } struct M { 1: Status x }"),
        (
            "avsc",
            {
                "type": "enum",
                "name": "Kind",
                "symbols": ["ORDER_NONE", "ORDER_OPEN", "ORDER_ON_HOLD"],
            },
        ),
    ],
)
def test_an_enum_s_prefix_may_be_left_out(suffix, schema):
    held = "STATUS_ON_HOLD" if suffix == "thrift" else "on hold"
    prepared = run(["open", held], suffix, schema)
    assert prepared.of("protobuf").bundle.messages == [b"\x08\x01", b"\x08\x02"]
    assert fidelities(prepared) == {"exact"}
    assert "prefixes" in notes(prepared)
    with pytest.raises(InputError, match="one of"):
        run(["hold"], suffix, schema)
