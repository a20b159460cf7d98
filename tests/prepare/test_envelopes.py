"""Messages that come inside something else."""

import base64
import json

import msgpack
import pytest

from payloadbench.errors import InputError
from payloadbench.prepare.events import Job
from payloadbench.results import RunOptions
from payloadbench.splitting.parts import split
from tests.support.captures import call, har
from tests.support.prepared import prepare_files, read_file, uploads

ROWS = [{"id": 1, "name": "Zoë"}, {"id": 2, "name": "Ada"}]
TEXTS = [json.dumps(row, ensure_ascii=False) for row in ROWS]
PROTO = {"a.proto": 'syntax = "proto3"; message Row { int32 id = 1; string name = 2; }'}


def lines(documents):
    return "\n".join(json.dumps(each, separators=(",", ":")) for each in documents)


def kcat(*payloads):
    head = {"topic": "rows", "partition": 0, "offset": 7, "ts": 1, "key": None}
    return lines(head | {"payload": payload} for payload in payloads)


def connect(payload):
    return {"schema": {"type": "struct", "fields": [], "optional": False}, "payload": payload}


def socket(*frames):
    messages = [
        {"type": way, "opcode": 1, "data": data}
        if isinstance(data, str)
        else {"type": way, "opcode": 2, "data": base64.b64encode(data).decode()}
        for way, data in frames
    ]
    return call("/live", None) | {"_webSocketMessages": messages}


