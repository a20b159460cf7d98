"""A split run through the API: its table, its links, its gate and its life."""

import csv
import gzip
import io
import json

import pytest

from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from tests.support.api import API, get, post, post_run, problem, run_to_end, submit
from tests.support.captures import SECRET, call, har
from tests.support.installation import measure_together
from tests.support.stack import finished_run

FEED, EVENTS, PING = "GET /feed response", "POST /events request", "GET /ping/{id} response"


def session(**more):
    words = Words("split")
    feed = {"members": [member(words, n) for n in range(8)], **more}
    events = {"events": [{"name": "screen_view", "at": 1000 + n} for n in range(100)]}
    return har(
        call("/ping/1", {"ok": True}),
        call("/feed", feed, coding="gzip"),
        *[call("/events", method="POST", sent=events, status=204)] * 3,
        call("/feed", {"error": "expired"}, status=401),
    )


@pytest.fixture(scope="module")
def parent(stack):
    return run_to_end(stack.client, {"app.har": session()}, split="endpoint")


def table_of(client, run, **params):
    table = get(client, f"/runs/{run['id']}/endpoints", **params)
    return table, {row["name"]: row for row in table["items"]}


def test_each_row_is_its_own_runs_verdict(stack, parent):
    table, rows = table_of(stack.client, parent)
    assert (parent["status"], next(iter(rows))) == ("done", EVENTS)
    for name, row in rows.items():
        child = get(stack.client, f"/runs/{row['run']}")
        assert (child["status"], child["parent"], child["name"]) == ("done", parent["id"], name)
        assert child["sizes"] == [size for size in parent["sizes"] if size["payload"] == name]
        steps = get(stack.client, f"/runs/{row['run']}/analysis")["verdict"]["steps"]
        advised = [step for step in steps if step["advised"]]
        assert row["bytes_today"] == pytest.approx(advised[0]["value"] * row["calls"])
        assert [step["label"] for step in row["steps"]] == [step["label"] for step in advised[1:]]
        assert row["saves"] == pytest.approx(sum(step["saves"] for step in row["steps"]))
    assert rows[FEED]["today"]["compression"] == "gzip"
    assert rows[EVENTS]["steps"][0]["kind"] == "compress"
    assert table["saves"] == pytest.approx(sum(row["saves"] for row in rows.values()))
    assert (
        "One endpoint gives 9" in table["headline"]
        and f"{EVENTS} (turn on gzip)" in table["headline"]
    )
    assert not {row["run"] for row in rows.values()} & {
        run["id"] for run in get(stack.client, "/runs")["items"]
    }


def test_calls_are_reweighted_in_the_table_and_its_exports(stack, parent):
    client, calls = stack.client, "/ping/*=100000"
    before, (table, rows) = table_of(client, parent)[1], table_of(client, parent, calls=calls)
    assert next(iter(rows)) == PING and "reweighted" in " ".join(table["caveats"])
    assert rows[PING]["saves"] == pytest.approx(before[PING]["saves"] * 100_000)
    exports = f"{API}/runs/{parent['id']}/exports"
    first = next(csv.DictReader(io.StringIO(client.get(f"{exports}/csv?calls={calls}").text)))
    assert (first["route"], first["calls"], float(first["weight"])) == ("/ping/{id}", "1", 100_000)
    assert "<svg" in client.get(f"{exports}/html").text
    for wrong, cause in (("/nothing=3", "names no endpoint"), ("/feed=many", "not a whole number")):
        reply = client.get(f"{API}/runs/{parent['id']}/endpoints", params={"calls": wrong})
        assert cause in problem(reply, 422)


def everything_behind(client, token):
    paths = ["", "/endpoints", "/analysis", "/breakdowns", "/schemas/protobuf", "/encoded/json"]
    paths += ["/files/0", *(f"/exports/{kind}" for kind in ("html", "csv", "json", "md"))]
    replies = [client.get(f"{API}/shared/{token}{path}") for path in paths]
    assert all(reply.status_code in (200, 403, 404) for reply in replies)
    return " ".join(reply.text for reply in replies)


@pytest.mark.parametrize("include", ["figures", "structure", "data"])
def test_a_link_shows_the_parts_and_never_a_header(stack, parent, include):
    client = stack.client
    token = post(client, f"/runs/{parent['id']}/shares", {"include": include})["token"]
    row = get(client, f"/shared/{token}/endpoints")["items"][0]
    assert row["saves"] == table_of(client, parent)[1][EVENTS]["saves"]
    of_part = row["url"].rpartition("/")[2]
    assert get(client, f"/shared/{of_part}")["sizes"][0]["payload"] == row["name"]
    shown = everything_behind(client, token) + everything_behind(client, of_part)
    assert SECRET not in shown
    assert {"/events" in shown, "shop.test" in shown} == {include != "figures"}
    assert ("screen_view" in shown) == (include == "data")


