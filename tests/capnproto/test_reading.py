"""Uploaded schemas, as projects keep them."""

import json

import pytest

from payloadbench.errors import InputError
from tests.capnproto.support import CASES, ID, PLAIN, all_in_one, as_json, convert
from tests.support.coding import read
from tests.support.prepared import USUAL_FORMATS, prepare_files

NOTE = "struct Note { text @0 :Text; count @1 :UInt8; }\n"


def size(schemas, document='{"text": "hi", "count": 1}'):
    return prepare_files({"a.json": document}, schemas).size("capnproto").bytes


def test_every_format_is_derived_from_every_construct():
    text, document = all_in_one()
    prepared = prepare_files({"a.json": json.dumps(document)}, {"a.capnp": text})
    assert prepared.skipped == []
    assert {prepared.size(each).fidelity for each in USUAL_FORMATS} == {"exact"}
    for format_, form in (("capnproto", "binary"), ("capnproto-packed", "packed")):
        options = text, "--segment-size=100000"
        theirs = convert(f"json:{form}", as_json([document]), *options, root="Whole")
        assert prepared.of(format_).bundle.messages == [theirs]


@pytest.mark.parametrize(
    "schemas",
    [
        {"a.capnp": ID + NOTE},
        {"a.capnp": NOTE},
        {"A B.CAPNP": ("\ufeff" + ID + NOTE).replace("\n", "\r\n")},
        {"a.capnp": f"# Notes\r{NOTE}"},
        {"pasted.txt": ID + NOTE},
        {"a.capnp": ID + NOTE, "copy/a.capnp": ID + NOTE},
        {"a.capnp": ID + 'using C = import "/capnp/c++.capnp"; $C.namespace("n");' + NOTE},
        {"a.capnp": ID + 'using Go = import "/go.capnp"; $Go.package("n");' + NOTE},
        {"a.capnp": ID + '# import "gone.capnp"\n' + NOTE + "interface S { get @0 () -> Note; }"},
        {
            "api/a.capnp": 'struct Note { text @0 :Text; count @1 :import "../b.capnp".Count; }',
            "b.capnp": "using Count = UInt8;",
        },
    ],
)
def test_a_schema_as_people_keep_it(schemas):
    # The table, the root's pointer, a word of data, a pointer and the text.
    assert size(schemas) == 40


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("struct A {\n a @1 :Text; }", 2, "Skipped ordinal @0"),
        ("struct A {\n\n a @0 :Txet; }", 3, "Not defined: Txet"),
        ('\nusing import "b.capnp".B;', 2, "b.capnp"),
        ('const a :Data = embed "/etc/hostname";', 1, "cannot be embedded"),
        ("enum A { a @0; }", None, "declares no struct"),
    ],
)
def test_a_fault_names_its_file_and_line(text, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(PLAIN, text)
    assert (raised.value.file, raised.value.line) == ("main.capnp", line)


def test_json_annotations_name_the_keys():
    text = """using Json = import "/capnp/compat/json.capnp";
    struct Root { userId @0 :UInt8 $Json.name("user id"); sum @1 :Data $Json.hex; }"""
    prepared = prepare_files({"a.json": '{"user id": 7, "sum": "a1b2"}'}, {"a.capnp": text})
    [message] = prepared.of("capnproto").bundle.messages
    assert (message[16], message[32:]) == (7, b"\xa1\xb2" + bytes(6))


def test_what_is_not_read_is_noted():
    schema = read(PLAIN, "interface S {} struct A { n @0 :Int8; any @1 :AnyPointer; s @2 :S; }")
    assert [field.name for field in schema.model.record(schema.model.root).fields] == ["n"]
    assert "A.any" in schema.notes[0]
    assert "A.s" in schema.notes[0]


def test_two_members_of_a_union_are_refused():
    with pytest.raises(InputError, match=r"count.*label"):
        size({"a.capnp": CASES["unnamed union"][0]}, '{"count": 1, "label": "x"}')


def test_a_generic_struct_that_grows_without_end_is_cut_off():
    schema = read(PLAIN, "struct Box(T) { next @0 :Box(Box(T)); } struct A { box @0 :Box(Text); }")
    assert len(schema.model.definitions) < 210
