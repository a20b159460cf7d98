"""Go and Ruby through the API, and so inside a worker's sandbox and memory cap."""

import pytest

from tests.support.api import get, post, run_to_end
from tests.support.generated_code import generated_files
from tests.support.stack import finished_run, run_cli, running_stack

ALL_METRICS = {
    *("decode_read", "decode", "build_encode", "encode", "first_decode"),
    *("memory_retained", "memory_allocated"),
}


@pytest.fixture(scope="module")
def client(go, ruby):
    with running_stack(env={"PAYLOADBENCH_RUNTIMES": "go,ruby"}) as stack:
        yield stack.client


def metrics_by_codec(run):
    found = {}
    for each in run["measurements"]:
        found.setdefault(each["codec"], set()).add(each["metric"])
    return found


def test_study_2_runs_on_ruby_with_its_original_libraries(client):
    run = finished_run(client, post(client, "/examples/study-2/runs", {})["id"])
    assert (run["status"], run["skipped"]) == ("done", [])
    measured = metrics_by_codec(run)
    for name in ("json", "oj", "yajl", "protobuf"):
        assert measured[f"ruby/{name}"] == ALL_METRICS
    assert measured["go/protobuf"] == ALL_METRICS

    costs = {
        codec: cost for each in run["environments"] for codec, cost in each["adoption"].items()
    }
    assert costs["ruby/json"]["library_bytes"] == 0
    assert 100_000 < costs["ruby/oj"]["library_bytes"] < 10_000_000
    assert 0 < costs["go/json"]["library_bytes"] < costs["go/protobuf"]["library_bytes"]
    for target in ("go", "ruby"):
        files = generated_files(client, run["id"], target)
        assert costs[f"{target}/protobuf"]["generated_bytes"] == sum(map(len, files.values()))


def test_transports_are_set_against_json_over_http_1(client):
    run = run_to_end(client, profile="quick", codecs="go/json,go/http1-json,go/grpc")
    assert (run["status"], run["skipped"]) == ("done", [])
    assert metrics_by_codec(run)["go/grpc"] == {"round_trip"}
    ratios = get(client, f"/runs/{run['id']}/analysis")["ratios"]
    standings = {
        each["codec"]: each["standing"] for each in ratios if each["metric"] == "round_trip"
    }
    assert standings.keys() == {"go/http1-json", "go/grpc"}
    assert standings["go/http1-json"] == "baseline"


def test_doctor_finds_their_tools_in_order(go, ruby):
    examined = run_cli("doctor", env={"PAYLOADBENCH_RUNTIMES": "go,ruby"})
    assert examined.returncode == 0, examined.stdout
    assert "go version go1." in examined.stdout
