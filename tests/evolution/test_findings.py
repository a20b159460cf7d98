import json

import pytest
from msgspec.structs import replace

from payloadbench.evolution.check import VERSIONS, check_change
from payloadbench.formats.registry import FORMATS
from payloadbench.prepare.events import Encoded, Job, SchemaReady, Upload
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import RunOptions
from tests.evolution.changes import field, proto, proto2, record, schema, struct, table
from tests.support import corpus
from tests.support.schemas import encode_exactly

STATES = "enum State { NEW = 0; PAID = 1; REFUNDED = 2; }"
SWAPPED = "enum State { NEW = 0; REFUNDED = 1; PAID = 2; }"


def checked(language, before, after, base=(), head=()):
    schemas = [schema(language, text) for text in (before, after)]
    format_ = FORMATS[VERSIONS[language][0]]
    samples = [
        encode_exactly(format_, s, list(d)) for s, d in zip(schemas, (base, head), strict=True)
    ]
    return check_change(language, *schemas, *samples)


def told(direction):
    return {f.path: (f.effect, f.sample, f.messages) for f in direction.findings}


def test_the_damage_is_shown_on_the_samples_own_values():
    before = proto("int32 total = 1; State state = 2; string note = 3; int32 tax = 4;", STATES)
    after = proto("sint32 total = 1; State state = 2; string note = 5; sint32 tax = 4;", SWAPPED)
    orders = [{"total": -500, "state": "PAID", "note": "ring twice"}, {"total": 7}, {}]
    old, new = checked("protobuf", before, after, orders[:1], orders).directions
    assert told(old) == {
        "total": ("misreads", "-500 is read as 999", 2),
        "state": ("misreads", "PAID is read as REFUNDED", 1),
        "note": ("loses", '"ring twice" is lost', 1),
        "tax": ("misreads", None, 0),
    }
    assert (old.samples, old.damaged, new.samples, new.damaged) == (3, 2, 1, 1)
    assert [f.path for f in old.findings] == ["total", "state", "note", "tax"]
    assert old.findings[-1].example == "500 is read as 1000"
    assert old.findings[-1].cause == "int32 became sint32"


def test_a_value_that_is_not_written_can_be_misread_too():
    before = proto("State state = 1;", "enum State { OPEN = 0; SHUT = 1; }")
    after = proto("State state = 1;", "enum State { SHUT = 0; OPEN = 1; }")
    _, new = checked("protobuf", before, after, [{"state": "OPEN"}]).directions
    assert told(new) == {"state": ("misreads", "OPEN is read as SHUT", 1)}


def test_a_message_that_avro_refuses_is_traced_to_its_fields():
    def order(amount, *more):
        line = record(field("amount", amount), *more, name="Line")
        return json.dumps(record(field("lines", {"type": "array", "items": line})))

    before, after = order("int"), order(["null", "int"], field("sku", "string"))
    head = [{"lines": [{"amount": amount, "sku": "a"}]} for amount in (1, None)]
    base = [{"lines": []}, {"lines": [{"amount": 1}]}]
    old, new = checked("avro", before, after, base, head).directions
    assert told(old) == {"lines[].amount": ("fails", "null cannot be read", 1)}
    assert told(new) == {"lines[].sku": ("fails", "a message without it is refused", 1)}


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        (
            "protobuf",
            *(proto2(f"optional M next = 1; {p} int32 n = 2;") for p in ("optional", "required")),
        ),
        (
            "thrift",
            *(struct(f"1: optional M next, 2: {p} i32 n") for p in ("optional", "required")),
        ),
    ],
)
def test_only_messages_that_lack_a_newly_required_field_count(language, before, after):
    samples = [{"n": 1}, {"n": 1, "next": {"n": 2, "next": {}}}]
    _, new = checked(language, before, after, samples).directions
    assert told(new) == {"next.next.n": ("fails", "a message without it is refused", 1)}


def test_a_number_taken_for_an_offset_is_a_failure_and_no_crash():
    before, after = table("a: int; b: [int];"), table("a: [M]; b: [string];")
    _, new = checked("flatbuffers", before, after, [{"a": 2**31 - 1, "b": [0, 4]}]).directions
    assert (new.outcome, new.damaged) == ("fails", 1)


def test_json_readers_see_a_rename_unless_the_json_name_stays():
    before = proto("string a = 1; string b = 2; string c = 3;")
    after = proto('string x = 1; string y = 2 [json_name = "b"]; string c = 3 [json_name = "z"];')
    found = checked("protobuf", before, after)
    assert found.wire_compatible
    assert {remark.path: remark.json_sees for remark in found.remarks} == {
        "a": True,
        "b": False,
        "c": True,
    }


def test_changed_types_that_the_root_does_not_reach_are_listed():
    before = proto("A a = 1;", "message A { int32 n = 1; } message B { int32 n = 1; } message C {}")
    after = before.replace("int32 n = 1;", "int32 n = 1; int32 m = 2;")
    found = checked("protobuf", before, after)
    assert (found.covered, found.uncovered) == (["p.A"], ["p.B"])


def test_a_root_that_was_guessed_differently_is_no_break():
    text = 'syntax = "proto3"; message Order { int32 n = 1; }'
    found = checked("protobuf", text, text + "message Page { repeated Order orders = 1; }")
    assert found.wire_compatible
    assert "Order was checked in both" in found.notes[0]


@pytest.mark.slow
@corpus.needs_corpus
@pytest.mark.parametrize(
    "check",
    list(
        {c.folder: c for c in corpus.checks(finishing_only=True) if c.spec.get("schemas")}.values()
    ),
    ids=lambda check: check.id,
)
def test_a_real_schema_reads_itself(check):
    assert_each_reads_itself(check.payloads, check.schemas, check.spec.get("message"))


def test_schemas_derived_from_proto3_read_themselves():
    schema = b'syntax = "proto3"; message A { string name = 1; repeated int32 marks = 2; }'
    assert_each_reads_itself({"a.json": b'{"name": "x"}'}, {"a.proto": schema})


def assert_each_reads_itself(payloads, schemas, message=None):
    payloads, schemas = ([Upload(*each) for each in f.items()] for f in (payloads, schemas))
    events = list(prepare(Job(payloads, schemas, RunOptions(message=message))))
    for language, (format_id, _) in VERSIONS.items():
        ready = [e.schema for e in events if isinstance(e, SchemaReady) and e.format == format_id]
        bundles = [
            e.bundle for e in events if isinstance(e, Encoded) and e.size.format == format_id
        ]
        for same, bundle in zip(ready, bundles, strict=False):
            # Another text, so that it is really tried.
            edited = replace(same, files=same.files | {"empty": ""})
            found = check_change(language, same, edited, bundle.messages, bundle.messages)
            assert found.changed
            assert [f for d in found.directions for f in d.findings] + found.remarks == []
