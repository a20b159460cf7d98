"""Fidelity is judged from the uploaded bytes, and each format is read by its own library."""

import io
import json
import math
import struct
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import cbor2
import fastavro
import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from payloadbench.errors import InputError
from payloadbench.prepare.encoders import without_marks
from tests.support.prepared import prepare_files, read_file

FEW = settings(max_examples=8, derandomize=True, deadline=None)
MANY = settings(max_examples=60, derandomize=True, deadline=None)


def message(prepared, format_, items=None):
    return prepared.of(format_, items).bundle.messages[0]


def lossy(prepared):
    return {found.size.format for found in prepared.encoded if found.size.fidelity == "lossy"}


def from_avro(prepared):
    schema = json.loads(prepared.schemas["avro"].compiled)
    return fastavro.schemaless_reader(io.BytesIO(message(prepared, "avro")), schema)


def avsc(**fields):
    fields = [{"name": name, "type": type_} for name, type_ in fields.items()]
    return {"m.avsc": json.dumps({"type": "record", "name": "M", "fields": fields})}


def decimal(scale):
    return {"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": scale}


@pytest.mark.parametrize(
    "text", ["99999999999999.99", "1e-400", "-120450337.123456789012345678", "9007199254740993.0"]
)
def test_digits_beyond_a_double_are_kept_or_called_lost(text):
    prepared = prepare_files({"a.json": f'{{"n":{text},"m":[1.5,2,{text},"a"]}}'})
    assert lossy(prepared) == {"msgpack", "cbor"}
    assert json.loads(message(prepared, "json"), parse_float=str)["n"] == text
    assert etree.fromstring(message(prepared, "xml"))[0].text == text
    assert Decimal(from_avro(prepared)["n"]) == Decimal(text)
    change = next(change for change in prepared.size("cbor").changes if change.path == "n")
    assert (change.kind, change.example.split()[0]) == ("rounded", text)


@pytest.mark.parametrize("text", ["0.10000000000000001", "0.1000000000000000055511", "4.9e-324"])
@pytest.mark.parametrize("schemas", [None, avsc(n="double", price=["null", decimal(2)])])
def test_a_doubles_own_long_spelling_is_exact(text, schemas):
    assert lossy(prepare_files({"a.json": f'{{"n":{text}}}'}, schemas)) == set()


@pytest.mark.parametrize("text", ["1.000000000000000001", '"1.000000000000000001"', "1e-400"])
def test_an_uploaded_double_rounds_them(text):
    prepared = prepare_files({"a.json": f'{{"n":{text}}}'}, avsc(n="double"))
    assert {"avro", "protobuf", "thrift-compact", "flatbuffers"} <= lossy(prepared)
    assert "json" not in lossy(prepared)


def test_a_long_fraction_is_no_integer():
    with pytest.raises(InputError, match=r"found 1\.000000000000000001"):
        prepare_files({"a.json": '{"n":1.000000000000000001}'}, avsc(n="long"))


def test_a_double_printed_in_full_fits_a_decimal_of_few_places():
    prepared = prepare_files({"a.json": '{"n":19.989999999999998}'}, avsc(n=decimal(2)))
    assert from_avro(prepared)["n"] == Decimal("19.99")


@FEW
@given(st.lists(st.integers(-(10**19), 10**19), min_size=5, max_size=40), st.integers(1, 18))
def test_an_avro_decimal_holds_what_the_json_says(unscaled, scale):
    sent = [Decimal(number).scaleb(-scale) for number in unscaled]
    text = f'{{"n":[{",".join(f"{number:f}" for number in sent)}]}}'
    prepared = prepare_files({"a.json": text}, avsc(n={"type": "array", "items": decimal(scale)}))
    assert from_avro(prepared)["n"] == sent
    assert json.loads(message(prepared, "json"), parse_float=Decimal)["n"] == sent
    # A double is exact if the digits are its own, rounded.
    doubles = msgpack.unpackb(message(prepared, "msgpack"))["n"]
    same = all(
        Decimal(repr(double)) == number or Decimal(double).quantize(number.normalize()) == number
        for double, number in zip(doubles, sent, strict=True)
    )
    assert ("msgpack" not in lossy(prepared)) == same


KEYS = st.text("ab1", max_size=2) | st.integers(-3, 300) | st.binary(max_size=2)
PLAIN = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False, width=32)
    | st.text("aé\0😀", max_size=40)
    | st.binary(max_size=4)
)
TIMES = st.builds(msgpack.Timestamp, st.integers(-(2**33), 2**35), st.integers(0, 10**9 - 1))
EXTENSIONS = st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=17))
TAGGED = (
    st.uuids()
    | st.dates()
    | st.integers(-(2**90), 2**90)
    | st.decimals(-(10**20), 10**20, places=6)
    | st.builds(cbor2.CBORTag, st.integers(4000, 4003), PLAIN)
)


