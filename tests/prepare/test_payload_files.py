"""Payloads as people save them."""

import base64
import gzip
import io
import json
import zipfile

import cbor2
import msgpack
import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.prepare.events import Job
from payloadbench.prepare.inputs import read_inputs
from tests.support.prepared import prepare_files, uploads

DOCUMENT = {"name": "Zoë", "url": "http://a/b,]", "sizes": [1, 2.5]}
PRETTY = json.dumps(DOCUMENT, indent=2, ensure_ascii=False)
PROTO = {"m.proto": 'syntax = "proto3"; message M { string name = 1; }'}


def read(name, content, schemas=None, **limits):
    inputs = read_inputs(Job(uploads({name: content}), uploads(schemas), limits=Limits(**limits)))
    return inputs.payloads[0]


def refusal(name, content, schemas=None, **limits):
    with pytest.raises(InputError) as raised:
        read(name, content, schemas, **limits)
    return raised.value


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def har(*contents):
    entries = [{"request": {}, "response": {"content": content}} for content in contents]
    return json.dumps({"log": {"version": "1.2", "entries": entries}})


SAME = {
    "bom.json": PRETTY.encode("utf-8-sig"),
    "powershell.json": PRETTY.encode("utf-16"),
    "unmarked.json": PRETTY.encode("utf-16-be"),
    "wide.json": PRETTY.encode("utf-32"),
    "windows.JSON": "\r\n\r\n" + PRETTY.replace("\n", "\r\n") + "\r\n\r\n",
    "données de test.txt": PRETTY,
    "no-suffix": PRETTY,
    "a.json.gz": gzip.compress(PRETTY.encode()),
    "gzipped-in-secret.json": gzip.compress(PRETTY.encode()),
    "a.zip": zipped({"a.json": PRETTY, "__MACOSX/._a.json": "junk"}),
    "a.msgpack": msgpack.packb(DOCUMENT),
    "msgpack.bin": msgpack.packb(DOCUMENT),
    "a.cbor": cbor2.dumps(DOCUMENT),
    "cbor.bin": cbor2.dumps(DOCUMENT),
    "misnamed.cbor": PRETTY,
    "curl.txt": f"HTTP/1.1 301 Moved\r\nLocation: /b\r\n\r\nHTTP/2 200\r\nA: b\r\n\r\n{PRETTY}",
    "curl.gzip.txt": b"HTTP/1.1 200 OK\r\n\r\n" + gzip.compress(PRETTY.encode()),
    "site.har": har(
        {"mimeType": "text/html", "text": "<html>"},
        {"mimeType": "image/png"},
        {
            "mimeType": "application/json",
            "encoding": "base64",
            "text": base64.b64encode(PRETTY.encode()).decode(),
        },
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_gives_the_clean_files_document(name):
    assert read(name, SAME[name]).documents == [DOCUMENT]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('// head\n{"a": "//", /* x */ "b": [1]}', "comments"),
        ('{"a": "//", "b": [1,], // last\n}', "trailing commas"),
        ('{a: "//", b: [1]}', "keys without quotes"),
        ('{"a": 0, "a": "//", "b": [1]}', "repeats a key"),
    ],
)
def test_liberties_are_read_and_named(text, note):
    payload = read("a.json", text)
    assert payload.documents == [{"a": "//", "b": [1]}]
    assert note in " ".join(payload.notes)


def entry(text, coding):
    headers = [{"name": "Content-Encoding", "value": coding}]
    return {"request": {}, "response": {"headers": headers, "content": {"text": text}}}


ZIPPED = gzip.compress(b"\n\x01a")
MOSTLY_BROTLI = [entry("[1]", "identity"), entry("[2]", "gzip"), entry(PRETTY, "br")]


@pytest.mark.parametrize(
    ("name", "content", "format_", "compression"),
    [
        ("a.json.gz", SAME["a.json.gz"], "json", None),
        ("a.cbor", SAME["a.cbor"], "cbor", None),
        ("a.pb", b"\n\x01a", "protobuf", None),
        ("grpc.bin", b"\0\0\0\0\3\n\x01a", "protobuf", None),
        ("grpc.bin", b"\1" + len(ZIPPED).to_bytes(4) + ZIPPED, "protobuf", "gzip"),
        ("curl.txt", f"HTTP/2 200\r\ncontent-encoding: zstd\r\n\r\n{PRETTY}", "json", "zstd"),
        ("a.har", json.dumps({"log": {"entries": MOSTLY_BROTLI}}), "json", "brotli"),
    ],
)
def test_says_how_the_messages_travel_today(name, content, format_, compression):
    payload = read(name, content, PROTO)
    assert (payload.format, payload.compression) == (format_, compression)


def test_a_generated_sample_is_in_no_format():
    assert prepare_files({}, PROTO).read.payloads[0].format is None
    assert prepare_files({"a.json": "[1]"}).read.payloads[0].format == "json"


