"""Small valid inputs for each target, for mutations to start from."""

import base64
import gzip
import io
import json
import re
import uuid
import zipfile
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path

import cbor2
import fastavro
import msgpack
from google.protobuf import json_format

from payloadbench.devices.results_pb2 import Push
from payloadbench.formats.registry import FORMATS, LANGUAGES
from payloadbench.limits import Limits
from payloadbench.model.samples import sample
from payloadbench.prepare.events import Upload
from tests.capnproto.support import convert
from tests.flatbuffers.support import FLEET, SHIP
from tests.prepare import test_envelopes, test_xml
from tests.support.coding import encode
from tests.thrift.support import ORDER, SHOP

FILE_NAMES = ("a.msgpack", "a.cbor", "a.zip", "a.bin")
INCLUDED = {"thrift": [Upload("b.thrift", b"typedef i32 Id const Id ONE = 1")]}

_DOCUMENT = {"id": -7, "name": 'é "\\/*', "tags": [1.5e-3, None, True, {}], "big": 2**63}
_WHEN = datetime(2024, 2, 29, tzinfo=UTC)

_THRIFT = b"""
include "b.thrift"
namespace py shop // comment
/** Doc. */ enum Size { S = -1, M, L = 0x10 (label = 'l') }
const list<string> NAMES = ["a", 'b\\n']
const map<Size, double> RATES = {Size.S: 1e3, 16: -.5}
typedef map<string, set<b.Id>> Index
exception Failed { 1: string why = "x" }
struct Point { 1: i8 x = b.ONE; i64 y }
struct Item {
  1: required Size size = Size.M, 2: optional list<string> names = NAMES
  3: Index index; 4: uuid id; 5: Point at = {"x": 1}; 6: bool on = true; 7: binary raw = "r"
  8: map<Point, double> far = {}; 9: Failed failure
} (final = "1")
service Shop extends Base { oneway void ping(), Item get(1: i32 id) throws (1: Failed f) }
"""

_THRIFT_FORMS = b"""
enum None { NONE (json_name = "n") } (json_form = "null")
enum Bits { A = 1, B = 2 } (json_form = "flags")
struct Time { 1: i64 seconds, 2: i32 nanos } (json_form = "timestamp")
struct Mask { 1: list<string> paths } (json_form = "field-mask")
struct Box { 1: double value } (json_form = "wrapper")
struct Entry { 1: string key, 2: Box value } (json_form = "entry")
union Any { 1: None null_value, 2: string string_value } (json_form = "choice")
struct All {
  1: Time time, 2: Mask mask, 3: list<Entry> entries, 4: Any any, 5: Bits bits
  6: i64 big (json_form = "unsigned", json_name_escaped = "\\\\t"), 7: i32 day (json_form = "date")
  8: binary id (json_form = "uuid"), 9: binary price (json_form = "decimal:2")
  10: map<i64, string> counts (json_form = "number", json_key_form = "unsigned")
  11: i16 level (json_form = "enum:Bits"), 12: binary hash (json_form = "hex")
}
"""

_PROTO = """
syntax = "proto2";
import "google/protobuf/any.proto";
import "google/protobuf/duration.proto";
import "google/protobuf/field_mask.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
enum State { NEW = 0; PAID = 5; }
message Order {
  required sint64 id = 1;
  optional string name = 2;
  repeated float weights = 3 [packed = true];
  map<int32, State> states = 4;
  oneof payment { bytes token = 5; fixed64 cash = 6; }
  optional Order parent = 7;
  optional group Line = 8 { optional bool gift = 1; }
  optional google.protobuf.Any extra = 9;
  optional google.protobuf.Timestamp at = 10;
  optional google.protobuf.Duration took = 11;
  optional google.protobuf.Value free = 12;
  optional google.protobuf.FieldMask mask = 13;
  optional google.protobuf.DoubleValue score = 14;
  extensions 100 to 110;
}
extend Order { optional State last = 100; }
"""
_PROTO_TEXT = b"""id: -3 name: "a\\303\\251" weights: [1.5, inf] states { key: 1 value: PAID }
token: "\\377" parent { id: 1 cash: 0x10 } Line { gift: true } # comment
extra { [type.googleapis.com/Order] { id: 2 } } at { seconds: 1 nanos: 5 } took { seconds: -2 }
free { struct_value { fields { key: "k" value { list_value { values { number_value: 1 } } } } } }
mask { paths: "a_b.c" } score { value: 0.5 } [last]: PAID
"""


