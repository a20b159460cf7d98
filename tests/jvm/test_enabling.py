"""The JVM is measured only where it was asked for, and then inside the worker's sandbox."""

import pytest

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.setup import parts
from tests.support.api import API, get, problem, run_to_end
from tests.support.measuring import people
from tests.support.stack import eventually


def offered(stack):
    codecs = eventually(lambda: get(stack.client, "/codecs")["items"], "the worker's codecs")
    return {codec["id"] for codec in codecs if codec["runtime"] == "jvm" and codec["available"]}


def test_without_it_an_android_project_names_the_command(stack):
    run = run_to_end(stack.client)
    refusal = problem(stack.client.post(f"{API}/runs/{run['id']}/android-kit"), 409)
    assert "payloadbench setup --runtime jvm" in refusal


def test_a_home_remembers_its_runtimes(tmp_path, monkeypatch):
    monkeypatch.setenv("PAYLOADBENCH_HOME", str(tmp_path))
    part = parts.optional_runtime("jvm")
    assert part not in parts.worker_parts()
    locations.build_link("jvm").parent.mkdir()
    locations.build_link("jvm").symlink_to(tmp_path / "a build that was cleared away")
    assert part in parts.worker_parts()
    parts.remove_runtime("jvm")
    assert part not in parts.worker_parts()
    monkeypatch.setenv("PAYLOADBENCH_RUNTIMES", "jvm,cobol")
    with pytest.raises(PayloadbenchError, match=r"`cobol` is not an optional runtime.*jvm"):
        parts.worker_parts()


def test_a_worker_that_has_it_measures_it(jvm_stack):
    assert {"jvm/moshi", "jvm/thrift-binary", "jvm/gzip"} <= offered(jvm_stack)
    payloads = {"people.json": people(3)}
    run = run_to_end(jvm_stack.client, payloads, profile="quick", codecs="jvm/protobuf-lite")
    assert (run["status"], run["skipped"]) == ("done", [])
    figures = {each["metric"]: each["value"] for each in run["measurements"]}
    assert figures.keys() == {"decode_read", "build_encode", "memory_retained", "memory_allocated"}
    assert len(payloads["people.json"]) < figures["memory_retained"] < figures["memory_allocated"]
    assert run["environments"][0]["label"].startswith("Java ")
