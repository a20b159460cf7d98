"""Device links, and the test data that they fetch."""

import hashlib
import json
import random

import pytest

from tests.devices.test_pushes import push_of
from tests.support.api import API, get, new_client, post, problem, run_to_end, submit
from tests.support.stack import eventually, finished_run


def link_to(stack, run, **body):
    link = post(stack.client, f"/runs/{run['id']}/device-links", body)
    return link, new_client(stack, link["token"])


def test_a_link_is_revoked_or_expires(stack, run):
    path = f"/runs/{run['id']}"
    link, device = link_to(stack, run)
    assert link["url"] == f"{stack.url}/device#{link['token']}"
    assert link["local_only"]
    assert get(device, "/device-link")["run_id"] == run["id"]
    assert link["token"] not in str(get(stack.client, f"{path}/device-links"))

    _, brief = link_to(stack, run, hours=1e-5)
    eventually(lambda: brief.get(f"{API}/device-link").status_code == 401, "the link to expire")
    assert [each["id"] for each in get(stack.client, f"{path}/device-links")["items"]] == [
        link["id"]
    ]

    assert stack.client.delete(f"{API}{path}/device-links/{link['id']}").status_code == 204
    for client in (device, brief):
        assert "expired or was revoked" in problem(client.get(f"{API}{path}/test-data"), 401)
        problem(client.post(f"{API}{path}/device-results", json=push_of()), 401)


def test_a_link_takes_so_many_pushes(light_stack):
    with light_stack(env={"PAYLOADBENCH_DEVICE_LINK_PUSHES": 2}) as stack:
        run = run_to_end(stack.client)
        _, device = link_to(stack, run)

        def send(push):
            return device.post(f"{API}/runs/{run['id']}/device-results", json=push)

        # Neither a refusal nor a repeat counts.
        pushes = [push_of({"unit": "?"}), push_of(), push_of(), push_of(push_id="two"), push_of()]
        assert [send(push).status_code for push in pushes] == [422, 201, 200, 201, 200]
        assert "limit of pushes" in problem(send(push_of(push_id="three")), 409)


@pytest.mark.slow
def test_the_test_data_is_what_was_measured(stack):
    # Over a chunk of the store, with an empty message in Protobuf.
    documents = [{"text": random.Random(n).randbytes(300_000).hex()} for n in range(2)] + [{}]
    run = run_to_end(stack.client, {"a.jsonl": "\n".join(map(json.dumps, documents))})
    _, device = link_to(stack, run)
    path = f"/runs/{run['id']}"
    data = get(device, f"{path}/test-data")
    assert "message" in "".join(data["schemas"]["protobuf"]["files"].values())
    for case in (each for each in data["cases"] if each["format"] in ("json", "protobuf")):
        address = f"{API}{path}/test-data/{case['format']}"
        messages = [device.get(f"{address}/message?index={n}").content for n in range(3)]
        measured = stack.client.get(f"{API}{path}/encoded/{case['format']}?message=1").content
        assert messages[1] == measured
        assert case["sha256"] == hashlib.sha256(b"".join(messages)).hexdigest()
        framed = b"".join(len(each).to_bytes(4, "little") + each for each in messages)
        assert device.get(f"{address}/messages").content == framed
        problem(device.get(f"{address}/message?index=3"), 404)


def test_a_kit_is_made_unseen_and_goes_with_its_run(stack):
    # The link is made before the run has been encoded.
    run = submit(stack.client, name="has a kit")
    _, device = link_to(stack, run)
    path = f"/runs/{run['id']}"
    kit = eventually(lambda: get(device, f"{path}/browser-kit")["kit"], "the kit")
    assert {"browser/json", "browser/protobufjs"} <= {codec["id"] for codec in kit["codecs"]}
    file = kit["codecs"][0]["program_file"]
    assert hashlib.sha256(device.get(f"{API}{path}/browser-kit/{file}").content).hexdigest() == file
    upload = get(device, f"{path}/test-data")["cases"][0]["sha256"]
    problem(device.get(f"{API}{path}/browser-kit/{upload}"), 404)
    assert finished_run(stack.client, run["id"])["status"] == "done"
    assert get(stack.client, "/runs")["items"][0]["id"] == run["id"]

    assert stack.client.delete(API + path).status_code == 204
    problem(device.get(f"{API}/device-link"), 401)


def test_a_failed_run_has_nothing_to_measure(stack):
    run = run_to_end(stack.client, {"broken.json": "{"})
    for route, body in (("device-links", {}), ("device-results", push_of())):
        reply = stack.client.post(f"{API}/runs/{run['id']}/{route}", json=body)
        assert "no test data" in problem(reply, 409)
