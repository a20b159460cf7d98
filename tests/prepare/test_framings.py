"""Binary messages as tools save them."""

import base64
import gzip
import json
import zlib

import brotli
import msgpack
import pytest
import zstandard

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from tests.support.prepared import prepare_files, read_file

PROTO = {"m.proto": 'syntax = "proto3"; message M { string id = 1; int32 n = 2; }'}
FIELDS = [{"name": "id", "type": "string"}, {"name": "n", "type": "int"}]
AVRO = {"m.avsc": json.dumps({"type": "record", "name": "M", "fields": FIELDS})}
SHORT, SHORT_DOCUMENT = b"\x0a\x02ab\x10\x07", {"id": "ab", "n": 7}
LONG, LONG_DOCUMENT = b"\x0a\x42" + b"a" * 66, {"id": "a" * 66}
HEADER = b"\0\0\0\0\x2a"


def frame(message, flag=0):
    return bytes([flag]) + len(message).to_bytes(4) + message


ROW = " ".join(["61"] * 16)
DUMPS = {
    "xxd": "00000000: 0a42 6161 6161 6161 6161 6161 6161 6161  .Baaaaaaaaaaaaaa\n"
    + "".join(f"000000{n}0: {'6161 ' * 8} {'a' * 16}\n" for n in (1, 2, 3))
    + "00000040: 6161 6161                                aaaa\n",
    "hexdump -C": f"00000000  0a 42 {ROW[:17]}  {ROW[:23]}  |.B{'a' * 14}|\n"
    f"00000010  {ROW[:23]}  {ROW[:23]}  |{'a' * 16}|\n*\n"
    f"00000040  61 61 61 61{' ' * 39}|aaaa|\n00000044\n",
    "od": f"0000000 0a 42 {ROW[6:]}\n0000020 {ROW}\n*\n0000100 61 61 61 61\n0000104\n",
    "Wireshark": f"0000   0a 42 {ROW[6:]}   .B{'a' * 14}\r\n"
    + "".join(f"00{n}0   {ROW}   {'a' * 16}\r\n" for n in (1, 2, 3))
    + f"0040   61 61 61 61{' ' * 39}aaaa\r\n",
    "xxd -p": LONG.hex("\n", -30),
    "upper case": "\ufeff" + LONG.hex(" ").upper() + "\r\n",
    "array": ", ".join(f"0x{byte:02x}" for byte in LONG),
    "psql": f" \\x{LONG.hex()}\n",
    "base64": base64.encodebytes(LONG).decode(),
    "gzip in base64": base64.urlsafe_b64encode(gzip.compress(LONG)).decode().rstrip("="),
}


@pytest.mark.parametrize("tool", DUMPS)
def test_a_dump_is_its_message(tool):
    payload = read_file("dump.txt", DUMPS[tool], PROTO)
    assert (payload.documents, payload.format) == ([LONG_DOCUMENT], "protobuf")
    assert "was read as" in payload.notes[0]


def test_a_line_of_a_dump_is_a_message_with_its_unknown_fields():
    lines = f"{SHORT.hex()}\n\n{SHORT.hex()}1801\n1007\n"
    prepared = prepare_files({"a.hex": lines}, PROTO)
    assert prepared.of("protobuf").bundle.messages == [SHORT, SHORT + b"\x18\x01", b"\x10\x07"]
    assert prepared.size("json").fidelity == "lossy"


def test_digits_are_json_unless_a_schema_reads_them_as_hex():
    assert read_file("a.txt", "9101").documents == [9101]
    assert read_file("a.txt", "1007", PROTO).documents == [{"n": 7}]
    assert read_file("a.txt", msgpack.packb({"a": 1}).hex()).documents == [{"a": 1}]


@pytest.mark.parametrize(
    ("text", "schemas", "cause"),
    [
        ("0a026162100", PROTO, "whole bytes"),
        ("0a056162", PROTO, "was read as a hex dump. a.txt is not a M message"),
        ("0a0261621007", None, "without its schema"),
        ("0000000 020a 6261 0710\n0000006\n", PROTO, "byte order"),
        ("0000  0a 02\n0010  61 62\n", PROTO, "offset 0010"),
        ("0000  0a 02\n*\nfffffff0  61 62\n", PROTO, "offset fffffff0"),
    ],
)
def test_a_broken_dump_is_told_why(text, schemas, cause):
    with pytest.raises(InputError) as raised:
        read_file("a.txt", text, schemas)
    assert cause in raised.value.detail