def test_json_lines_skip_blank_lines_and_keep_their_numbers():
    payload = read("a.ndjson", '{"a":1}\r\n\r\n{"a":2}\r\n')
    assert (payload.documents, payload.lines, payload.notes) == ([{"a": 1}, {"a": 2}], [1, 3], [])


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{\n "a": 1\n "b": 2\n}', 3, "comma"),
        ('/* a\n b */ {"a": [1,,]}', 2, "expected a value"),
        ('{"a": 1}\n{"a": ', 2, "the file ends"),
        ('{\n"a": 1e999}', 2, "too large"),
        ('{"a":\n"Zo\xeb"}'.encode("latin-1"), 2, "UTF-8"),
        ("{'a': 1}", 1, "double quotes"),
    ],
)
@pytest.mark.parametrize("schemas", [None, PROTO])
def test_broken_json_is_refused_at_its_line(content, line, cause, schemas):
    error = refusal("a.json", content, schemas)
    assert (error.file, error.line) == ("a.json", line)
    assert f"line {line}" in error.detail
    assert cause in error.detail


@pytest.mark.parametrize("name", ["a", "a.bin", "a.msgpack", "a.cbor"])
def test_broken_json_is_never_taken_for_a_binary_format(name):
    assert refusal(name, '{"a": tru').title == "Invalid JSON"


@pytest.mark.parametrize(
    ("content", "looks"),
    [
        ("", "empty"),
        (" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "PNG"),
        (b"\x08\x96\x01\x00\xff", "binary"),
        ("<!DOCTYPE html><p>", "HTML"),
        ("id,name\n1,a\n", "CSV"),
        ("name: a\nid: 1\n", "YAML"),
        ('web-1  | {"a":1}\nweb-1  | {"a":2}\n', "prefix"),
        (PROTO["m.proto"], "a schema"),
        (har({"mimeType": "text/html", "text": "<p>"}), "no response"),
        (gzip.compress(PRETTY.encode())[:-12], "cannot be unzipped"),
    ],
)
def test_anything_else_is_told_what_it_looks_like(content, looks):
    assert looks in refusal("upload", content).detail


def test_binary_protobuf_that_starts_like_json_is_read_with_its_schema():
    assert read("a.pb", b"\n{" + b"x" * 123, PROTO).documents == [{"name": "x" * 123}]


def test_messagepack_keeps_bytes_and_notes_what_json_lacks():
    prepared = prepare_files({"a.msgpack": msgpack.packb({1: b"\xff\x00"})})
    assert prepared.of("json").bundle.messages == [b'{"1":"/wA="}']
    assert {found.size.fidelity for found in prepared.encoded} == {"exact"}
    assert "not strings" in prepared.read.notes[0]
    assert prepared.size("msgpack").bytes == 6


def test_a_plain_upload_is_encoded_again_at_its_shortest():
    size = prepare_files({"a.msgpack": b"\xdc\0\1\xcd\0\1"}).size("msgpack")
    assert size.notes == ["Encoded again, it takes 2 bytes; the upload has 6."]


def test_numbers_may_be_bare_keys():
    assert read("a.json", "{7:1, -2:1, 1.5:1}").documents == [{"7": 1, "-2": 1, "1.5": 1}]


@pytest.mark.parametrize(
    ("text", "found"), [("{a:1, b:oops, c:/* x */3}", "oops, c:/* x */3}"), ("{a:1 b:2}", "b:2}")]
)
def test_an_error_quotes_the_text_as_it_was_uploaded(text, found):
    error = refusal("a.json", text)
    assert f"but found {found!r}" in error.detail
    assert error.column == text.index(found) + 1


@pytest.mark.parametrize(
    ("limit", "under", "over"),
    [
        ({"max_values": 4}, "[1,2,3]", "[1,2,3,4]"),
        ({"max_depth": 3}, "[[[1]]]", "[[[[1]]]]"),
        ({"max_payload_bytes": 5}, "[1,2]", "[1, 2]"),
        ({"max_payload_bytes": 99}, gzip.compress(b"[1]".ljust(99)), gzip.compress(b"1" * 100)),
    ],
)
def test_limits_name_their_setting(limit, under, over):
    assert read("a.json", under, **limit).documents
    error = refusal("a.json", over, **limit)
    assert isinstance(error, LimitError)
    assert f"PAYLOADBENCH_{next(iter(limit)).upper()}" in error.detail


def test_the_deepest_document_allowed_is_measured_where_formats_can():
    prepared = prepare_files({"a.json": '{"a":[' * 100 + "1" + "]}" * 100})
    assert {"json", "msgpack", "cbor", "xml"} <= {found.size.format for found in prepared.encoded}
    assert all("deep" in skipped.reason or "nest" in skipped.reason for skipped in prepared.skipped)


def test_zipped_schemas_are_opened_within_bounds():
    assert (
        prepare_files({"a.json": '{"name":"a"}'}, {"s.zip": zipped(PROTO)}).size("protobuf").bytes
        == 3
    )
    assert "outside" in refusal("a.json", "{}", {"s.zip": zipped({"../m.proto": ""})}).detail
    huge = {"s.zip": zipped({"m.proto": " " * 2_000})}
    assert "MAX_SCHEMA_BYTES" in refusal("a.json", "{}", huge, max_schema_bytes=1_999).detail
