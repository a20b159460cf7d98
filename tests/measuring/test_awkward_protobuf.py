"""Timed codecs and generated code, on schemas that the libraries do not take as they are."""

import json

import pytest

from payloadbench_worker.adoption import generators
from tests.support.awkward import HIDING_DOCUMENT, HIDING_PROTO, WITH_OPTIONS
from tests.support.measuring import cases_of, verify

UPLOADS = {
    "options": (WITH_OPTIONS, {"ID": "a", "sizes": [1, 2], "state": "option"}),
    "hiding": (HIDING_PROTO, HIDING_DOCUMENT),
}
WITHOUT_EXTENSIONS = {("hiding", name) for name in ("go/vtprotobuf", "ruby/protobuf", "rust/prost")}


@pytest.fixture(scope="module")
def cases():
    return [
        case
        for name, (schema, document) in UPLOADS.items()
        for case in cases_of({"a.json": json.dumps(document)}, {"order.proto": schema}, name)
        if case.bundle.format == "protobuf"
    ]


def test_every_protobuf_codec_gives_the_values_back(runtime, cases):
    skips, losses = verify(runtime, cases, ["*/*protobuf*", "*/wire", "*/prost"])
    assert {key: skips[key] for key in skips.keys() - WITHOUT_EXTENSIONS} == {}
    assert losses == {}


def test_wire_generates_code_without_the_imports_of_options(optional_runtime, cases):
    optional_runtime("jvm")
    assert "List<Integer> sizes" in generators.wire(cases[0].schema, "java")["shop/Order.java"]


def test_go_generates_code_without_the_imports_of_options(optional_runtime, cases):
    optional_runtime("go")
    (text,) = generators.go(cases[0].schema).values()
    assert "func (x *Order) GetSizes()" in text
