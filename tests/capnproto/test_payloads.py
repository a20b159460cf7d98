"""Messages as the capnp tool writes them, uploaded with their schema."""

import struct

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.capnproto.framing import framed
from payloadbench.limits import Limits
from tests.capnproto.support import ID, as_json, convert
from tests.support.prepared import prepare_files, read_file

LINE = "struct Line { sku @0 :Text; count @1 :UInt8; }"
ORDER = LINE + "struct Root { id @0 :UInt32; lines @1 :List(Line); %s }"
SCHEMAS = {"a.capnp": ID + ORDER % ""}
ORDERS = [{"id": n, "lines": [{"sku": "é" * n, "count": n}]} for n in (1, 2, 3)]


def written(form, documents=ORDERS, *options, more=""):
    return convert(f"json:{form}", as_json(documents), ORDER % more, *options)


@pytest.mark.parametrize(
    ("form", "options", "format_"),
    [
        ("binary", [], "capnproto"),
        ("binary", ["--segment-size=1"], "capnproto"),
        ("packed", [], "capnproto-packed"),
        ("packed", ["--segment-size=1"], "capnproto-packed"),
        ("text", [], "capnproto"),
        ("text", ["--short"], "capnproto"),
    ],
)
def test_messages_in_a_row(form, options, format_):
    payload = read_file("a.bin", written(form, ORDERS, *options), SCHEMAS)
    assert (payload.format, payload.documents) == (format_, ORDERS)


@pytest.mark.parametrize("form", ["flat", "canonical"])
def test_a_message_without_a_table(form):
    assert read_file("a.bin", written(form, ORDERS[:1]), SCHEMAS).documents == ORDERS[:1]


def test_text_as_an_editor_saves_it():
    text = '\ufeff# An order\r\n( id = 1,\r\n  lines = [(sku = "é", count = 1)] )\r\n\r\n'
    assert read_file("a.txt", text, SCHEMAS).documents == ORDERS[:1]


def test_a_fault_in_text_names_its_line():
    with pytest.raises(InputError, match=r"a.txt, line 2 of a message: Struct has no field named"):
        read_file("a.txt", "(id = 1,\n colour = 2)", SCHEMAS)
    with pytest.raises(InputError, match=r"a.txt: Extra tokens in input\.$"):
        read_file("a.txt", "(id = 1) more", SCHEMAS)


@pytest.mark.parametrize(
    ("form", "format_"), [("binary", "capnproto"), ("packed", "capnproto-packed")]
)
def test_a_newer_writers_fields_stay_in_its_own_size(form, format_):
    content = written(form, [ORDERS[0] | {"note": "fragile"}], more="note @2 :Text;")
    prepared = prepare_files({"a.bin": content}, SCHEMAS)
    assert prepared.of(format_).bundle.messages == [content]
    assert prepared.read.payloads[0].messages == 1


def test_a_message_that_is_cut_short():
    with pytest.raises(InputError, match="ends in the middle of a message"):
        read_file("a.bin", written("binary")[:-8], SCHEMAS)


def test_small_messages_that_stand_for_much_are_refused():
    ring = framed(struct.pack("<iHHiHH", 0, 0, 1, -4, 0, 1))
    voids = framed(struct.pack("<iHHII", 0, 0, 1, 1, 2**28 << 3))
    for content, type_, cause in ((ring, "Root", "nesting"), (voids, "List(Void)", "values")):
        with pytest.raises(LimitError, match=cause):
            read_file("a.bin", content, {"a.capnp": f"struct Root {{ v @0 :{type_}; }}"})
    zeros = b"\xf0\xff\xff\xff\x0f" + b"\0\xff" * 1000
    with pytest.raises(LimitError, match="expanded size"):
        prepare_files({"a.bin": zeros}, SCHEMAS, Limits(max_payload_bytes=100_000))
