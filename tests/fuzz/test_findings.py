"""Inputs that once crashed a reader or were misread. Others are in their formats' tests."""

import io
import json
import zipfile

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.prepare.events import Job
from payloadbench.prepare.inputs import read_inputs
from payloadbench.results import RunOptions
from tests.support.prepared import uploads


def documents(payloads=None, schemas=None):
    job = Job(uploads(payloads), uploads(schemas), RunOptions(), Limits())
    return read_inputs(job).payloads[0].documents


def read(name, content, limits=None):
    return read_inputs(Job(uploads({name: content}), limits=limits or Limits())).payloads[0]


def avro_record(type_):
    record = {"type": "record", "name": "A", "fields": [{"name": "a", "type": type_}]}
    return {"a.avsc": json.dumps(record)}


def har(*contents):
    entries = [{"request": {}, "response": {"content": content}} for content in contents]
    return json.dumps({"log": {"entries": entries}}).encode()


def test_a_har_body_that_is_not_base64_is_left_out():
    content = har({"encoding": "base64", "text": "é"}, {"text": "[1]"})
    payload = read("a.har", content)
    assert payload.documents == [[1]]
    assert "left out (1)" in payload.notes[0]


def test_a_har_body_over_a_limit_is_not_left_out():
    content = har({"text": "[1]"}, {"text": "[1]\n" * 101})
    with pytest.raises(LimitError, match="MAX_VALUES"):
        read("a.har", content, Limits(max_values=100))


def test_a_capture_names_the_line_of_its_first_broken_body():
    content = b"".join(b"HTTP/2 200\n\n%s\n" % body for body in (b"[1]", b"[2 3]", b"[4 5]"))
    with pytest.raises(InputError) as caught:
        read("a.txt", content)
    assert (caught.value.line, caught.value.column) == (6, 4)


def test_a_zip_member_with_no_name_is_passed_over():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("?", "[0]")
        archive.writestr("a.json", "[1]")
    # A name ends at its first zero.
    assert documents({"a.zip": stream.getvalue().replace(b"?", b"\0")}) == [[1]]


@pytest.mark.parametrize("logical", ["", "decimal"])
def test_a_sample_of_a_fixed_with_no_bytes_is_empty(logical):
    fixed = {"type": "fixed", "name": "F", "size": 0, "logicalType": logical}
    assert documents(schemas=avro_record(fixed)) == [{"a": ""}]


def test_a_sample_leaves_out_types_that_have_no_value():
    enum = {"type": "enum", "name": "E", "symbols": []}
    assert documents(schemas=avro_record(["null", enum])) == [{}]
    assert documents(schemas={"a.fbs": "union U {} table T { u: U; }"}) == [{}]
    with pytest.raises(InputError, match="E is required, but has no values"):
        documents(schemas=avro_record(enum))


@pytest.mark.parametrize(
    ("type_", "message", "value"),
    [
        ({"type": "bytes", "json_form": "uuid"}, b"\2\1", b"\1"),
        ({"type": "string", "json_form": "number"}, b"\2\1", "\1"),
        ({"type": "bytes", "logicalType": "decimal"}, b"\xa0\x1f" + b"\1" * 2000, b"\1" * 2000),
    ],
    ids=["uuid", "number", "decimal"],
)
def test_a_value_that_its_form_cannot_spell_stays_as_it_is(type_, message, value):
    assert documents({"a.bin": message}, avro_record(type_)) == [{"a": value}]


def test_an_unknown_thrift_string_cannot_run_past_the_end():
    # Field 2 is a map from strings to doubles, and its one key claims nearly 2^70 bytes.
    message = b"\x2b\x01\x87" + b"\xff" * 9 + b"\x7f\0"
    with pytest.raises(InputError, match="string at byte 3 runs past the end"):
        documents({"a.bin": message}, {"a.thrift": "struct A { 1: i32 a }"})


@pytest.mark.parametrize(("name", "map_of_one"), [("a.msgpack", b"\x81"), ("a.cbor", b"\xa1")])
def test_maps_as_keys_cannot_double_without_end(name, map_of_one):
    def nested(levels):
        return map_of_one * levels + b"\x01" * (levels + 1)

    limits = Limits(max_payload_bytes=100_000)
    assert read(name, nested(2), limits).documents == [{'{"1":1}': 1}]
    with pytest.raises(LimitError, match="MAX_PAYLOAD_BYTES"):
        read(name, nested(22), limits)