EVENTS = (
    f": hello\nretry: 5\n\nevent: row\nid: 1\ndata: {TEXTS[0]}\n\n"
    'event: row\ndata:{"id": 2,\ndata: "name": "Ada"}\n\ndata: [DONE]\n\n'
)
CHANGES = [connect({"before": None, "after": row}) for row in (*ROWS, None)]
RECEIVED = [("receive", text) for text in TEXTS]
SOURCE = call("/feed", None) | {"_eventSourceMessages": [{"data": text} for text in TEXTS]}
CASES = {
    "kcat": (kcat(*TEXTS, None, "oops"), None, "left out (2)"),
    "kcat-remarks": (f"% Waiting\n{kcat(*TEXTS)}\n% Reached end of topic\n", None, "kcat -J"),
    "kcat-decoded": (kcat(*ROWS), None, "is kcat -J output"),
    "kcat-slurped": (f"[{kcat(*TEXTS).replace(chr(10), ',')}]", None, "is kcat -J output"),
    "kcat-xml": (kcat(*(f'<r id="{r["id"]}" name="{r["name"]}"/>' for r in ROWS)), None, "kcat"),
    "connect": (lines(map(connect, ROWS)), None, "without the 68 B a message"),
    "connect-tombstone": (lines([*map(connect, ROWS), None]), None, "left out (1)"),
    "kcat-no-nulls": (kcat(*TEXTS, None).replace(',"payload":null', ""), None, "left out (1)"),
    "both": (kcat(*(json.dumps(connect(row)) for row in ROWS)), None, "Kafka Connect"),
    "events": (EVENTS, None, "left out (1)"),
    "events-crlf": ("\ufeff" + EVENTS.replace("\n", "\r\n"), None, "server-sent events"),
    "events-spaces": (EVENTS.replace("\n", " \n"), None, "left out (1)"),
    "events-curl": (f"HTTP/2 200\r\ncontent-type: text/event-stream\r\n\r\n{EVENTS}", None, "(2)"),
    "events-har": (har(SOURCE), None, "server-sent events"),
    "socket": (har(socket(("send", '{"join":1}'), *RECEIVED, ("receive", "2"))), None, "WebSocket"),
    "path": (lines(CHANGES), "payload.after", "left out (1)"),
    "path-within": (kcat(*map(json.dumps, CHANGES)), "payload.after", "at payload.after"),
    "path-short": (lines(CHANGES), "after", "at after"),
    "path-text": (lines({"data": text} for text in TEXTS), "$.data", "at $.data"),
    "path-list": (lines([{"Records": [{"b": t} for t in TEXTS]}]), "Records[].b", "Records"),
    "path-quoted": (lines({"a.b": [row]} for row in ROWS), '["a.b"][0]', "a.b"),
    "path-base64": (lines({"d": base64.b64encode(t.encode()).decode()} for t in TEXTS), "d", "d"),
    "path-xml": (f"<a><b>{TEXTS[0]}</b><b>{TEXTS[1]}</b></a>", "/a/b", "at /a/b"),
    "path-msgpack": (b"".join(msgpack.packb({"d": row}) for row in ROWS), "d", "at d"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_messages_are_measured_and_a_note_says_so(case):
    content, path, note = CASES[case]
    payload = read_file("dump", content, payload_path=path)
    assert payload.documents == ROWS
    assert note in " ".join(payload.notes)


def test_sizes_equal_those_of_the_messages_alone():
    inside, alone = prepare_files({"a.json": kcat(*TEXTS)}), prepare_files({"a.json": lines(ROWS)})
    assert [each.size for each in inside.encoded] == [each.size for each in alone.encoded]


def test_kcat_leaves_binary_messages_as_they_are():
    # It escapes control characters, and no other byte.
    dump = kcat("<>").encode().replace(b"<>", rb"\b" + b"\xac" + rb"\u0002\u0012\u0001a")
    payload = read_file("rows.json", dump, PROTO)
    assert (payload.documents, payload.format) == ([{"id": 300, "name": "a"}], "protobuf")


def test_an_envelope_can_be_kept():
    content, whole = lines(map(connect, ROWS)), list(map(connect, ROWS))
    assert read_file("a.json", content, payload_path="(root)").documents == whole
    described = {"a.schema.json": '{"type": "object", "properties": {"schema": {}, "payload": {}}}'}
    assert read_file("a.json", content, described).documents == whole
    other = {"schema": "v2", "payload": {"id": 1}}
    assert read_file("a.json", json.dumps(other)).documents == [other]


def test_a_path_keeps_what_only_messagepack_holds():
    message = msgpack.packb({1: msgpack.ExtType(5, b"x")})
    prepared = prepare_files({"a.msgpack": b"\x81\xa1d" + message}, payload_path="d")
    assert prepared.of("msgpack").bundle.messages == [message]
    assert prepared.size("json").fidelity == "lossy"


def test_protobuf_text_is_not_taken_for_events():
    proto = {"a.proto": 'syntax = "proto3"; message A { int32 id = 1; repeated int32 data = 2; }'}
    assert read_file("a.txt", "id: 5\ndata: [1, 2]\n", proto).documents == [
        {"id": 5, "data": [1, 2]}
    ]


@pytest.mark.parametrize(
    ("content", "path", "error"),
    [
        (lines(ROWS), "data", r"no message at data \(`payload_path`\). Its keys are id, name"),
        (lines(ROWS), "name", "text on the way, which cannot be read"),
        (kcat(None), None, "kcat -J output, but holds no message"),
        (kcat("\b\x01\x12\x01a"), None, "perhaps without its schema"),
    ],
    ids=["path", "text", "tombstones", "binary"],
)
def test_a_refusal_names_the_cause(content, path, error):
    with pytest.raises(InputError, match=error):
        read_file("a.json", content, payload_path=path)


def parts_of(capture, schemas=None, **options):
    job = Job(
        uploads({"a.har": capture}), uploads(schemas), RunOptions(split="endpoint", **options)
    )
    *pieces, _ = split(job)
    return [
        read_file(p.name, p.content, p.described and schemas, **p.options.model_dump()).documents
        for p in pieces
    ]


def test_a_split_capture_has_them_too():
    packed = socket(*(("receive", msgpack.packb(row)) for row in ROWS))
    assert parts_of(har(packed, SOURCE)) == [ROWS, ROWS]
    assert parts_of(har(socket(("send", b"\x08\x01"))), PROTO) == [[{"id": 1}]]
    calls = call("/a", {"data": ROWS[0]}), call("/b", ROWS[1])
    assert parts_of(har(*calls), PROTO, payload_path="data") == [ROWS[:1], ROWS[1:]]


def test_a_capture_of_an_xml_api():
    def answer(body):
        entry = call("/rows/1", None)
        entry["response"]["content"] = {"mimeType": "text/xml", "text": body}
        return entry

    head = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
    bodies = [f'{head}<row id="{row["id"]}"><name>{row["name"]}</name></row>' for row in ROWS]
    capture = har(*map(answer, [*bodies, "<row><cut"]))
    assert read_file("a.har", capture).documents == ROWS
    assert parts_of(capture) == parts_of(capture, PROTO) == [ROWS]
