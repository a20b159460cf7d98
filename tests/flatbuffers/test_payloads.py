import random
from contextlib import suppress

import pytest
from flatbuffers import Builder

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from tests.flatbuffers.support import FLATBUFFERS, FLEET, SHIP, flatc_decode, flatc_encode
from tests.support.coding import encode, read


@pytest.fixture(scope="module")
def fleet():
    return read(FLATBUFFERS, FLEET)


def read_payload(content, schema, **limits):
    return FLATBUFFERS.language.read_payload("ship.bin", content, schema, Limits(**limits))


def test_the_document_is_flatcs_json(tmp_path, fleet):
    decoded = read_payload(flatc_encode(tmp_path, FLEET, SHIP), fleet)
    assert (decoded.documents, decoded.encoded) == ([SHIP], None)


@pytest.mark.parametrize("extras", [1234, "abcd", [1, 2], {"a": None}])
def test_a_flexbuffer_holds_any_value(tmp_path, fleet, extras):
    ship = {"extras": extras}
    assert flatc_decode(tmp_path, FLEET, *encode(FLATBUFFERS, fleet, [ship])) == ship
    assert read_payload(flatc_encode(tmp_path, FLEET, ship), fleet).documents == [ship]


def test_reads_a_stream_with_size_prefixes(fleet):
    ships = [{"name": "a"}, {}, {"crew": 3}]
    stream = b"".join(len(b).to_bytes(4, "little") + b for b in encode(FLATBUFFERS, fleet, ships))
    assert read_payload(stream, fleet).documents == ships


def test_keeps_fields_that_the_schema_lacks(tmp_path):
    buffer = flatc_encode(
        tmp_path, "table T { a: int; b: string; } root_type T;", {"a": 1, "b": ""}
    )
    decoded = read_payload(buffer, read(FLATBUFFERS, "table T { a: int; }"))
    assert (decoded.documents, decoded.encoded) == ([{"a": 1}], [buffer])
    assert decoded.unknown == {"T.#1": 1}


def test_refuses_another_schemas_identifier(fleet):
    (buffer,) = encode(FLATBUFFERS, fleet, [SHIP])
    with pytest.raises(InputError, match='"TFL3", not "SHIP"'):
        read_payload(buffer.replace(b"SHIP", b"TFL3"), fleet)


def test_damage_is_refused_or_read_but_never_crashes(fleet):
    (buffer,) = encode(FLATBUFFERS, fleet, [SHIP])
    with pytest.raises(InputError, match=r"ship\.bin cannot be read"):
        read_payload(buffer[: len(buffer) // 2], fleet)
    chance = random.Random(1)
    for _ in range(400):
        damaged = bytearray(buffer)
        for _ in range(3):
            damaged[chance.randrange(len(buffer))] = chance.choice([0, 1, 4, 255])
        with suppress(InputError):
            read_payload(bytes(damaged), fleet)


def doubling_tree(levels, label):
    """Both children of each node are the same table, so the buffer is tiny."""
    builder = Builder()
    text = builder.CreateString(label)
    node = 0
    for _ in range(levels):
        builder.StartObject(3)
        for slot, target in enumerate([node, node, text]):
            builder.PrependUOffsetTRelativeSlot(slot, target, 0)
        node = builder.EndObject()
    builder.Finish(node)
    return bytes(builder.Output())


@pytest.mark.parametrize(
    ("levels", "label", "limit"),
    [
        (40, "", {"max_values": 1000}),
        (40, "x" * 1000, {"max_payload_bytes": 10_000}),
        (40, "", {"max_depth": 10}),
    ],
)
def test_shared_offsets_stop_at_the_limits(levels, label, limit):
    schema = read(FLATBUFFERS, "table Node { left: Node; right: Node; label: string; }")
    with pytest.raises(LimitError, match=next(iter(limit)).upper()):
        read_payload(doubling_tree(levels, label), schema, **limit)


def test_reads_flatcs_own_json(fleet):
    decoded = read_payload(
        b"{ name: 'a', status: Docked, crew: 0x0C, speed: -inf, mast: 1 }", fleet
    )
    assert decoded.documents == [
        {"name": "a", "crew": 12, "status": "Docked", "speed": "-Infinity"}
    ]
    assert "mast" in decoded.notes[-1]


def test_flatcs_json_has_errors_with_lines_and_no_includes(fleet):
    with pytest.raises(InputError, match="Sunk") as caught:
        read_payload(b"{\n status: Sunk }", fleet)
    assert (caught.value.file, caught.value.line) == ("ship.bin", 2)
    with pytest.raises(InputError, match="neither"):
        read_payload(b'include "schema.bfbs"; {}', fleet)


def test_a_flexbuffer_with_a_wide_key_is_refused():
    schema = read(FLATBUFFERS, "table T { a: [ubyte] (flexbuffer); }")
    # The key "k", the offset back to it, its type with a width of two bytes, and the root's width.
    (buffer,) = FLATBUFFERS.coder(schema).encode([{"a": b"k\0\2\x11\1"}])
    with pytest.raises(InputError, match="a FlexBuffer in it is damaged"):
        read_payload(buffer, schema)