def test_grpc_web_text_pads_each_frame():
    frames = [frame(SHORT), frame(LONG), frame(b"grpc-status:0\r\n", 0x80)]
    payload = read_file("reply.txt", b"".join(map(base64.b64encode, frames)), PROTO)
    assert payload.documents == [SHORT_DOCUMENT, LONG_DOCUMENT]


@pytest.mark.parametrize("between", [b"", b"\n"])
@pytest.mark.parametrize(
    ("schemas", "messages"),
    [
        (PROTO, [b"\0" + SHORT, b"\0\x0a\x06" + HEADER + b"\0", b"\0"]),
        (PROTO, [b"\4\2\0" + SHORT, b"\4\2\0\x0a\x06" + HEADER + b"\0", b"\4\2\0"]),
        (AVRO, [b"\4ab\x0e", b"\x0c" + HEADER + b"\0\0", b"\0\0"]),
        (None, [b'{"id":"ab","n":7}', json.dumps({"id": "\0\0\0\0*\0"}).encode(), b"{}"]),
    ],
    ids=["protobuf", "nested type", "avro", "json"],
)
def test_several_confluent_messages_even_with_a_header_within_one(schemas, messages, between):
    content = b"".join(HEADER + message + between for message in messages)
    payload = read_file("topic.bin", content, schemas)
    assert payload.documents[0] == SHORT_DOCUMENT
    assert [document.get("id", "") for document in payload.documents] == ["ab", "\0\0\0\0*\0", ""]
    assert "registry header" in payload.notes[-1]


def test_avro_of_two_registered_schemas_is_refused():
    with pytest.raises(InputError, match="message 2 has another schema's id"):
        read_file("a.bin", HEADER + b"\4ab\x0e" + b"\0\0\0\0\x2b\4ab\x0e", AVRO)


def response(body, media_type="application/x-protobuf", **headers):
    lines = "".join(f"Content-{name.title()}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/2 200\r\ncontent-type: {media_type}\r\n{lines}\r\n".encode() + body


@pytest.mark.parametrize(
    ("content", "compression"),
    [
        (response(SHORT, length=6) + b"\n", None),
        (response(b"", length=99) + response(b"<html>", "text/html") + response(SHORT), None),
        (response(b"{}", "application/json") + response(SHORT), None),
        (response(frame(SHORT), "application/grpc"), None),
        (response(base64.b64encode(frame(SHORT)), "application/grpc-web-text"), None),
        (response(msgpack.packb(SHORT_DOCUMENT), "application/msgpack"), None),
        (response(brotli.compress(SHORT), encoding="br"), "brotli"),
        (response(zstandard.compress(SHORT), encoding="zstd"), "zstd"),
        (response(zlib.compress(SHORT), encoding="deflate"), "gzip"),
        (response(SHORT, encoding="br", length=10), "brotli"),
    ],
)
def test_curl_with_a_binary_body(content, compression):
    payload = read_file("reply.txt", content, PROTO)
    assert (payload.documents, payload.compression) == ([SHORT_DOCUMENT], compression)


def test_binary_bodies_end_where_the_next_response_starts():
    inner = b"HTTP/2 200\r\na: b\r\n"
    quoting, like_json = b"\x0a\x12" + inner, b"\n{" + b"x" * 123 + b"\x10\x01"
    content = response(SHORT) + response(quoting, length=20) + response(like_json)
    ids = [document["id"] for document in read_file("a.txt", content, PROTO).documents]
    assert ids == ["ab", inner.decode(), "x" * 123]


def test_a_binary_body_without_its_schema_is_told_so():
    with pytest.raises(InputError, match="without its schema"):
        read_file("a.txt", response(SHORT))


def test_compressed_bodies_are_expanded_within_the_limit():
    content = response(brotli.compress(b" " * 600), encoding="br") * 2
    with pytest.raises(LimitError, match="MAX_PAYLOAD_BYTES"):
        prepare_files({"a.txt": content}, limits=Limits(max_payload_bytes=1_000))
