"""Each limit admits exactly its value, and refuses one more by name."""

import gzip
import json

import cbor2
import pytest

from payloadbench.limits import Limits
from tests.limits.outcomes import accepted, assert_over, refusal
from tests.limits.uploads import (
    KINDS,
    LANGUAGES,
    PACKINGS,
    RECORD_KINDS,
    of_depth,
    of_records,
    of_size,
    of_values,
    schema_files,
    zipped,
)
from tests.support.prepared import USUAL_FORMATS, prepare_files

FIRST = {"a.json": '{"v0": 1}'}
SCHEMA_PACKINGS = {
    "loose": dict,
    "zip": lambda files: {"all.zip": zipped(files)},
    "zips": lambda files: {f"{name}.zip": zipped({name: text}) for name, text in files.items()},
    "gzip": lambda files: {f"{n}.gz": gzip.compress(text.encode()) for n, text in files.items()},
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_payload_bytes(packing):
    limits = {"max_payload_bytes": 5_000}
    accepted(*of_size(packing, 5_000), limits)
    assert_over("max_payload_bytes", *of_size(packing, 5_001), limits)


@pytest.mark.parametrize("kind", KINDS)
def test_values(kind):
    limits = {"max_values": 100}
    assert accepted(*of_values(kind, 100), limits).read.payloads[0].values == 100
    assert_over("max_values", *of_values(kind, 101), limits)
    assert_over("max_values", *of_values(kind, 1_000), limits)


@pytest.mark.parametrize("kind", RECORD_KINDS)
def test_values_in_records(kind):
    assert accepted(*of_records(kind, 100), {"max_values": 100}).read.payloads[0].values == 100
    assert_over("max_values", *of_records(kind, 100), {"max_values": 99})


@pytest.mark.parametrize("kind", [*(kind for kind in KINDS if kind != "protobuf"), "textproto"])
def test_nesting(kind):
    prepared = prepare_files(*of_depth(kind, 200))
    assert {found.size.format for found in prepared.encoded} == set(USUAL_FORMATS) - {"protobuf"}
    assert {found.size.fidelity for found in prepared.encoded} == {"exact"}
    assert "stop at 100 nested messages" in prepared.skipped[0].reason
    assert_over("max_depth", *of_depth(kind, 201))
    assert_over("max_depth", *of_depth(kind, 20_000))


def test_binary_protobuf_stops_at_its_own_parsers_depth():
    accepted(*of_depth("protobuf", 100))
    assert "more than 100 messages" in refusal(*of_depth("protobuf", 200)).detail
    accepted(*of_depth("protobuf", 50), {"max_depth": 50})
    assert_over("max_depth", *of_depth("protobuf", 51), {"max_depth": 50})


@pytest.mark.parametrize(
    ("language", "packing"), list(zip(LANGUAGES, SCHEMA_PACKINGS, strict=True))
)
def test_schema_files_and_bytes(language, packing):
    pack, limits = SCHEMA_PACKINGS[packing], {"max_schema_files": 3, "max_schema_bytes": 2_000}
    accepted(FIRST, pack(schema_files(language, 3, 2_000)), limits, message="T0")
    assert_over("max_schema_files", FIRST, pack(schema_files(language, 4, 2_000)), limits)
    assert_over("max_schema_bytes", FIRST, pack(schema_files(language, 3, 2_001)), limits)


@pytest.mark.parametrize("pack", [dict, lambda files: {"all.zip": zipped(files)}])
def test_payloads(pack):
    def files(count):
        return pack({f"{index}.json": f'{{"v": {index}}}' for index in range(count)})

    assert len(accepted(files(20)).read.payloads) == 20
    assert_over("max_payloads", files(21))


def test_sweep_points():
    prepared = accepted(*of_values("json", 5), sweep=list(range(1, 17)))
    assert {found.size.items for found in prepared.encoded} == set(range(1, 17))
    assert_over("max_sweep_points", *of_values("json", 5), sweep=list(range(1, 18)))


@pytest.mark.parametrize(
    ("payloads", "most"), [({"a.json": '{"v":[1,2]}'}, 98), ({"a.jsonl": '{"v":1}\n' * 2}, 50)]
)
def test_a_sweep_scales_up_to_the_limit_on_values(payloads, most):
    accepted(payloads, limits={"max_values": 100}, sweep=[1, most])
    assert_over("max_values", payloads, limits={"max_values": 100}, sweep=[1, most + 1])


def test_a_sweep_scales_up_to_the_limit_on_bytes():
    # As JSON, the list takes 100 bytes an item, and 7 more.
    payloads = {"a.json": json.dumps({"v": ["a" * 97] * 3}, separators=(",", ":"))}
    limits = {"max_payload_bytes": 2_007}
    assert accepted(payloads, limits=limits, sweep=[20]).size("json", 20).bytes == 2_007
    assert_over("max_payload_bytes", payloads, limits=limits, sweep=[21])


def test_cbor_references_count_as_what_they_stand_for():
    doubled = [1]
    for _ in range(40):
        doubled = [doubled, doubled]
    shared = {"a.cbor": cbor2.dumps(doubled, value_sharing=True)}
    assert_over("max_values", shared, limits={"max_values": 1_000})

    def strings(count):
        return {"a.cbor": cbor2.dumps(["a" * 100] * count, string_referencing=True)}

    accepted(strings(10), limits={"max_payload_bytes": 1_000})
    assert_over("max_payload_bytes", strings(11), limits={"max_payload_bytes": 1_000})


def test_unnamed_messagepack_is_not_refused_for_how_deep_it_is_as_cbor():
    # To CBOR, each of these empty lists opens a list of sixteen.
    content = b"\xdc\x00\xff" + b"\x90" * 255
    assert accepted({"a.bin": content}).read.payloads[0].kind == "MessagePack"
    lines = b"\x91\x90" * (Limits().max_depth + 1)
    assert accepted({"a.bin": lines}).read.payloads[0].messages == 201
