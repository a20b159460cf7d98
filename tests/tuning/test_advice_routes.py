import csv
import json

import pytest

from payloadbench.examples.parcels import scans
from tests.support.api import API, get, post, problem, run_to_end
from tests.support.stack import finished_run
from tests.support.tuning import SCHEMA_FORMATS, lines

SCANS = [scan | {"batch": f"{n or '007'}"} for n, scan in enumerate(scans(120))]


@pytest.fixture(scope="module")
def run(stack):
    return run_to_end(stack.client, {"private-scans.jsonl": lines(SCANS)})


def sizes(run):
    return {size["format"]: size["bytes"] for size in run["sizes"]}


def tuned(stack, run, body=None):
    return finished_run(stack.client, post(stack.client, f"/runs/{run['id']}/tuned", body)["id"])


def test_the_tuned_run_saves_what_the_advice_promised(stack, run):
    new = tuned(stack, run)
    advice = get(stack.client, f"/runs/{run['id']}/advice")["items"]
    for format_, size in sizes(run).items():
        promised = sum(each["saves"] for each in advice if each["format"] == format_)
        assert size - sizes(new)[format_] == pytest.approx(promised, abs=5)
        assert bool(promised) == (format_ in SCHEMA_FORMATS)
    assert {size["fidelity"] for size in new["sizes"]} == {"exact"}
    assert (new["rerun_of"], new["files"], len(new["edits"])) == (run["id"], run["files"], 5)
    schema = get(stack.client, f"/runs/{new['id']}/schemas/protobuf")
    assert (schema["origin"], schema["edited"]) == ("inferred", True)
    assert "bytes scan_id" in schema["files"]["schema.proto"]
    assert sizes(run_to_end(stack.client, path=f"/runs/{new['id']}/rerun")) == sizes(new)


def test_some_advice_can_be_taken_now_and_more_later(stack, run):
    first = tuned(stack, run, {"paths": ["scanId"]})
    second = tuned(stack, first, {"paths": ["scannerId"]})
    assert [sizes(run)["protobuf"] - sizes(each)["protobuf"] for each in (first, second)] == [
        20 * 120,
        40 * 120,
    ]
    refused = stack.client.post(f"{API}/runs/{first['id']}/tuned", json={"paths": ["scanId"]})
    assert "no advice for scanId. There is for" in problem(refused, 422)


def test_compression_takes_much_of_a_saving_back(stack, run):
    path = f"/runs/{run['id']}/advice"
    advice = get(stack.client, path, delivery="kafka", batch=100, compression="zstd", wait=60)
    [row] = [a for a in advice["items"] if (a["format"], a["path"]) == ("protobuf", "scannedAt")]
    totals = [
        each["bytes_per_message"] * 120
        for id_ in (run["id"], tuned(stack, run, {"paths": ["scannedAt"]})["id"])
        for each in get(stack.client, f"/runs/{id_}/deliveries")["items"]
        if (each["format"], each["batch"], each["compression"]) == ("protobuf", 100, "zstd")
    ]
    assert row["saves_delivered"] == round(totals[0] - totals[1]) < row["saves"] / 2
    refused = stack.client.get(f"{API}{path}?delivery=stream&compression=lz4")
    assert "not measured in a stream" in problem(refused, 422)


def test_a_share_shows_paths_with_the_structure_and_values_with_the_data(stack, run):
    own = get(stack.client, f"/runs/{run['id']}/advice", wait=60)
    assert own["near_misses"][0]["example"] == '"007"'
    for include, hidden in (
        (None, ["scan", "batch", "Stage"]),
        ("structure", ['007\\"', "picked"]),
    ):
        body = {"include": include} if include else {}
        link = "/shared/" + post(stack.client, f"/runs/{run['id']}/shares", body)["token"]
        shared = get(stack.client, f"{link}/advice")
        assert [a["saves"] for a in shared["items"]] == [a["saves"] for a in own["items"]]
        assert not [word for word in hidden if word in json.dumps(shared)]
        assert ("scanId" in json.dumps(shared)) == bool(include)
        problem(stack.client.get(f"{API}{link}/advice/files"), 403)
    files = get(stack.client, f"/runs/{run['id']}/advice/files?path=stage")["items"]
    assert [file["path"] for file in files if "+  Stage stage = 5;" in file["diff"]] == [
        "schema.proto"
    ]


def test_made_up_data_and_failed_runs_get_none(stack):
    alone = run_to_end(stack.client, None, {"m.proto": "message M { optional string id = 1; }"})
    advice = get(stack.client, f"/runs/{alone['id']}/advice", wait=60)
    assert (advice["items"], "needs real data" in advice["notes"][0]) == ([], True)
    failed = run_to_end(stack.client, {"broken.json": "{"})
    assert get(stack.client, f"/runs/{failed['id']}/advice")["items"] == []


def test_the_verdict_judges_formats_at_the_sizes_of_the_tuned_run(stack, run):
    asked = {"baseline": "protobuf", "travel": "kafka", "wait": 60}
    analysis = get(stack.client, f"/runs/{run['id']}/analysis", **asked)
    [step] = [each for each in analysis["verdict"]["steps"] if each["kind"] == "types"]
    [measured] = [
        each["bytes_per_message"]
        for each in get(stack.client, f"/runs/{tuned(stack, run)['id']}/deliveries")["items"]
        if (each["format"], each["batch"], each["compression"]) == ("protobuf", 100, "zstd")
    ]
    assert (step["value"], step["advised"], analysis["pending"]) == (measured, True, False)
    assert (step["label"], step["note"][:14]) == ("Change these fields' types", "For scannedAt,")
    assert "It breaks today's readers" in step["note"]
    assert "hold for the 120 messages seen" in " ".join(analysis["verdict"]["caveats"])


@pytest.mark.parametrize("kind", ["html", "md", "csv", "json"])
def test_exports_carry_the_advice_and_a_plain_links_have_no_paths(stack, run, kind):
    link = "/shared/" + post(stack.client, f"/runs/{run['id']}/shares", {})["token"]
    own, shared = (
        stack.client.get(f"{API}{prefix}/exports/{kind}?travel=kafka&wait=60").text
        for prefix in (f"/runs/{run['id']}", link)
    )
    assert ("scannedAt" in own, "Field 1" in shared, "scannedAt" in shared) == (True, True, False)
    if kind == "csv":
        rows = [row for row in csv.DictReader(own.splitlines()) if row["format"] == "protobuf"]
        assert ("advice_saves", "scanId", "uuid", "2400") in [
            (row["metric"], row["path"], row["kind"], row["value"]) for row in rows
        ]
    elif kind == "json":
        first = json.loads(own)["advice"]["items"][0]
        assert first["saves_delivered"] < first["saves"]
    else:
        assert "Sent in Kafka batches of 100 with zstd" in own
