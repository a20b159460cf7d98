import json
import struct
import subprocess
import sys

import pytest
from google.protobuf import json_format
from hypothesis import given, settings
from hypothesis import strategies as st

from payloadbench.errors import UnsupportedError
from payloadbench.formats.protobuf import FORMATS
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.model.inference import infer
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar
from tests.support import awkward
from tests.support.schemas import encode_exactly, read

PROTOBUF = FORMATS[0]


def assert_survives_download(model, documents):
    derived = PROTOBUF.language.derive(model)
    messages = encode_exactly(PROTOBUF, derived, documents)
    uploaded = read(PROTOBUF, derived.files)
    assert uploaded.roots[0] == derived.roots[0]
    assert encode_exactly(PROTOBUF, uploaded, documents) == messages
    return derived, messages


@pytest.mark.parametrize("name", awkward.DOCUMENTS)
def test_a_derived_schema_uploaded_again_gives_the_same_bytes(name):
    assert_survives_download(infer(awkward.DOCUMENTS[name]), awkward.DOCUMENTS[name])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(awkward.ANY_JSON, min_size=1, max_size=3))
def test_any_json_survives(documents):
    assert_survives_download(infer(documents), documents)


def test_timestamps_stay_well_known_types():
    model = read(PROTOBUF, {"m.proto": awkward.PROTO}).model

    derived, _ = assert_survives_download(model, [awkward.PROTO_DOCUMENT])

    assert "  google.protobuf.Timestamp placed_at = 1;\n" in derived.files["schema.proto"]


def test_the_bytes_are_those_of_googles_json_parser():
    schema = read(PROTOBUF, {"m.proto": awkward.PROTO})
    descriptors = load(schema.compiled)
    expected = json_format.Parse(
        json.dumps(awkward.PROTO_DOCUMENT),
        descriptors.message_class("shop.Order")(),
        descriptor_pool=descriptors.pool,
    )

    messages = encode_exactly(PROTOBUF, schema, [awkward.PROTO_DOCUMENT])

    assert messages == [expected.SerializeToString(deterministic=True)]


def test_protoc_decodes_the_bytes_with_the_text(tmp_path):
    documents = [{"User-Agent": "x", "rows": [[1], [-2]], "ratio": 0.5}]
    derived, (message,) = assert_survives_download(infer(documents), documents)
    (tmp_path / "schema.proto").write_text(derived.files["schema.proto"])

    decode = f"--decode={derived.roots[0]}"
    decoded = subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", "-I.", decode, "schema.proto"],
        input=message,
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )

    assert b" ".join(decoded.stdout.split()) == (
        b'user_agent: "x" rows { items: 1 } rows { items: -2 } ratio: 0.5'
    )
    assert 'string user_agent = 1 [json_name = "User-Agent"];' in derived.files["schema.proto"]


def test_a_blob_is_one_little_endian_bytes_field():
    field = Field("samples", ListOf(Scalar("float32"), blob=True), 1)
    model = Model(Ref("Wave"), {"Wave": Record("Wave", (field,))})

    derived, messages = assert_survives_download(model, [{"samples": [1.5, -2.0]}])

    assert "bytes samples = 1;" in derived.files["schema.proto"]
    assert messages == [b"\x0a\x08" + struct.pack("<2f", 1.5, -2.0)]


@pytest.mark.parametrize(
    ("value", "reason"), [({"text": "\ud800"}, "surrogate"), ("deep", "100 nested")]
)
def test_limits_of_the_format_are_named(value, reason):
    text = 'syntax = "proto3"; message N { N next = 1; string text = 2; }'
    coder = PROTOBUF.coder(read(PROTOBUF, {"n.proto": text}))
    if value == "deep":
        value = {}
        for _ in range(120):
            value = {"next": value}

    with pytest.raises(UnsupportedError, match=reason):
        coder.decode(coder.encode([value]))
