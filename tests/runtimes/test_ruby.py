import json
import math
import random
import subprocess
from functools import reduce

import msgpack
import pytest

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.setup.ruby import RUNNER
from payloadbench_worker.runtimes.ruby.staging import stage
from payloadbench_worker.runtimes.ruby.syntax import literal
from tests.support.measuring import cases_of, measure, verify


def run_ruby(code, stdin=b""):
    return subprocess.check_output(["ruby", "-rmsgpack", "-e", code], input=stdin)


def test_without_ruby_setup_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PayloadbenchError, match=r"apt-get install ruby .* `gem install oj"):
        RUNNER.make(tmp_path / "build")


def test_staged_values_load_as_they_were(ruby):
    integers = [0, -1, 2**30 - 1, 2**30, -(2**30), -(2**30) - 1, -(2**63), 2**64 - 1]
    values = [integers, [0.1, 5e-324, -math.inf], {"é": b"\xff", 1: None, False: True}, ""]
    code = "print Marshal.load($stdin.binmode.read).last.to_msgpack"
    printed = run_ruby(code, stage(msgpack.packb(values)))
    assert msgpack.unpackb(printed, strict_map_key=False) == values


def test_a_literal_is_never_code(ruby):
    text = '#{exit 1} #$0 #@x "\\ \n\0 日本 😀'
    assert run_ruby(f"print {literal(text)}") == text.encode()


def test_fields_may_have_the_names_of_methods(ruby):
    printed = run_ruby('require "google/protobuf"; puts Object.instance_methods.grep(/^[a-z_]+$/)')
    names = [name for name in printed.decode().split() if not name.startswith("_")]
    fields = " ".join(f"int32 {name} = {number};" for number, name in enumerate(names, 1))
    schema = {"a.proto": f'syntax = "proto3"; message A {{ {fields} }}'}
    cases = cases_of({"a.json": json.dumps(dict.fromkeys(names, 7))}, schema)
    assert verify(ruby, cases, ["ruby/protobuf"]) == ({}, {})


def test_json_nests_beyond_the_librarys_default_limit(ruby):
    deep = reduce(lambda inner, _: [inner], range(120), 1)
    cases = cases_of({"deep.json": json.dumps(deep)})
    assert verify(ruby, cases, ["ruby/json", "ruby/oj", "ruby/yajl"]) == ({}, {})


def test_allocation_counts_garbage_too(ruby):
    """Protobuf holds the text once in its arena, and reading it makes a string of the same size."""
    text = random.Random(0).randbytes(400_000).hex()
    cases = cases_of({"a.json": json.dumps({"text": text})})
    codecs = ["ruby/oj", "ruby/protobuf"]
    outcome = measure(ruby, cases, profile="quick", codecs=codecs, until="memory_allocated")
    assert outcome.one("ruby/oj", "memory_allocated").value == pytest.approx(800_000, rel=0.1)
    retained, allocated = (
        outcome.one("ruby/protobuf", f"memory_{kind}").value for kind in ("retained", "allocated")
    )
    assert allocated - retained == pytest.approx(800_000, rel=0.1)
