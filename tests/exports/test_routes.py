"""The routes on a real stack. A default share link gives away nothing that the user wrote."""

import json
import re

import httpx
import pytest

from tests.support.api import problem
from tests.support.stack import finished_run

MARKER = "zqxmarker"
SCHEMA = f"""syntax = "proto3";
// A comment with {MARKER}.
message Has{MARKER} {{ string {MARKER}_key = 1; repeated int32 {MARKER}_list = 2; %s }}
"""


def submit(stack, payload, field="", **data):
    files = [
        ("payload", (f"{MARKER}.json", payload)),
        ("schema", (f"{MARKER}/{MARKER}.proto", SCHEMA % field)),
    ]
    labels = {"branch": MARKER, "commit": MARKER, "project": MARKER, "profile": "size"}
    created = stack.client.post("/api/v1/runs", files=files, data=labels | data).raise_for_status()
    return finished_run(stack.client, created.json()["id"])


@pytest.fixture(scope="module")
def runs(stack):
    """One that is timed, swept and lossy, one that grew, and one that failed."""
    order = {f"{MARKER}_key": MARKER, f"{MARKER}_list": [1, 2, 3], f"{MARKER}_new": MARKER * 9}
    timed = {"profile": "quick", "codecs": "python/json,python/protobuf", "sweep": "1,3"}
    found = [
        submit(stack, json.dumps(order), **timed),
        submit(stack, json.dumps(order), f"string {MARKER}_new = 3;", sweep="1,3"),
        submit(stack, json.dumps({f"{MARKER}_list": MARKER})),
    ]
    assert [run["status"] for run in found] == ["done", "done", "failed"]
    return [run["id"] for run in found]


def share(stack, run_ids, **body):
    route = "/comparisons/shares" if run_ids[1:] else f"/runs/{run_ids[0]}/shares"
    created = stack.client.post(f"/api/v1{route}", params={"run": run_ids}, json=body)
    return created.raise_for_status().json()["token"]


def everything_behind(stack, token):
    """Each reply, with its headers, of every route that the API has for share links."""
    values = {
        "token": [token],
        "kind": ["html", "csv", "json", "md"],
        "format": ["json", "protobuf"],
        "index": ["0", "1"],
    }
    paths = [p for p in stack.client.get("/api/v1/openapi.json").json()["paths"] if "/shared/" in p]
    for name, choices in values.items():
        paths = list({path.replace(f"{{{name}}}", each) for path in paths for each in choices})
    assert not [path for path in paths if "{" in path], "A new parameter needs values here."
    replies = {}
    with httpx.Client(base_url=stack.url, trust_env=False, timeout=120) as stranger:
        for path in paths:
            asked = {"priority": "end_to_end", "codec": "python/protobuf", "format": "protobuf"}
            reply = stranger.get(path, params=asked)
            assert reply.status_code < 500, path
            replies[path.partition(token)[2]] = (reply.status_code, f"{reply.headers}{reply.text}")
    return replies


def leaks(replies):
    return {path for path, (_, text) in replies.items() if re.search(MARKER, text, re.IGNORECASE)}


@pytest.mark.parametrize("chosen", [[0], [2], [0, 1, 2]], ids=["run", "failed", "comparison"])
def test_a_default_share_holds_the_marker_nowhere(stack, runs, chosen):
    replies = everything_behind(stack, share(stack, [runs[index] for index in chosen]))
    assert leaks(replies) == set()
    prefix = "/comparisons" if chosen[1:] else ""
    for path in ("/analysis", *(f"{prefix}/exports/{k}" for k in ("html", "csv", "json", "md"))):
        assert replies[path][0] == 200


def test_a_share_with_the_data_holds_it_wherever_it_is_looked_for(stack, runs):
    found = leaks(everything_behind(stack, share(stack, runs, include="data")))
    assert {"/analysis", "/exports/html", "/comparisons", "/comparisons/exports/csv"} <= found


def test_a_holder_gets_the_members_verdict_until_the_link_is_revoked(stack, runs):
    token = share(stack, runs[:1])
    ours, theirs = (
        stack.client.get(f"/api/v1/{route}/analysis", params={"priority": "time"}).json()
        for route in (f"runs/{runs[0]}", f"shared/{token}")
    )
    # Only these name files and fields.
    assert "zqxmarker" in ours["verdict"].pop("details")[0]
    assert "in Payload 1" in theirs["verdict"].pop("details")[0]
    assert ours["verdict"] == theirs["verdict"]
    assert ours["verdict"]["outcome"] == "estimate"
    stack.client.delete(f"/api/v1/shares/{token}").raise_for_status()
    assert {status for status, _ in everything_behind(stack, token).values()} == {404}


def test_compare_has_the_fixed_shape(stack, runs):
    base, head = (stack.client.get(f"/api/v1/runs/{run}").json()["sizes"] for run in runs[:2])
    compared = stack.client.get("/api/v1/compare", params={"base": runs[0], "head": runs[1]}).json()
    key = ("payload", "items", "format")
    for side, sizes in (("base", base), ("head", head)):
        rows = {(*map(row.get, key), row[side]) for row in compared["sizes"]}
        assert rows == {(*map(size.get, key), size["bytes"]) for size in sizes}
    assert {row["head"] for row in compared["measurements"]} == {None}
    missing = stack.client.get("/api/v1/compare", params={"base": runs[0], "head": "none"})
    assert missing.status_code == 404


ROW = {"benchmark": {"name": "a", "time_ns": [1]}, "mapping": {"codec": "\ud800"}}


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("analysis?bandwidth_mbps=nan", None),
        ("exports/pdf", None),
        ("gate", {"rules": {"budgets": {"json": 10**30}}}),
        ("gate", {"rules": {"max_grwoth": 1}}),
        ("gate", {"base_branch": "\ud800"}),
        ("imports", {"harness": "go", "machine": {"model": "\ud800"}, "rows": [ROW]}),
        ("imports/preview", {"not": "results"}),
    ],
    ids=range(7),
)
def test_impossible_requests_are_refused(stack, runs, route, body):
    reply = stack.client.request(
        "POST" if body else "GET",
        f"/api/v1/runs/{runs[1]}/{route}",
        content=body and json.dumps(body),
        headers={"Content-Type": "application/json"},
    )
    problem(reply, 422)
