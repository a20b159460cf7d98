"""Advice on schemas that people wrote, and edits of their text."""

import subprocess
import uuid
from dataclasses import replace

import pytest

from payloadbench.errors import InputError
from payloadbench.tuning.patches import tuned_files
from tests.support.corpus import checks, needs_corpus
from tests.support.prepared import prepare_files, prepare_job, uploads
from tests.support.tuning import advised, lines

ORDERS = [
    {
        "id": str(uuid.UUID(int=n * 7**40 % 2**128)),
        "state": ["open", "paid"][n % 2],
        "change": -n,
        "total": n + 0.25,
        "sizes": [1, 2, n],
        **({"due": "2026-03-01"} if n % 3 else {}),
    }
    for n in range(1, 41)
]
KINDS = {"id": "uuid", "state": "enum", "total": "decimal", "due": "date"}
PROTO = """// Licence.
syntax = "proto3";
package shop;
import "google/protobuf/wrappers.proto";

message Outer { message Order {
    string   id = 1;   // message Order { string id = 1; }
    /* Two so far. */ string state = 2; int64 change = 3;
    google.protobuf.DoubleValue total = 4 [deprecated = true];
    repeated int32 sizes = 5 [packed = false];
    reserved 6 to 8;
    string due = 20;
}}"""
SCHEMAS = {
    "order.proto": PROTO,
    "order.thrift": """# Orders.
typedef string Id
struct Order {
  1: required Id id (note = "x"), // Ours.
  2: string state; 3: i64 change
  4: double total
  5: list<i64> sizes
  6: optional string due
}""",
    "order.fbs": """// Orders.
namespace shop;
/// One order.
table Order { id: string (required, id: 0); // Ours.
  state: string (required, shared, id: 1); change: long (id: 2); total: double = 0 (id: 3);
  sizes: [long] (id: 4); due: string (id: 5); }
root_type Order;""",
    "order.avsc": """{"type": "record", "name": "Order", "namespace": "shop", "fields": [
  {"name": "id", "type": {"type": "string", "logicalType": "uuid"}}, // Ours.
  {"name": "state", "type": "string", "default": ""}, {"name": "change", "type": "long"},
  {"name": "total", "type": "double", "default": 0.0},
  {"name": "sizes", "type": {"type": "array", "items": "long"}},
  {"name": "due", "type": ["null", "string"], "default": null}]}""",
    "order.capnp": """@0xd6f0b4a9c1e27385;
struct Order @0xe1a2b3c4d5e6f708 {
  id @0 :Text;  # Ours.
  state @1 :Text; change @2 :Int64; total @3 :Float64;
  sizes @4 :List(Int64);
  due @5 :Text;  # Or never.
}""",
    "order.avdl": """protocol Shop { record Order {
  string id; string state; long change; double total; array<long> sizes; string? due = null;
} }""",
}
FORMAT_OF = {"thrift": "thrift-compact", "fbs": "flatbuffers", "avsc": "avro", "avdl": "avro"}
FORMAT_OF["capnp"] = "capnproto-packed"


@pytest.fixture(scope="module")
def proto():
    return advised(ORDERS, {"order.proto": PROTO})


def test_a_proto_changes_only_where_it_is_advised(proto):
    proto.assert_kept()
    rows = {(a.path, a.kind): a for a in proto.advice.items if a.format == "protobuf"}
    assert {key: row.wire_compatible for key, row in rows.items()} == {
        ("id", "uuid"): False,
        ("state", "enum"): False,
        ("change", "integer"): False,
        ("total", "wrapper"): False,
        ("sizes[]", "packed"): True,
        ("due", "date"): False,
        ("due", "field_number"): False,
    }
    assert rows["change", "integer"].old_readers == "misreads"
    assert proto.texts(["change", "sizes[]"])["order.proto"] == PROTO.replace(
        "int64 change", "sint64 change"
    ).replace("packed = false", "packed = true")
    text = proto.texts()["order.proto"]
    assert 'bytes   id = 1;  // json_form: "exact:uuid:lower"   // message Order {' in text
    assert "optional int32 due = 9;" in text


@pytest.mark.parametrize("name", list(SCHEMAS)[1:])
def test_other_languages_are_edited_too(name):
    found = advised(ORDERS, {name: SCHEMAS[name]})
    found.assert_kept()
    assert found.kinds(FORMAT_OF[name.partition(".")[2]]).items() >= KINDS.items()
    assert name.endswith("avdl") or " Ours.\n" in found.texts()[name]