def trees(leaves, keys=KEYS):
    return st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=10
    )


def same(ours, theirs):
    """Whether a document says what a library read."""
    match theirs:
        case msgpack.ExtType():
            return ours == theirs.data
        case dict():
            return len(ours) == len(theirs) and all(map(same, ours.values(), theirs.values()))
        case list():
            return len(ours) == len(theirs) and all(map(same, ours, theirs))
        case msgpack.Timestamp():
            whole, _, fraction = ours.removesuffix("Z").partition(".")
            seconds = datetime.fromisoformat(whole).replace(tzinfo=UTC).timestamp()
            return (seconds, int(fraction.ljust(9, "0"))) == (theirs.seconds, theirs.nanoseconds)
        case cbor2.CBORTag():
            return same(ours, theirs.value)
        case Decimal():
            return Decimal(repr(ours)) == theirs
        case uuid.UUID() | date():
            return ours == str(theirs)
    return ours == theirs and isinstance(ours, type(theirs))


@MANY
@given(trees(PLAIN | TIMES | EXTENSIONS, st.integers(-3, 300)), st.booleans())
def test_messagepack_is_read_as_its_library_reads_it(value, single):
    content = msgpack.packb([value], use_single_float=single)
    (document,) = read_file("a.msgpack", content).documents
    assert same(document, msgpack.unpackb(content, strict_map_key=False))


CBOR_STYLES = ["canonical", "indefinite_containers", "value_sharing", "string_referencing"]


@MANY
@given(trees(PLAIN | TAGGED, st.text("abc", max_size=4)), st.sampled_from(CBOR_STYLES))
def test_cbor_is_read_as_its_library_reads_it(value, style):
    content = cbor2.dumps([value, value], **{style: True})
    assert same(read_file("a.cbor", content).documents[0], cbor2.loads(content))


@FEW
@given(st.data())
@pytest.mark.parametrize("format_", ["msgpack", "cbor"])
def test_an_upload_keeps_its_bytes_and_what_is_exact_says_the_same(format_, data):
    if format_ == "msgpack":
        value = data.draw(st.lists(trees(PLAIN | TIMES | EXTENSIONS), min_size=3))
        content = msgpack.packb(value, use_single_float=True)
    else:
        value = data.draw(st.lists(trees(PLAIN | TAGGED), min_size=3))
        content = cbor2.dumps(value, canonical=True)
    prepared = prepare_files({f"a.{format_}": content})
    assert prepared.skipped == []
    assert (message(prepared, format_), prepared.size(format_).fidelity) == (content, "exact")
    if format_ == "msgpack":
        rows = prepared.of(format_).breakdown
        assert sum(row.key_bytes + row.value_bytes for row in rows) == len(content)
    if "ExtType" in repr(value) or "CBORTag" in repr(value):
        assert len(lossy(prepared)) == len(prepared.encoded) - 1


def readings(count):
    rows = [
        {1: 20 + n * 0.37, 2: msgpack.Timestamp(1_700_000_000 + n, 999 + n)} for n in range(count)
    ]
    return msgpack.packb({"rows": rows}, use_single_float=True)


def test_a_float32_stays_one():
    content = msgpack.packb({"t": 21.3, "whole": 2.0**30}, use_single_float=True)
    prepared = prepare_files({"a.msgpack": content})
    (single,) = struct.unpack("f", struct.pack("f", 21.3))
    assert lossy(prepared) == set()
    assert message(prepared, "json") == b'{"t":21.3,"whole":1073741824.0}'
    assert (
        cbor2.loads(message(prepared, "cbor"))
        == from_avro(prepared)
        == {"t": single, "whole": 2**30}
    )
    assert [prepared.size(each).bytes for each in ("cbor", "avro", "protobuf")] == [19, 8, 10]


def test_narrow_floats_among_doubles_keep_their_value():
    sent = {"n": [1.5, 0.1, 0.10000000149011612, math.inf]}
    prepared = prepare_files({"a.cbor": cbor2.dumps(sent, canonical=True)})
    assert from_avro(prepared) == msgpack.unpackb(message(prepared, "msgpack")) == sent
    assert lossy(prepared) == {"json"}


def test_a_sweep_writes_real_and_synthetic_items_as_the_upload_does():
    prepared = prepare_files({"a.msgpack": readings(10)}, sweep=[4, 14])
    assert message(prepared, "msgpack", 4) == readings(4)
    assert prepared.size("msgpack", 14).bytes == len(readings(14))
    rows = msgpack.unpackb(message(prepared, "msgpack", 14), strict_map_key=False)["rows"]
    assert len({row[2] for row in rows}) == 14
    assert list(cbor2.loads(message(prepared, "cbor", 14))["rows"][-1]) == [1, 2]
    assert lossy(prepared) == set()


