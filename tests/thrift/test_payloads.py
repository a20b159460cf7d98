import random
from contextlib import suppress

import pytest
from thrift.Thrift import TMessageType, TType
from thrift.transport.TTransport import TMemoryBuffer

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.thrift import FORMATS
from payloadbench.limits import Limits
from tests.support.coding import encode, read
from tests.thrift.support import APACHE, COMPACT, ORDER, SHOP

each_protocol = pytest.mark.parametrize("format_", FORMATS, ids=lambda each: each.id)


@pytest.fixture(scope="module")
def shop():
    return read(COMPACT, SHOP)


def read_payload(content, schema, **limits):
    return COMPACT.language.read_payload("order.bin", content, schema, Limits(**limits))


@each_protocol
@pytest.mark.parametrize("framed", [False, True])
def test_tells_the_protocol_and_splits_structs(shop, format_, framed):
    orders = [ORDER, {"id": 2, "version": 3}]
    messages = encode(format_, shop, orders)
    content = b"".join(len(each).to_bytes(4, "big") * framed + each for each in messages)
    decoded = read_payload(content, shop)
    assert (decoded.format, decoded.documents, decoded.encoded) == (format_.id, orders, None)


@each_protocol
def test_finds_the_structs_in_a_services_calls(shop, format_):
    (message,) = encode(format_, shop, [ORDER])
    (line,) = encode(format_, read(COMPACT, "struct L { 1: string s }"), [{"s": "x" * 999}])
    captured = TMemoryBuffer()
    writer = APACHE[format_.id].getProtocol(captured)
    for sequence in range(2):
        writer.writeMessageBegin("place", TMessageType.CALL, sequence)
        writer.writeStructBegin("place_args")
        writer.writeFieldBegin("login", TType.STRUCT, 1)
        captured.write(line)
        writer.writeFieldEnd()
        writer.writeFieldBegin("orders", TType.LIST, 2)
        writer.writeListBegin(TType.STRUCT, 2)
        captured.write(message * 2)
        writer.writeListEnd()
        writer.writeFieldEnd()
        writer.writeFieldStop()
        writer.writeStructEnd()
        writer.writeMessageEnd()
    decoded = read_payload(captured.getvalue(), shop)
    assert (decoded.format, decoded.documents) == (format_.id, [ORDER] * 4)
    assert "captured traffic" in decoded.notes[0]


@each_protocol
def test_keeps_fields_that_the_schema_lacks(shop, format_):
    messages = encode(format_, shop, [ORDER, ORDER])
    decoded = read_payload(b"".join(messages), read(COMPACT, "struct Order { 4: i16 boxes }"))
    assert (decoded.documents, decoded.encoded) == ([{"boxes": 300}] * 2, messages)
    assert decoded.unknown == {f"Order.#{n}": 2 for n in [*range(1, 16), 40] if n != 4}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("struct Order { 1: string id }", "Order.id is sent as i32"),
        ("struct Order { 1: i32 id, 99: required i32 other }", "lacks the required other"),
        ("struct Order { 15: list<string> history }", "holds i64"),
        ("struct Order { 99: i32 other }", "none of that struct's fields"),
    ],
)
@each_protocol
def test_says_how_the_bytes_contradict_the_schema(shop, format_, text, reason):
    (message,) = encode(format_, shop, [ORDER])
    with pytest.raises(InputError, match=reason):
        read_payload(message, read(COMPACT, text))


@each_protocol
def test_damage_is_refused_or_read_but_never_crashes(shop, format_):
    (message,) = encode(format_, shop, [ORDER])
    for length in range(1, len(message)):
        with pytest.raises(InputError):
            read_payload(message[:length], shop)
    chance = random.Random(1)
    for _ in range(400):
        damaged = bytearray(message)
        damaged[chance.randrange(len(message))] = chance.randrange(256)
        with suppress(InputError):
            read_payload(bytes(damaged), shop)


@pytest.mark.parametrize("limit", [{"max_values": 20}, {"max_depth": 5}])
@pytest.mark.parametrize("text", ["struct A { 1: A next }", "struct A { 2: i32 other }"])
def test_stops_at_the_limits(text, limit):
    with pytest.raises(LimitError, match=next(iter(limit)).upper()):
        read_payload(b"\x1c" * 50 + b"\0" * 51, read(COMPACT, text), **limit)