@pytest.mark.parametrize("content", [session(), gzip.compress(session().encode()), session()[:-9]])
def test_no_link_gives_out_an_unsplit_capture(stack, parent, content):
    client = stack.client
    run = run_to_end(client, {"app.har": content})
    token = post(client, f"/runs/{run['id']}/shares", {"include": "data"})["token"]
    assert "never includes a capture" in problem(client.get(f"{API}/shared/{token}/files/0"), 403)
    assert SECRET not in client.get(f"{API}/shared/{token}").text
    assert client.get(f"{API}/runs/{run['id']}/files/0").status_code == 200
    problem(client.get(f"{API}/shared/{token}~{parent['id']}"), 404)


def test_the_gate_names_the_endpoint_that_grew(stack, parent):
    client = stack.client
    head = run_to_end(client, {"later.har": session(banner="x" * 2000)}, split="endpoint")
    sizes = get(client, "/compare", base=parent["id"], head=head["id"])["sizes"]
    assert {size["payload"] for size in sizes if size["base"] != size["head"]} == {FEED}
    gate = post(client, f"/runs/{head['id']}/gate", {"base": parent["id"]})
    assert gate["status"] == "fail"
    assert f"{FEED} as JSON grew" in gate["summary"] and "banner" in gate["summary"]


def test_one_bad_file_costs_only_its_row(stack):
    client, good = stack.client, {"a.json": '{"a": 1}', "b.json": '{"b": 2}'}
    base = run_to_end(client, good, split="file")
    run = run_to_end(client, {**good, "b.json": '{"b": '}, split="file")
    table, rows = table_of(client, run)
    assert (run["status"], rows["a.json"]["calls"], rows["a.json"]["bytes_today"]) == ("done", 1, 7)
    assert "b.json, line 1" in rows["b.json"]["error"] and "lack 1 file" in table["caveats"][0]
    gate = post(client, f"/runs/{run['id']}/gate", {"base": base["id"]})
    assert gate["status"] == "error" and "b.json" in gate["summary"]
    assert run_to_end(client, {"b.json": "{"}, split="file")["error"]["title"] == "Invalid JSON"
    assert "no sweep" in problem(post_run(client, good, split="file", sweep="1,2"), 422)


def test_a_change_of_schema_is_checked_for_each_endpoint(stack):
    client, capture = stack.client, har(call("/me", {"name": "Ada"}), call("/order", {"total": -5}))
    proto = 'syntax = "proto3"; message Order { %s total = 1; }'
    base, head = (
        run_to_end(client, {"a.har": capture}, {"a.proto": proto % type_}, split="endpoint")
        for type_ in ("int32", "sint32")
    )
    body = {"base": base["id"], "rules": {"breaking": "fail"}}
    gate = post(client, f"/runs/{head['id']}/gate", body)
    assert (gate["status"], gate["compatibility"]["status"]) == ("fail", "breaks")


@pytest.mark.slow
def test_only_the_picked_endpoints_are_timed(stack):
    client = stack.client
    files = {f"{n}.json": json.dumps({"text": "x" * 100 * n}) for n in range(1, 5)}
    run = run_to_end(client, files, split="file", profile="quick", codecs="python/json")
    assert {found["payload"] for found in run["measurements"]} == {"2.json", "3.json", "4.json"}
    lightest = table_of(client, run)[1]["1.json"]["run"]
    post(client, f"/runs/{run['id']}/endpoints/timings", {"runs": [lightest]})
    assert finished_run(client, lightest)["measurements"]
    assert table_of(client, run)[1]["1.json"]["codec_ns_today"] > 0

    pair = [run_to_end(client, files, split="file", time="[12].json")["id"] for _ in range(2)]
    together = measure_together(client, pair, "python/json")
    for run_id in pair:
        assert {m["payload"] for m in together["measurements"][run_id]} == {"1.json", "2.json"}


def test_parts_are_cancelled_and_deleted_with_their_run(stack):
    client = stack.client
    calls = [call(f"/list{n}", {"n": n}) for n in range(60)]
    run = submit(client, {"app.har": har(*calls)}, split="endpoint")
    while not (rows := table_of(client, run)[0]["items"]):
        run = get(client, f"/runs/{run['id']}", wait=5, after=run["version"])
    # It overtakes the parts that were there before it.
    assert run_to_end(client)["status"] == "done"
    assert post(client, f"/runs/{run['id']}/cancel")["status"] == "cancelled"
    statuses = {row["status"] for row in table_of(client, run)[0]["items"]}
    assert "cancelled" in statuses and statuses <= {"done", "cancelled"}
    assert "part of another" in problem(client.delete(f"{API}/runs/{rows[0]['run']}"), 409)
    assert client.delete(f"{API}/runs/{run['id']}").status_code == 204
    problem(client.get(f"{API}/runs/{rows[0]['run']}"), 404)
