"""Our bytes are those of the capnp tool."""

import random

import pytest

from payloadbench.formats.capnproto.framing import framed
from payloadbench.formats.capnproto.packing import pack
from payloadbench.model.binding import Binder
from payloadbench.model.fidelity import Comparer
from payloadbench.model.inference import infer
from tests.capnproto.support import CASES, PACKED, PLAIN, as_json, convert, schema_of
from tests.support.coding import AWKWARD, encode


@pytest.mark.parametrize("case", CASES)
def test_writes_what_the_tool_writes_and_reads_it_back(case):
    text, documents = CASES[case]
    schema = schema_of(text)
    for format_, form in ((PLAIN, "binary"), (PACKED, "packed")):
        messages = encode(format_, schema, documents)
        # Past 8 KiB the tool would start a second segment.
        whole = ["--segment-size=100000"] * (case == "long runs")
        assert b"".join(messages) == convert(f"json:{form}", as_json(documents), text, *whole)
        decoded = format_.coder(schema).decode(messages)
        assert not Comparer(Binder(schema.model)).compare(documents, decoded)


@pytest.mark.parametrize("case", ["lists of structs", "lists of pointers", "unnamed union"])
def test_follows_far_pointers(case):
    text, documents = CASES[case]
    coder = PLAIN.coder(schema_of(text))
    for whole in encode(PLAIN, schema_of(text), documents[:2]):
        scattered = convert("binary:binary", whole, None, "--segment-size=1")
        assert scattered[0] > 0
        assert coder.decode([scattered]) == coder.decode([whole])


def test_packs_any_words_as_the_tool_does():
    draw = random.Random(19)
    messages = []
    for _ in range(1200):
        odds = draw.choice([0.02, 0.5, 0.9, 0.99])
        data = bytes(draw.random() < odds for _ in range(8 * draw.choice([1, 2, 9, 30])))
        messages.append(framed(bytes([0, 0, 0, 0, len(data) // 8, 0, 0, 0]) + data))
    assert b"".join(pack(messages)) == convert("binary:packed", b"".join(messages))
    assert pack(messages)[1100:1101] == pack(messages[1100:1101])


def test_the_tool_reads_a_derived_schemas_messages():
    # The tool's text has no -0.0.
    documents = [
        {key: value for key, value in AWKWARD.items() if value != 0},
        {"from": [None], "count": 0},
    ]
    schema = PLAIN.language.derive(infer(documents))
    (text,), messages = schema.files.values(), b"".join(encode(PLAIN, schema, documents))
    written = convert("binary:text", messages, text, "--short", root="Payload")
    assert b"count = (none = void)" in written
    assert b"count = (value = 0)" in written
    assert convert("text:binary", written, text, root="Payload") == messages


def test_keys_that_share_a_name_keep_their_own_values():
    document = {"user_id": 1, "userId": 2, "userID": 3, "userId2": 4, "self": 5, "selfField": 6}
    schema = PLAIN.language.derive(infer([document]))
    [decoded] = PLAIN.coder(schema).decode(encode(PLAIN, schema, [document]))
    fields = schema.model.record(schema.model.root).fields
    assert {field.key: decoded[field.name] for field in fields} == document
