import gzip
import io
import json
import os
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor

import msgpack
import pytest

from tests.support.api import API, ORDER, get, post, post_run, problem, run_to_end, submit
from tests.support.stack import eventually, finished_run

PROTO = 'syntax = "proto3";\nmessage Order { int32 id = 1; string customer = 2; }\n'
SMALL = '{"id": 7, "customer": "Ada"}'


@pytest.fixture(scope="module")
def client(stack):
    return stack.client


@pytest.fixture(scope="module")
def order(client):
    return run_to_end(client, {"order.json": SMALL}, {"order.proto": PROTO}, branch="main")


def size(run, format_id):
    return next(found for found in run["sizes"] if found["format"] == format_id)


def test_a_run_reports_its_inputs_and_sizes(stack, order):
    assert (order["status"], order["error"], order["progress"]) == ("done", None, None)
    assert order["url"] == f"{stack.url}/runs/{order['id']}"
    assert (order["name"], order["project"], order["branch"]) == ("order.json", "default", "main")
    assert order["files"] == [
        {"kind": "payload", "name": "order.json", "bytes": len(SMALL)},
        {"kind": "schema", "name": "order.proto", "bytes": len(PROTO)},
    ]
    assert order["roots"] == ["Order"]
    assert (size(order, "json")["bytes"], size(order, "protobuf")["bytes"]) == (25, 7)
    assert order["created_at"] <= order["started_at"] <= order["finished_at"]


def test_downloads_are_the_bytes_that_were_measured(client, order):
    base = f"{API}/runs/{order['id']}"
    for found in order["sizes"]:
        assert len(client.get(f"{base}/encoded/{found['format']}").content) == found["bytes"]
    assert client.get(f"{base}/encoded/protobuf").content == b"\x08\x07\x12\x03Ada"
    assert client.get(f"{base}/files/0").text == SMALL
    assert client.get(f"{base}/schemas/protobuf/download").text == PROTO
    schema = client.get(f"{base}/schemas/protobuf").json()
    assert (schema["files"], schema["root"]) == ({"order.proto": PROTO}, "Order")
    assert schema["origin"] == "uploaded"
    assert client.get(f"{base}/schemas/avro").json()["origin"] == "derived"
    for missing in ("encoded/yaml", "encoded/json?message=1", "encoded/json?items=3", "files/2"):
        problem(client.get(f"{base}/{missing}"), 404)


def test_breakdowns_add_up_to_their_sizes(client, order):
    breakdowns = get(client, f"/runs/{order['id']}/breakdowns")["items"]
    assert {"json", "protobuf", "msgpack"} <= {found["format"] for found in breakdowns}
    for found in breakdowns:
        total = sum(field["key_bytes"] + field["value_bytes"] for field in found["fields"])
        assert total == size(order, found["format"])["bytes"]


def test_a_download_picks_payload_and_message(client):
    lines = "".join(json.dumps({"n": n}) + "\n" for n in range(3))
    run = run_to_end(client, [("a.jsonl", '{"n": 9}'), ("a.jsonl", lines)])
    assert [info["name"] for info in run["payloads"]] == ["a.jsonl", "a-2.jsonl"]
    path = f"{API}/runs/{run['id']}/encoded/msgpack"
    assert msgpack.unpackb(client.get(path).content) == {"n": 9}
    chosen = client.get(path, params={"payload": "a-2.jsonl", "message": 2})
    assert msgpack.unpackb(chosen.content) == {"n": 2}


def test_a_schema_of_several_files_downloads_as_a_zip(client):
    schemas = {
        "shop/order.proto": 'syntax = "proto3"; import "shop/id.proto"; message O { Id id = 1; }',
        "shop/id.proto": 'syntax = "proto3"; message Id { int32 n = 1; }',
    }
    run = run_to_end(client, {"o.json": '{"id": {"n": 1}}'}, schemas, message="O")
    reply = client.get(f"{API}/runs/{run['id']}/schemas/protobuf/download")
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == schemas


def test_a_bad_upload_fails_its_run_with_a_place_and_keeps_the_files(client):
    content = b'{\n  "a": 1,\n  "b": ]\n}' + os.urandom(1_200_000).hex().encode()
    run = run_to_end(client, {"broken.json": content})
    assert run["status"] == "failed"
    assert (run["error"]["file"], run["error"]["line"]) == ("broken.json", 3)
    assert client.get(f"{API}/runs/{run['id']}/files/0").content == content


def test_an_ambiguous_root_lists_candidates_and_a_rerun_picks_one(client):
    schema = 'syntax = "proto3"; message A { int32 id = 1; } message B { sint32 id = 1; }'
    failed = run_to_end(client, {"x.json": '{"id": -1}'}, {"x.proto": schema})
    assert failed["status"] == "failed"
    assert sorted(failed["roots"]) == ["A", "B"]
    again = run_to_end(client, path=f"/runs/{failed['id']}/rerun", message="B")
    assert size(again, "protobuf")["bytes"] == 2


def test_a_rerun_replaces_a_schema_and_leaves_the_branch(client, order):
    edited = {"order.proto": PROTO.replace("int32", "fixed64")}
    again = run_to_end(client, None, edited, path=f"/runs/{order['id']}/rerun")
    assert size(again, "protobuf")["bytes"] == 14
    assert (again["rerun_of"], again["branch"]) == (order["id"], None)
    assert get(client, f"/runs/{order['id']}")["sizes"] == order["sizes"]


def test_a_rerun_without_a_body_is_the_same_run(client, order):
    again = post(client, f"/runs/{order['id']}/rerun")
    assert (again["branch"], again["options"]) == ("main", order["options"])
    assert finished_run(client, again["id"])["sizes"] == order["sizes"]


