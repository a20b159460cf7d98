import math
import py_compile

import pytest

from payloadbench.errors import UnsupportedError
from payloadbench.model.inference import infer
from payloadbench.model.types import Field, Model, Record, Ref, Scalar
from tests.flatbuffers.support import FLATBUFFERS, FLEET, SHIP, flatc, flatc_decode, flatc_encode
from tests.support.coding import AWKWARD, bind, encode, read


@pytest.fixture(scope="module")
def fleet():
    return read(FLATBUFFERS, FLEET)


def test_flatc_reads_every_construct(tmp_path, fleet):
    (buffer,) = encode(FLATBUFFERS, fleet, [SHIP])
    assert buffer[4:8] == b"SHIP"
    assert flatc_decode(tmp_path, FLEET, buffer) == SHIP


def test_reads_every_construct_from_flatc(tmp_path, fleet):
    ship = {key: value for key, value in SHIP.items() if key not in ("sealed", "extras")}
    buffer = flatc_encode(tmp_path, FLEET, ship)
    assert FLATBUFFERS.coder(fleet).decode([buffer]) == bind(FLATBUFFERS, fleet, [ship])


@pytest.mark.parametrize(
    "keys",
    [
        [],
        ["name", "crew", "berth", "status", "permits"],
        ["cargo_type", "cargo"],
        ["hold_type", "hold"],
        ["name", "route", "ports", "photo", "soundings", "lights"],
        ["escort", "log", "home"],
    ],
)
def test_writes_the_bytes_that_flatc_writes(tmp_path, fleet, keys):
    ship = {key: SHIP[key] for key in keys}
    assert encode(FLATBUFFERS, fleet, [ship]) == [flatc_encode(tmp_path, FLEET, ship)]


def test_leaves_out_defaults_but_not_optional_zeros(fleet):
    coder = FLATBUFFERS.coder(fleet)
    value = {"crew": 12, "permits": 2**63, "speed": 0.0, "berth": 0}
    assert coder.decode(coder.encode([value])) == [{"berth": 0}]


@pytest.mark.parametrize("speed", [-0.0, math.nan, -math.inf, 0.1 + 0.2, 5e-324])
def test_keeps_every_double(fleet, speed):
    coder = FLATBUFFERS.coder(fleet)
    assert repr(coder.decode(coder.encode([{"speed": speed}]))) == repr([{"speed": speed}])


def test_keeps_zeros_in_strings_and_nests_deeper_than_flatc(fleet):
    value = {"name": "a\0b"}
    for _ in range(200):
        value = {"escort": value}
    coder = FLATBUFFERS.coder(fleet)
    assert coder.decode(coder.encode([value])) == [value]


def test_says_why_a_table_is_too_large():
    schema = read(FLATBUFFERS, "struct S { a: [long:5000]; } table T { a: S; b: S; }")
    block = {"a": [1] * 5000}
    with pytest.raises(UnsupportedError, match="64 KiB"):
        FLATBUFFERS.coder(schema).encode([{"a": block, "b": block}])


def test_says_why_a_union_is_too_large():
    fields = tuple(Field(f"f{number}", Scalar("int32"), number) for number in range(256))
    with pytest.raises(UnsupportedError, match="at most 255"):
        FLATBUFFERS.language.derive(Model(Ref("U"), {"U": Record("U", fields, "union")}))


def test_flatc_agrees_with_a_derived_schema(tmp_path):
    schema = FLATBUFFERS.language.derive(infer([AWKWARD]))
    (text,) = schema.files.values()
    (buffer,) = encode(FLATBUFFERS, schema, [AWKWARD])
    decoded = flatc_decode(tmp_path, text, buffer)
    assert decoded["user_agent"] == AWKWARD["User-Agent"]
    assert decoded["from"] == [{"value": 1}, {}, {"value": 3}]
    assert decoded["table_"][0] == {"value_type": "string_value", "value": {"value": "a"}}
    assert decoded["stock"] == [{"key": "1001", "value": 3}, {"key": "1002"}]

    flatc(tmp_path, text, "--python", "--gen-object-api", "--java", "--go", "--ts")
    modules = list(tmp_path.glob("*.py"))
    assert modules
    for module in modules:
        py_compile.compile(module, doraise=True)
