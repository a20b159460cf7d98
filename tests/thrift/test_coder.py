import math
import uuid

import pytest
from thrift.TSerialization import deserialize, serialize

from payloadbench.formats.thrift import FORMATS
from payloadbench.model.inference import infer
from tests.support.coding import AWKWARD, bind, encode, read
from tests.thrift.support import (
    APACHE,
    BINARY,
    COMPACT,
    ORDER,
    SHOP,
    apache_types,
    compile_with_apache,
)

each_protocol = pytest.mark.parametrize("format_", FORMATS, ids=lambda each: each.id)


@each_protocol
def test_writes_the_bytes_that_generated_code_writes(tmp_path, format_):
    shop = apache_types(tmp_path, SHOP)
    order = shop.Order(
        weight=0.1 + 0.2,
        id=-(2**31),
        urgent=False,
        floor=-1,
        boxes=300,
        token=b"\0\xff",
        state=6,
        payment=shop.Payment(cash=2**63 - 1),
        lines=[shop.Line("é\0", True)],
        tags={"a"},
        checks={-7: [True, False]},
        empty={},
        scale={0.5: "half"},
        parent=shop.Order(id=1, version=4),
        history=list(range(-10, 10)),
    )
    message = serialize(order, APACHE[format_.id])
    schema = read(format_, SHOP)
    without_default = {key: value for key, value in ORDER.items() if key != "version"}
    assert encode(format_, schema, [ORDER, without_default]) == [message, message]
    assert format_.coder(schema).decode([message]) == bind(format_, schema, [ORDER])


@each_protocol
def test_generated_code_reads_a_derived_schemas_bytes(tmp_path, format_):
    schema = format_.language.derive(infer([AWKWARD]))
    (text,) = schema.files.values()
    (message,) = encode(format_, schema, [AWKWARD])
    payload = deserialize(apache_types(tmp_path, text).Payload(), message, APACHE[format_.id])
    assert payload.user_agent == AWKWARD["User-Agent"]
    assert [item.value for item in payload.from_] == [1, None, 3]
    assert payload.class_ == [[1, 2], [], [3]]
    assert serialize(payload, APACHE[format_.id]) == message


def test_a_derived_schema_compiles_whatever_its_keys(tmp_path):
    words = "from class end next default list map uuid package func let goto long None async"
    document = {word: {word: 1} for word in words.split()}
    (text,) = COMPACT.language.derive(infer([document, AWKWARD])).files.values()
    compile_with_apache(tmp_path, text, "py", "java", "js", "go", "rb", "cpp")
    assert (tmp_path / "Payload.java").exists()


@each_protocol
@pytest.mark.parametrize("weight", [-0.0, math.nan, math.inf, 5e-324])
def test_keeps_every_double(format_, weight):
    coder = format_.coder(read(format_, "struct S { 1: double weight }"))
    assert repr(coder.decode(coder.encode([{"weight": weight}]))) == repr([{"weight": weight}])


@pytest.mark.parametrize(("format_", "header"), [(COMPACT, b"\x1d"), (BINARY, b"\x10\x00\x01")])
def test_a_uuid_is_sixteen_bare_bytes(format_, header):
    identifier = uuid.UUID(int=2**100 + 1)
    schema = read(format_, "struct S { 1: uuid id }")
    message = header + identifier.bytes + b"\0"
    assert encode(format_, schema, [{"id": str(identifier)}]) == [message]
    assert format_.coder(schema).decode([message]) == [{"id": identifier.bytes}]
