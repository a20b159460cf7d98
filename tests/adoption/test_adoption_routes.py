"""Costs and generated code on a worker that has only the default runtimes."""

import subprocess
import sys
from pathlib import Path

import orjson
import pytest

from tests.support.api import API, get, post, problem, run_to_end
from tests.support.generated_code import code_state, generated_files, request_code

pytestmark = pytest.mark.slow

SCHEMA = 'syntax = "proto3"; message Order { int32 id = 1; }'
PAYLOAD = {"order.json": '{"id": 7}'}
CODECS = "python/json,python/orjson,python/protobuf,python/fastavro,node/protobuf-es"


@pytest.fixture(scope="module")
def run(stack):
    schemas = {"order.proto": SCHEMA}
    return run_to_end(stack.client, PAYLOAD, schemas, profile="quick", codecs=CODECS)


def costs_of(run):
    return {codec: cost for each in run["environments"] for codec, cost in each["adoption"].items()}


def test_each_measured_codec_has_its_cost(run):
    costs = costs_of(run)
    assert costs.keys() == set(CODECS.split(","))
    needs = {codec: (c["needs_schema"], c["needs_compile_step"]) for codec, c in costs.items()}
    assert needs["python/json"] == (False, False)
    assert needs["python/fastavro"] == (True, False)
    assert needs["python/protobuf"] == (True, True)

    assert costs["python/json"]["library_bytes"] == costs["python/json"]["generated_bytes"] == 0
    on_disk = sum(file.stat().st_size for file in Path(orjson.__file__).parent.glob("*.*"))
    assert on_disk <= costs["python/orjson"]["library_bytes"] < 2 * on_disk
    assert costs["node/protobuf-es"]["library_bytes"] > 10_000
    # Workers lack its generator, and a figure that cannot be had is not zero.
    assert costs["node/protobuf-es"]["generated_bytes"] is None


def test_the_python_code_works_and_is_what_was_weighed(stack, run, tmp_path):
    assert code_state(stack.client, run["id"], "python")["status"] == "available"
    problem(stack.client.get(f"{API}/runs/{run['id']}/generated-code/python/download"), 404)
    files = generated_files(stack.client, run["id"], "python")
    assert files.keys() == {"order_pb2.py", "order_pb2.pyi"}
    assert costs_of(run)["python/protobuf"]["generated_bytes"] == len(files["order_pb2.py"])
    (tmp_path / "order_pb2.py").write_bytes(files["order_pb2.py"])
    code = "import order_pb2; print(order_pb2.Order(id=7).SerializeToString().hex())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"0807\n"
    assert "python" not in [each["name"] for each in get(stack.client, "/runs")["items"]]


def test_a_missing_generator_names_the_runtime_that_brings_it(stack, run):
    assert code_state(stack.client, run["id"], "go")["status"] == "unavailable"
    reply = stack.client.post(f"{API}/runs/{run['id']}/generated-code/go")
    assert "setup --runtime go" in problem(reply, 409)


def test_a_name_that_looks_like_a_flag_fails_with_a_reason(stack):
    run = run_to_end(stack.client, PAYLOAD, {"--version.proto": SCHEMA})
    state = request_code(stack.client, run["id"], "python")
    assert state["status"] == "failed"
    assert "--version.proto" in state["reason"]


def test_a_share_shows_the_costs_and_has_no_code(stack, run):
    token = post(stack.client, f"/runs/{run['id']}/shares", {})["token"]
    assert costs_of(get(stack.client, f"/shared/{token}")) == costs_of(run)
    problem(stack.client.get(f"{API}/shared/{token}/generated-code"), 404)