def test_a_rerun_can_drop_schemas(client, order):
    path = f"/runs/{order['id']}/rerun"
    assert [file["kind"] for file in submit(client, path=path, drop_schema="*")["files"]] == [
        "payload"
    ]
    assert "nope.proto" in problem(post_run(client, path=path, drop_schema="nope.proto"), 422)


def test_a_preview_is_unlisted_untimed_and_expires(client):
    name = uuid.uuid4().hex
    preview = run_to_end(client, preview="true", profile="thorough", name=name)
    assert preview["expires_at"] > preview["created_at"]
    assert preview["measurements"] == []
    assert get(client, f"/runs/{preview['id']}/schemas/protobuf")["origin"] == "inferred"
    assert get(client, "/runs", q=name)["items"] == []


def test_a_list_sums_up_each_run(client, order):
    [listed] = get(client, "/runs", q=order["id"])["items"]
    assert listed["bytes"] == {found["format"]: found["bytes"] for found in order["sizes"]}
    assert (listed["payload_names"], listed["profile"]) == (["order.json"], "size")


def test_parallel_repeats_of_an_idempotent_request_make_one_run(client):
    headers = {"Idempotency-Key": uuid.uuid4().hex}
    with ThreadPoolExecutor(6) as pool:
        ids = {run["id"] for run in pool.map(lambda _: submit(client, headers=headers), range(6))}
    assert len(ids) == 1
    changed = post_run(client, {"order.json": ORDER + " "}, headers=headers)
    assert ids.pop() in problem(changed, 422)


def test_odd_text_stays_text(client):
    payload = gzip.compress(b'{"a\\u0000b": "\\u0000", "<b>": 1}')
    name = "../Ünï cødé; 'x' <&>.json.gz"
    run = run_to_end(client, {name: payload}, name="a\0b\nc", commit="'; DROP TABLE runs; --")
    assert run["status"] == "done"
    assert (run["name"], run["files"][0]["name"]) == ("a\ufffdb\ufffdc", name[3:])
    [breakdown] = get(client, f"/runs/{run['id']}/breakdowns", format="json")["items"]
    assert len(breakdown["fields"]) >= 2
    download = client.get(f"{API}/runs/{run['id']}/files/0")
    assert download.headers["content-disposition"].startswith(
        "attachment; filename=\"_n_ c_d__ _x_ _.json.gz\"; filename*=UTF-8''%C3%9Cn"
    )
    assert get(client, "/runs", q="\0", name="\0", project="\0")["items"] == []
    problem(client.get(f"{API}/runs/%00"), 404)


def test_timings_arrive_round_by_round_with_what_was_timed(client):
    run = submit(client, profile="quick", codecs="python/json, python/gzip, cobol/*")
    fractions = []
    while run["progress"]:
        fractions.append(run["progress"]["fraction"])
        run = get(client, f"/runs/{run['id']}", wait=30, after=run["version"])
    assert run["status"] == "done"
    assert fractions == sorted(fractions) and len(set(fractions)) > 1
    assert "No worker has a codec that matches cobol/*." in run["notes"]
    assert {found["codec"] for found in run["measurements"]} == {"python/json", "python/gzip"}
    assert all(found["samples"] == [] for found in run["measurements"])

    timed = get(client, f"/runs/{run['id']}/timed", codec="python/json")
    assert "loads" in timed["code"]["timed.py"]
    assert "python/json" in timed["environments"][0]["libraries"]
    assert {len(found["samples"]) for found in timed["measurements"]} >= {3}
    assert get(client, f"/runs/{run['id']}/timed", codec="python/gzip", format="cbor")["code"]


def test_runs_are_measured_together_in_shared_rounds(client, order):
    other = run_to_end(client, {"order.json": json.dumps([json.loads(ORDER)] * 200)})
    ids = [order["id"], other["id"]]
    problem(client.get(f"{API}/comparisons/together", params={"run": ids}), 404)
    options = {"profile": "quick", "codecs": ["python/json"]}
    started = post(client, "/comparisons/together", options, run=ids)
    assert post(client, "/comparisons/together", options, run=ids)["id"] == started["id"]

    def ended():
        together = get(client, "/comparisons/together", run=ids[::-1])
        return together if together["progress"] is None else None

    together = eventually(ended, "the joint measuring to end", seconds=300)
    assert together["status"] == "done"
    assert len(together["environments"]) == 1
    small, large = ({m["metric"]: m for m in together["measurements"][each]} for each in ids)
    assert len(small["decode_read"]["samples"]) == len(large["decode_read"]["samples"]) == 3
    assert large["memory_retained"]["value"] > 10 * small["memory_retained"]["value"]
    assert get(client, f"/runs/{order['id']}")["measurements"] == []


def test_an_example_runs_with_one_request(client):
    example = get(client, "/examples")["items"][0]
    started = post(client, f"/examples/{example['id']}/runs", {"profile": "size"})
    run = finished_run(client, started["id"])
    assert (run["status"], run["example"]) == ("done", example["id"])
    problem(client.post(f"{API}/examples/nope/runs"), 404)


def test_codecs_are_those_of_the_worker(client):
    codecs = {codec["id"]: codec for codec in get(client, "/codecs")["items"]}
    expected = {
        "id": "python/msgpack",
        "format": "msgpack",
        "runtime": "python",
        "library": "msgpack",
        "version": ".".join(map(str, msgpack.version)),
        "available": True,
    }
    assert codecs["python/msgpack"].items() >= expected.items()
    refused = post_run(client, {"a.json": "1"}, profile="quick", codecs="python/jsno")
    assert "python/json" in problem(refused, 422)