def test_any_optional_numbers_of_a_capnp_struct_get_ordinals_with_no_gap():
    schema = """struct Outer { struct Trip {
      left @0 :Text;
      back :group {
        on @1 :Text;
      }
      stops @2 :List(List(Text));
    } }"""
    days = {"left": "1970-01-01", "back": {"on": "2026-03-02"}, "stops": [["2026-03-01"] * 3]}
    found = advised([days, {"back": {}}], {"trip.capnp": schema}, message="Trip")
    found.assert_kept()
    assert set(found.kinds("capnproto")) == {"left", "back.on", "stops[][]"}
    assert "value @4 :Int32;" in found.texts()["trip.capnp"]
    assert "value @3 :Int32;" in found.texts(["back.on"])["trip.capnp"]
    assert found.taking(["back.on"]).size("capnproto").fidelity == "exact"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_diff_applies_to_the_file_as_it_was_saved(tmp_path, saved):
    files = {
        "my protos/shop/order.proto": saved(PROTO),
        "my protos/all.proto": 'syntax = "proto3"; import "shop/order.proto";',
    }
    found = advised(ORDERS[:3], files, message="Order")
    [file] = [file for file in tuned_files(found.advice) if file.uploaded]
    path = tmp_path / "my protos/shop/order.proto"
    path.parent.mkdir(parents=True)
    path.write_bytes(saved(PROTO).encode())
    subprocess.run(["git", "apply"], input=file.diff.encode(), cwd=tmp_path, check=True)
    assert path.read_bytes() == file.text.encode()
    files[file.name] = path.read_bytes()
    again = prepare_files({"data.jsonl": lines(ORDERS[:3])}, files, message="Order")
    assert again.size("protobuf") == found.tuned.size("protobuf")


def test_a_binary_payload_is_still_read_with_its_own_schema(proto):
    message = proto.untuned.of("protobuf").bundle.messages[0]
    found = advised({"order.bin": message}, {"order.proto": PROTO})
    found.assert_kept()
    assert found.tuned.size("protobuf").bytes < len(message) - 30
    assert found.tuned.of("json").bundle.messages == found.untuned.of("json").bundle.messages
    with_unknown = advised({"order.bin": message + b"\x50\x01"}, {"order.proto": PROTO})
    assert with_unknown.kinds() == {}
    assert "fields that its schema lacks" in with_unknown.advice.notes[0]


def test_the_commonest_fields_get_the_short_tags_and_lists_are_packed():
    fields = "".join(f"optional bool f{n} = {n};" for n in range(1, 18))
    schema = f'syntax = "proto2"; message M {{ {fields} repeated bool bits = 18; }}'
    documents = [{"f16": True, "bits": [True] * 5, **{f"f{n}": True for n in range(1, 14)}}] * 3
    found = advised(documents, {"m.proto": schema})
    found.assert_kept()
    text = found.texts()["m.proto"]
    assert all(part in text for part in ("bits = 15 [packed = true]", "f15 = 18", "f16 = 14"))


def test_an_edit_changes_its_own_language_alone():
    payloads = {"orders.jsonl": lines({**order, "gift": None} for order in ORDERS)}
    found = advised(payloads)
    text = found.untuned.schema_text("protobuf").replace("\n\n", "\npackage shop;\n", 1)
    thrift = found.untuned.schema_text("thrift-binary").replace("i32 change", "i64 change")
    edits = {"schema.proto": text, "schema.thrift": thrift}
    edited = prepare_job(replace(found.job, edits=uploads(edits)))
    grown = {
        e.size.format: e.size.bytes - found.untuned.size(e.size.format).bytes
        for e in edited.encoded
    }
    assert {format_: more for format_, more in grown.items() if more} == {"thrift-binary": 4 * 40}
    assert edited.schemas["protobuf"].model.root.name == "shop.Orders"
    assert edited.schemas["avro"] == found.untuned.schemas["avro"]
    with pytest.raises(InputError, match="proto, line 2"):
        prepare_job(replace(found.job, edits=uploads({"schema.proto": "\nmessage {"})))


@pytest.mark.slow
@needs_corpus
@pytest.mark.parametrize(
    "check",
    [c for c in checks(finishing_only=True) if "size-study" not in c.id or c.id.endswith("/0")],
    ids=lambda check: check.id,
)
def test_corpus(check):
    found = advised(check.payloads, check.schemas, message=check.spec.get("message"))
    assert not [note for note in found.advice.notes if "could not be tuned" in note]
    if found.advice.items:
        found.assert_kept()
