"""What an import does to the figures that a run already has."""

import json

import pytest

from tests.support.api import API, get, problem, run_to_end


def go(time):
    return f"goos: linux\nBenchmarkA-8 10 {time} ns/op 96 B/op\n"


@pytest.fixture
def run(stack):
    return run_to_end(stack.client, project="imported")


@pytest.fixture
def send(stack, run):
    def send(text, replace=True, **mapping):
        url = f"{API}/runs/{run['id']}/imports"
        body = stack.client.post(f"{url}/preview", content=text).json()
        usual = {"format": "json", "codec": "go/json", "metric": "decode_read"}
        body["rows"][0]["mapping"] |= usual | mapping
        return stack.client.post(url, json=body | {"replace": replace})

    return send


def figures(stack, run):
    found = get(stack.client, f"/runs/{run['id']}")["measurements"]
    return {(each["codec"], each["metric"]): each["value"] for each in found}


def test_a_second_file_says_what_it_replaces(stack, run, send):
    for _ in range(2):
        assert send(go(100), replace=False).json()["replaced"] == []
    assert "decode_read of go/json" in problem(send(go(200), replace=False), 409)
    assert figures(stack, run)["go/json", "decode_read"] == 100
    assert send(go(200)).json()["replaced"] == ["decode_read of go/json"]
    assert figures(stack, run)["go/json", "decode_read"] == 200


def test_a_corrected_mapping_moves_its_figures_and_no_others(stack, run, send):
    send(go(100), codec="go/old", metric="encode")
    send(go(200))
    send(go(200), codec="go/sonic", metric="decode")
    assert figures(stack, run) == {("go/old", "encode"): 100, ("go/sonic", "decode"): 200}


def test_a_figure_of_many_threads_keeps_its_warning(stack, run, send):
    score = {"scoreUnit": "ops/s", "score": 1000, "rawData": [[1000]]}
    send(
        json.dumps([{"benchmark": "a.B.c", "mode": "thrpt", "threads": 32, "primaryMetric": score}])
    )
    [figure] = get(stack.client, f"/runs/{run['id']}")["measurements"]
    assert "32 threads ran at once" in figure["warnings"][0]