def test_the_breakdown_counts_marked_values_where_they_stand():
    content = msgpack.packb({"at": msgpack.Timestamp(1, 2), "n": 1.5}, use_single_float=True)
    rows = prepare_files({"a.msgpack": content}).of("msgpack").breakdown
    assert {row.path: (row.key_bytes, row.value_bytes) for row in rows} == {
        "at": (3, 10),
        "n": (2, 5),
        "(root)": (1, 0),
    }


def test_codecs_get_messages_that_their_programs_can_read():
    prepared = prepare_files({"a.msgpack": readings(1)})
    bundle = without_marks(prepared.of("msgpack").bundle, prepared.schemas["msgpack"])
    time = "2023-11-14T22:13:20.000000999Z"
    assert msgpack.unpackb(bundle.messages[0]) == {"rows": [{"1": 20.0, "2": time}]}


@pytest.mark.parametrize(
    ("content", "as_json"),
    [
        (cbor2.CBORTag(35, "^a+$"), '"^a+$"'),
        (
            cbor2.CBORTag(0, "2024-03-05T10:00:00.123456789+02:00"),
            '"2024-03-05T10:00:00.123456789+02:00"',
        ),
        (cbor2.CBORTag(1, 1_700_000_000.1234567), '"2023-11-14T22:13:20.123456700Z"'),
        (Decimal("273.15"), "273.15"),
        (uuid.UUID(int=1), '"00000000-0000-0000-0000-000000000001"'),
        ({7}, "[7]"),
        ({(1, 2): 3, b"a": 4}, '{"[1,2]":3,"YQ==":4}'),
    ],
)
def test_cbor_tags_that_a_document_can_say(content, as_json):
    prepared = prepare_files({"a.cbor": cbor2.dumps({"v": content})})
    assert message(prepared, "json").decode() == f'{{"v":{as_json}}}'
    assert lossy(prepared) == set()


@pytest.mark.parametrize(
    ("name", "inner", "example"),
    [
        ("a.msgpack", msgpack.packb(msgpack.ExtType(5, b"ab")), "extension type 5"),
        ("a.msgpack", b"\xd4\xfe\x00", "extension type -2"),
        ("a.msgpack", msgpack.packb(msgpack.Timestamp(2**60)), "extension type -1"),
        ("a.msgpack", msgpack.packb({1: 1, "1": 2}), "an entry whose key"),
        ("a.cbor", cbor2.dumps(cbor2.CBORTag(18, [1])), "tag 18"),
        ("a.cbor", cbor2.dumps(cbor2.CBORTag(1, 2**60)), "tag 1"),
        ("a.cbor", cbor2.dumps(cbor2.CBORTag(37, b"short")), "tag 37"),
        ("a.cbor", cbor2.dumps(cbor2.undefined), "undefined"),
        ("a.cbor", cbor2.dumps(cbor2.CBORSimpleValue(99)), "a simple value"),
    ],
)
def test_what_only_the_upload_holds_is_lost_elsewhere_by_path(name, inner, example):
    content = (b"\x81\xa1v\x91" if name == "a.msgpack" else b"\xa1av\x81") + inner
    prepared, own = prepare_files({name: content}), name[2:]
    assert message(prepared, own) == content
    assert lossy(prepared) == {found.size.format for found in prepared.encoded} - {own}
    (change,) = prepared.size("json").changes
    assert (change.path, change.kind) == ("v[]", "dropped")
    assert change.example.startswith(example)


def test_bytes_in_an_old_messagepack_string_are_bytes():
    content = msgpack.packb({"v": b"\xff\x00"}, use_bin_type=False)
    prepared = prepare_files({"a.msgpack": content})
    assert (message(prepared, "msgpack"), from_avro(prepared)) == (content, {"v": b"\xff\x00"})


@pytest.mark.parametrize(
    ("name", "content", "detail"),
    [
        ("a.msgpack", b"\x81\xa1v\x92\x01\xc1", "not MessagePack: at v[1]: byte 5 starts no value"),
        ("a.msgpack", b"\x80\x81\xa1v\xa9ab", "in message 2, at v: it is cut short"),
        ("a.cbor", b"\xa1av\x81\x61\xff", "not CBOR: at v[0]: the text at byte 5 is not UTF-8"),
        ("a.cbor", b"\xd8\x1c\xa1av\xd8\x1d\x00", "cannot be measured: at v: a value holds itself"),
    ],
)
def test_a_refusal_names_the_path(name, content, detail):
    with pytest.raises(InputError) as raised:
        read_file(name, content)
    assert detail in raised.value.detail