def _field(name, type_, **rest):
    return {"name": name, "type": type_, **rest}


def _record(name, *fields, **rest):
    return {"type": "record", "name": name, "fields": fields, **rest}


_AVRO = _record(
    "Order",
    _field("id", "long", default=1, aliases=["key"]),
    _field("state", {"type": "enum", "name": "State", "symbols": ["A", "B"]}, default="A"),
    _field("hash", {"type": "fixed", "name": "x.Hash", "size": 2}, default="ÿa"),
    _field("tags", {"type": "map", "values": {"type": "array", "items": "float"}}, default={}),
    _field("any", ["string", "int", "double", "boolean", "bytes", "State"]),
    _field("parent", ["null", "Order"], default=None),
    _field("price", {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}),
    _field("at", {"type": "long", "logicalType": "timestamp-millis"}),
    _field("day", {"type": "int", "logicalType": "date"}),
    _field("time", {"type": "long", "logicalType": "time-micros"}),
    _field("nothing", {"type": "array", "items": "null"}),
    namespace="shop",
)
_CAPNP = """struct Root {
  id @0 :Int16 = 1; kids @1 :List(Root); bits @2 :List(Bool); grid @3 :List(List(Text));
  union { no @4 :Void; data @5 :Data; both :group { next @6 :Root; gain @7 :Float32; } }
}"""
_SCHEMAS = {
    "thrift": SHOP,
    "flatbuffers": FLEET,
    "protobuf": _PROTO,
    "avro": json.dumps(_AVRO),
    "capnproto": _CAPNP,
}


@cache
def schema(id_):
    language = LANGUAGES[id_]
    return language.read({f"a{language.suffixes[0]}": _SCHEMAS[id_].encode()})


def _json(*documents):
    return [json.dumps(document).encode() for document in documents]


def json_texts():
    (text,) = _json(_DOCUMENT)
    contents = [
        {"mimeType": "application/json", "text": ")]}',\n[1]"},
        {"encoding": "base64", "text": base64.b64encode(text).decode()},
    ]
    entries = [{"request": {}, "response": {"content": content}} for content in contents]
    response = b"HTTP/1.1 200 OK\r\nServer: a\r\n\r\n"
    return [
        text,
        text + b"\r\n[NaN]\n\x1e2\n",
        text.decode().encode("utf-16"),
        b'\xef\xbb\xbf// a\n{key: [1, /* b */ "\\ud83d\\ude00",], "c": 2,}',
        b"HTTP/2 100\n\n" + response + text + response + gzip.compress(text, mtime=0),
        *_json({"log": {"creator": {}, "entries": entries}}),
    ]


def binary_files():
    packed = msgpack.packb([_DOCUMENT, {1: b"a"}, msgpack.Timestamp(1, 2), msgpack.ExtType(1, b"")])
    tagged = [_WHEN, Decimal("1.5"), uuid.UUID(int=1), 2**70, cbor2.CBORTag(999, 1), {(1, 2): 3}]
    shared = cbor2.dumps([_DOCUMENT, _DOCUMENT], value_sharing=True, string_referencing=True)
    files = [
        ("a.msgpack", packed),
        ("a.cbor", cbor2.dumps(tagged) + cbor2.dumps({1})),
        ("a.cbor", shared),
        ("a.bin", gzip.compress(packed, mtime=0)),
        ("a.bin", b"\xd9\xd9\xf7" + cbor2.dumps(_DOCUMENT)),
    ]
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(zipfile.ZipInfo("é/a.json"), "[1]", method)
        files.append(("a.zip", stream.getvalue()))
    return [bytes([FILE_NAMES.index(name)]) + content for name, content in files]


