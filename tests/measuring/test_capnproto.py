"""Conformance: every construct of Cap'n Proto, in each runtime that has a codec for it."""

import json

import pytest

from tests.capnproto.support import all_in_one
from tests.support.measuring import cases_of, verify

IMPORTS = 'using Cxx = import "/capnp/c++.capnp"; $Cxx.namespace("a"); using import "b.capnp".B;'


def test_every_construct_is_given_back(runtime):
    codecs = [codec.id for codec in runtime.codecs() if "capnproto" in (codec.format or "")]
    if not codecs:
        pytest.skip(f"the {runtime.id} runtime has no codec for Cap'n Proto")
    text, document = all_in_one()
    if runtime.id == "go":
        # A limit of its generator.
        text = text.replace("List(Void)", "List(Bool)")
        for each in document["case6"]:
            each.pop("voids", None)
    schemas = {"a.capnp": text + IMPORTS, "b.capnp": "interface B { call @0 (); }"}
    cases = cases_of({"a.json": json.dumps(document)}, schemas, message="Whole")
    assert {"capnproto", "capnproto-packed"} <= {case.bundle.format for case in cases}
    assert verify(runtime, cases, codecs) == ({}, {})
