import gzip
import random

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.protobuf import FORMATS
from payloadbench.limits import Limits
from tests.support import awkward
from tests.support.schemas import encode_exactly, read

PROTOBUF = FORMATS[0]
SCHEMA = """
message Trip { optional string name = 1; optional int64 id = 2; repeated Stop stops = 3; }
message Stop { required int32 minute = 1; }
"""
TRIP = b"\x0a\x01a\x10\x07"
DOCUMENT = {"name": "a", "id": "7"}


def read_payload(content, name="trip.pb", text=SCHEMA, **limits):
    schema = read(PROTOBUF, {"m.proto": text})
    return PROTOBUF.language.read_payload(name, content, schema, Limits(**limits))


def frame(message, flag=0):
    return bytes([flag]) + len(message).to_bytes(4) + message


def test_a_binary_message_becomes_its_canonical_json():
    schema = read(PROTOBUF, {"m.proto": awkward.PROTO})
    (message,) = encode_exactly(PROTOBUF, schema, [awkward.PROTO_DOCUMENT])

    decoded = read_payload(message, text=awkward.PROTO)

    assert decoded.documents == [awkward.PROTO_DOCUMENT]
    assert decoded.notes == []


def test_unknown_fields_are_kept_and_listed():
    content = TRIP + b"\x1a\x04\x08\x01\x48\x01" * 2

    decoded = read_payload(content)

    assert decoded.encoded == [content]
    assert decoded.unknown == {"stops[].(field 9)": 2}
    assert decoded.documents == [DOCUMENT | {"stops": [{"minute": 1}] * 2}]


@pytest.mark.parametrize(
    ("content", "framing"),
    [
        ((b"\x05" + TRIP) * 2, "length-delimited"),
        (frame(TRIP) * 2, "gRPC"),
        (frame(gzip.compress(TRIP), 1) + frame(TRIP) + frame(b"grpc-status:0", 0x80), "gRPC"),
    ],
)
def test_streams_yield_their_messages(content, framing):
    decoded = read_payload(content)

    assert decoded.documents == [DOCUMENT] * 2
    assert framing in decoded.notes[0]


def test_a_size_that_changes_is_noted():
    assert "7 bytes as uploaded and 5" in read_payload(b"\x10\x01" + TRIP).notes[0]


def test_a_proto2_string_that_is_not_utf8_keeps_its_bytes():
    decoded = read_payload(b"\x0a\x01\xe9")

    assert (decoded.documents, decoded.encoded) == ([{"name": "\ufffd"}], [b"\x0a\x01\xe9"])
    assert "not UTF-8" in decoded.notes[0]


def test_the_text_format_is_read_and_its_errors_have_lines():
    assert read_payload(b'# trip\nname: "a"\nid: 7\n', "trip.txtpb").documents == [DOCUMENT]
    with pytest.raises(InputError, match="colour") as caught:
        read_payload(b'name: "a"\ncolour: 7\n', "trip.txt")
    assert caught.value.line == 2


def test_a_binary_message_of_printable_characters_is_not_taken_for_text():
    assert read_payload(b"\n " + b"x" * 32).documents == [{"name": "x" * 32}]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\x48\x01\x50\x02", "none of its fields"),
        (b"\x08\x01\x10\x07", "name is encoded as another type"),
        (TRIP + b"\x1a\x00", r"required stops\[0\].minute"),
        (TRIP[:-1], "cut short"),
        (bytes(100), "do not parse"),
    ],
)
def test_other_bytes_are_refused(content, problem):
    with pytest.raises(InputError, match=problem):
        read_payload(content)


def test_random_bytes_never_pass():
    schema = read(PROTOBUF, {"m.proto": SCHEMA})
    randomness = random.Random(1)
    for _ in range(2000):
        with pytest.raises(InputError):
            PROTOBUF.language.read_payload("x.bin", randomness.randbytes(64), schema, Limits())


def test_limits_hold():
    with pytest.raises(LimitError, match="MAX_VALUES"):
        read_payload(b"\x1a\x02\x08\x01" * 30, max_values=50)
    with pytest.raises(LimitError, match="MAX_PAYLOAD_BYTES"):
        read_payload(frame(gzip.compress(TRIP * 1000), 1), max_payload_bytes=4999)