def thrift_schemas():
    return [SHOP.encode(), _THRIFT, _THRIFT_FORMS, b"union A { 1: list<A> a = [] 2: i16 b = 1 }"]


def thrift_data():
    compact, binary = (
        encode(FORMATS[id_], schema("thrift"), [ORDER])[0]
        for id_ in ("thrift-compact", "thrift-binary")
    )
    calls = [
        b"\x82\x21\x01\x03get\x1c" + compact + b"\0",
        b"\x80\x01\0\x01\0\0\0\x03get\0\0\0\x01\x0c\0\x01" + binary + b"\0",
    ]
    return [compact, binary, compact * 2, *calls, *(len(c).to_bytes(4) + c for c in calls)]


def capnproto_data():
    kids = [{"data": "AAE="}, {"both": {"next": {"id": 2}, "gain": 0.5}}]
    document = {"kids": kids, "bits": [True] * 9, "grid": [["é"], []]}
    plain, packed = (
        encode(FORMATS[id_], schema("capnproto"), [document])[0]
        for id_ in ("capnproto", "capnproto-packed")
    )
    return [
        plain,
        packed,
        plain[8:],
        packed * 2,
        convert("binary:binary", plain, None, "--segment-size=1"),
    ]


def flatbuffers_schemas():
    text = b"""enum E: byte { A, B } struct S { a: [E:2]; } union U { T }
    table T { s: S; u: U; f: float = 1; v: [ubyte] (force_align: 8); } root_type T;"""
    return [LANGUAGES["flatbuffers"].read({"a.fbs": text}).compiled]


def flatbuffers_data():
    parts = [SHIP, {"extras": SHIP["extras"]}, {key: SHIP[key] for key in ("hold_type", "hold")}]
    buffers = encode(FORMATS["flatbuffers"], schema("flatbuffers"), parts)
    return [*buffers, (len(buffers[1]).to_bytes(4, "little") + buffers[1]) * 2]


def avro_schemas():
    point = _record("Point", _field("x", ["int", "null"], default=1))
    line = _record("Line", _field("to", "Point", default={"x": 2}))
    uuids = {"type": "array", "items": {"type": "string", "logicalType": "uuid"}}
    amount = {"type": "fixed", "name": "F", "size": 4, "logicalType": "decimal", "precision": 5}
    protocol = {"protocol": "P", "namespace": "n", "types": [point, line], "messages": {}}
    derived = LANGUAGES["avro"].derive(LANGUAGES["thrift"].read({"a.thrift": _THRIFT_FORMS}).model)
    reply = {"schema": json.dumps(point)}
    return [derived.compiled, *_json(_AVRO, [point, line], uuids, amount, protocol, reply)]


def avro_data():
    coder = FORMATS["avro"].coder(schema("avro"))
    (message,) = coder.encode([sample(schema("avro").model, coder, Limits())])
    found = [message, b"\0\0\0\0\x07" + message]
    small = _record("A", _field("a", ["null", "string", "A"]), _field("b", "double"))
    for codec in ("null", "deflate", "bzip2", "xz"):
        stream = io.BytesIO()
        rows = [{"a": "x", "b": 1}, {"a": {"a": None, "b": 2}, "b": 3}]
        fastavro.writer(stream, json.loads(json.dumps(small)), rows, codec, sync_marker=b"s" * 16)
        found.append(stream.getvalue())
    return found


