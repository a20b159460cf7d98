"""The push route, and what becomes of a device's results."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf import json_format

from payloadbench.devices.results_pb2 import Push, Receipt
from tests.support.api import API, ORDER, get, post, problem, run_to_end

RESULT = {
    "payload": "order.json",
    "format": "json",
    "codec": "android/moshi",
    "metric": "decode_read",
    "unit": "ns",
    "samples": [90, 100, 110],
}


def push_of(*changes, push_id="one", **device):
    results = [RESULT | change for change in changes or [{}]]
    return {"pushId": push_id, "device": {"model": "Test phone", **device}, "results": results}


def send(stack, run, push):
    return stack.client.post(f"{API}/runs/{run['id']}/device-results", json=push)


def stored(stack, run):
    return get(stack.client, f"/runs/{run['id']}", samples=True)


def test_the_least_push_joins_the_run(stack, run):
    reply = send(stack, run, push_of())
    assert reply.status_code == 201
    after = stored(stack, run)
    [device], [found] = after["environments"], after["measurements"]
    assert reply.json() == {"environment": device["id"], "measurements": 1, "repeated": False}
    assert (device["kind"], device["label"], device["runtime"]) == (
        "device",
        "Test phone",
        "android",
    )
    assert (found["value"], found["n"], found["unit"]) == (100, 3, "ns")
    assert (found["codec"], found["environment"]) == ("android/moshi", device["id"])
    assert after["version"] > run["version"]


def test_a_repeat_is_stored_once_in_either_form(stack, run):
    path = f"{API}/runs/{run['id']}/device-results"
    body = json_format.ParseDict(push_of(), Push()).SerializeToString()
    headers = {"Content-Type": "application/x-protobuf"}
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda _: stack.client.post(path, content=body, headers=headers), "abcd")
        )
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 201]
    assert sum(Receipt.FromString(reply.content).repeated for reply in replies) == 3
    # As curl labels JSON unless it is told otherwise.
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert stack.client.post(path, content=json.dumps(push_of()), headers=form).json()["repeated"]
    assert "pushId" in problem(send(stack, run, push_of({"samples": [5]})), 422)
    assert [each["samples"] for each in stored(stack, run)["measurements"]] == [[90, 100, 110]]


REFUSALS = [
    ({"sha256": "0" * 64}, "results[1].sha256"),
    ({"unit": "furlongs"}, "'furlongs' is not a known unit"),
    ({"unit": "bytes"}, "unit for decode_read"),
    ({"metric": "speed"}, "'speed' is not a known metric"),
    ({"payload": "other.json"}, "Use one of: order.json"),
    ({"format": "yaml"}, "'yaml' is not a known format"),
    ({"items": 10}, "no sweep"),
    ({"codec": " "}, "results[1].codec is required"),
    ({"codec": "x" * 201}, "longer than 200"),
    ({"samples": []}, "results[1].samples"),
    ({"samples": [1] * 10_001}, "at most 10,000"),
    ({"sample": [1]}, 'no field named "sample"'),
    *(
        ({"samples": [100, impossible]}, "results[1].samples[1]")
        for impossible in (0, -1, "NaN", "Infinity", 1e-7, 1e300)
    ),
    ({"metric": "memory_peak", "unit": "bytes", "samples": [-1]}, "impossible"),
]


def test_a_fault_is_named_and_nothing_is_stored(stack, run):
    for change, named in REFUSALS:
        assert named in problem(send(stack, run, push_of({"metric": "encode"}, change)), 422)
    assert "device.model" in problem(send(stack, run, push_of(model="")), 422)
    assert "pushId" in problem(send(stack, run, push_of(push_id="")), 422)
    for body in (b"", b"\xff\xff", b"{", b"[1]", b"null", b'{"results": [NaN]}', b"[" * 100_000):
        for kind in ("application/json", "application/x-protobuf"):
            path = f"{API}/runs/{run['id']}/device-results"
            problem(stack.client.post(path, content=body, headers={"Content-Type": kind}), 422)
    after = stored(stack, run)
    assert (after["environments"], after["measurements"]) == ([], [])
    # A refused push has not used up its id.
    assert send(stack, run, push_of()).status_code == 201


def test_units_hashes_and_details_are_kept(stack, run):
    encoded = stack.client.get(f"{API}/runs/{run['id']}/encoded/json").content
    timed = {
        "unit": "ms",
        "samples": [1.5],
        "sha256": hashlib.sha256(encoded).hexdigest().upper(),
        "library": "Moshi",
        "version": "1.15.2",
        "lossy": True,
    }
    memory = {"metric": "memory_allocated", "unit": "bytes", "samples": [0], "payload": ""}
    push = push_of(timed, memory, os="Android\0 15", emulator=True, thermalState="fair")
    assert send(stack, run, push).status_code == 201
    after = stored(stack, run)
    figures = [(each["value"], each["unit"], each["fidelity"]) for each in after["measurements"]]
    assert figures == [(1.5e6, "ns", "lossy"), (0, "bytes", "exact")]
    [device] = after["environments"]
    assert device["label"].endswith("(emulator)")
    assert device["details"]["Thermal state"] == "fair"
    assert device["libraries"] == {"android/moshi": "Moshi 1.15.2"}
    get(stack.client, f"/runs/{run['id']}/analysis")


def test_a_sweep_needs_its_point(stack):
    run = run_to_end(stack.client, {"order.json": ORDER}, sweep="1,4")
    assert "Use one of: 1, 4" in problem(send(stack, run, push_of()), 422)
    assert send(stack, run, push_of({"items": 4})).status_code == 201
    assert [each["items"] for each in stored(stack, run)["measurements"]] == [4]


def test_a_device_is_updated_renamed_and_removed(stack, run):
    first = send(stack, run, push_of({}, {"metric": "encode"})).json()["environment"]
    twin = send(stack, run, push_of(push_id="twin", id="another")).json()["environment"]
    path = f"{API}/runs/{run['id']}/devices/{first}"
    assert stack.client.patch(path, json={"label": "Ada's phone"}).status_code == 200
    send(stack, run, push_of({"samples": [7]}, push_id="later"))
    after = stored(stack, run)
    assert [each["label"] for each in after["environments"]] == ["Ada's phone", "Test phone"]
    assert [(each["environment"], each["value"]) for each in after["measurements"]] == [
        (first, 7),
        (first, 100),
        (twin, 100),
    ]

    assert stack.client.delete(path).status_code == 204
    problem(stack.client.delete(path), 404)
    # A retry that arrives late does not bring it back.
    assert send(stack, run, push_of({"samples": [7]}, push_id="later")).status_code == 200
    assert {each["environment"] for each in stored(stack, run)["measurements"]} == {twin}


@pytest.mark.parametrize("include", ["figures", "data"])
def test_shares_and_comparisons_show_devices(stack, run, include):
    other = run_to_end(stack.client, {"order.json": ORDER})
    for each in (run, other):
        device = send(stack, each, push_of()).json()["environment"]
    token = post(stack.client, f"/runs/{run['id']}/shares", {"include": include})["token"]
    shared = get(stack.client, f"/shared/{token}")
    assert [each["kind"] for each in shared["environments"]] == ["device"]
    assert [each["value"] for each in shared["measurements"]] == [100]
    compared = get(stack.client, "/compare", base=run["id"], head=other["id"])
    assert compared["devices"] == [device]
    assert len(compared["measurements"]) == 1