def protobuf_data():
    decoded = LANGUAGES["protobuf"].read_payload("a", _PROTO_TEXT, schema("protobuf"), Limits())
    (message,) = decoded.encoded
    short = b"\x08\x01\x12\x01a"
    zipped = gzip.compress(short, mtime=0)
    frames = b"\0\0\0\0\x05" + short + b"\1" + len(zipped).to_bytes(4) + zipped + b"\x80\0\0\0\0"
    return [_PROTO_TEXT, message, frames, (b"\x05" + short) * 2]


def results():
    name, samples = "decode_json/size:10", [1.5, 2, 4]
    score = {"score": 2, "scoreUnit": "ops/s", "rawData": [samples]}
    clock = {"identifier": "com.apple.dt.XCTMetric_CPU.time", "unitOfMeasurement": "s"}
    run = {"device": {"deviceName": "Phone"}, "metrics": [clock | {"measurements": samples}]}
    android = {"name": name, "className": "C", "metrics": {"timeNs": {"runs": samples}}}
    jmh = {"benchmark": name, "mode": "thrpt", "threads": 2, "params": {"format": "json"}}
    dotnet = {"Method": name, "Parameters": "a=1", "Memory": {"BytesAllocatedPerOperation": 8}}
    stats = {"data": samples, "rounds": 3, "median": 2}
    google = {"name": name, "run_type": "iteration", "real_time": 2, "time_unit": "us"}
    result = {"format": "json", "codec": "c/a", "metric": "decode", "unit": "us", "items": 10}
    push = {
        "pushId": "1",
        "device": {"model": "Phone", "emulator": True, "details": {"a": "b"}},
        "results": [result | {"samples": samples * 3, "sha256": "ab", "library": "l"}],
        "skipped": [{"format": "json", "codec": "c/b", "reason": "r"}],
    }
    go = "cpu: A\npkg: p\nBenchmarkDecode/format=json-8 \t10\t 2.5 ns/op\t 8 B/op\n"
    return [
        go.encode(),
        b"\n".join(_json(*({"Output": line} for line in go.splitlines(keepends=True)))),
        json_format.ParseDict(push, Push()).SerializeToString(deterministic=True),
        *_json(
            push,
            [{"name": name, "ips": 2.5}],
            [{"testIdentifier": name, "testRuns": [run]}],
            [jmh | {"primaryMetric": score, "secondaryMetrics": {"gc.alloc.rate.norm": score}}],
            {"context": {"build": {"model": "M", "version": {"sdk": 3}}}, "benchmarks": [android]},
            {"context": {"num_cpus": 2}, "benchmarks": [google, {"name": "a_cv"}]},
            {"machine_info": {"cpu": {}}, "benchmarks": [{"name": name, "stats": stats}]},
            {
                "HostEnvironmentInfo": {"OsVersion": "A (b)"},
                "Benchmarks": [dotnet | {"Statistics": {"OriginalValues": samples, "Median": 2}}],
            },
        ),
    ]


def xml_texts():
    mixed = f'<p {test_xml.XSI}>a <b k="1">2</b><n xsi:nil="true"/><p><b/></p></p>\n<q>1.5</q>'
    return [text.encode() for text in (test_xml.ORDER, test_xml.TYPED, mixed)]


def xsds():
    order, money = test_xml.SHOP.values()
    types = money[money.index("<xs:complexType") : money.index("</xs:schema>")]
    return [re.sub("<xs:include.*", types, order).encode()]


def envelopes():
    names = ("kcat", "kcat-xml", "both", "events", "events-curl", "events-har", "socket")
    return [test_envelopes.CASES[name][0].encode() for name in names]


def specs():
    shop = (Path(__file__).parents[1] / "openapi" / "shop.yaml").read_bytes()
    one = shop[shop.index(b"  /orders/{orderId}") :]
    return [
        b"openapi: 3.0.3\npaths:\n" + one,
        b"openapi: 3.0.3\npaths:\n" + one.replace(b"example", b"x"),
    ]
