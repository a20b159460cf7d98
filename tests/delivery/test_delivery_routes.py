import json

import pytest
import zstandard
from sqlalchemy import delete, update

from payloadbench.examples.parcels import scans
from payloadbench.store.tables.work import ErrandRow
from tests.support.api import API, get, post, problem, run_to_end

LINES = [json.dumps(scan, separators=(",", ":")).encode() for scan in scans(120)]
FILES = {"private-scans.jsonl": b"\n".join(LINES)}


@pytest.fixture(scope="module")
def run(stack):
    return run_to_end(stack.client, FILES)


def by_way(found, figure="bytes"):
    keys = ("format", "delivery", "batch", "compression")
    return {tuple(row[key] for key in keys): row[figure] for row in found["items"]}


def share(stack, run, **include):
    return "/shared/" + post(stack.client, f"/runs/{run['id']}/shares", include)["token"]


def test_a_run_that_is_done_has_its_deliveries(stack, run):
    found = get(stack.client, f"/runs/{run['id']}/deliveries")
    rows, times = by_way(found), by_way(found, "compress_ns")
    for size in run["sizes"]:
        assert rows[size["format"], "single", None, "none"] == size["bytes"]
        assert rows[size["format"], "single", None, "brotli"] == size["compressed"]["brotli"]
        assert rows[size["format"], "kafka", 100, "zstd"] < size["compressed"]["zstd"] / 2
    assert all((ns > 0) == (way[3] != "none") for way, ns in times.items())
    assert [(skip["batch"], skip["format"]) for skip in found["skipped"]] == [(1000, None)]


def test_other_options_are_worked_out_on_request(stack, run):
    path = f"/runs/{run['id']}/deliveries"
    usual, options = by_way(get(stack.client, path)), {"key_bytes": 16, "registry": True}
    assert stack.client.get(API + path, params=options).status_code == 202
    keyed = by_way(get(stack.client, path, **options, wait=60))
    for format_id, added in (("json", 16 + 5), ("protobuf", 16 + 6)):
        way = format_id, "kafka", 10, "none"
        assert keyed[way] - usual[way] == added * 120
    assert keyed["json", "stream", None, "gzip"] == usual["json", "stream", None, "gzip"]
    assert get(stack.client, f"/runs/{run['id']}")["version"] == run["version"]
    assert "key_bytes" in problem(stack.client.get(f"{API}{path}?key_bytes=-1"), 422)


def test_a_run_without_them_gets_the_same_on_request(stack):
    path = f"/runs/{(run_id := run_to_end(stack.client, FILES)['id'])}/deliveries"
    first, own = get(stack.client, path), ErrandRow.run_ids == [run_id]
    with stack.database.begin() as session:
        session.execute(delete(ErrandRow).where(own))
    assert stack.client.get(API + path).status_code == 202
    assert by_way(get(stack.client, path, wait=60)) == by_way(first)

    failure = {"title": "Out of time", "detail": "It took too long."}
    with stack.database.begin() as session:
        session.execute(update(ErrandRow).where(own).values(result=None, error=failure))
    assert "took too long" in problem(stack.client.get(API + path), 409)
    with stack.database.begin() as session:
        session.execute(update(ErrandRow).where(own).values(ended_at="2020-01-01"))
    assert by_way(get(stack.client, path, wait=60)) == by_way(first)


def test_a_failed_run_has_none(stack):
    failed = run_to_end(stack.client, {"broken.json": "{"})
    assert get(stack.client, f"/runs/{failed['id']}/deliveries")["items"] == []


def test_the_dictionary_is_the_one_measured_and_only_for_those_who_see_the_data(stack, run):
    rows = by_way(get(stack.client, f"/runs/{run['id']}/deliveries"))
    content = stack.client.get(
        f"{API}{share(stack, run, include='data')}/dictionaries/json"
    ).content
    trained = zstandard.ZstdCompressor(dict_data=zstandard.ZstdCompressionDict(content))
    measured = sum(len(trained.compress(line)) for line in LINES[60:])
    assert measured == rows["json", "dictionary", None, "zstd"]
    for link in (share(stack, run), share(stack, run, include="structure")):
        problem(stack.client.get(f"{API}{link}/dictionaries/json"), 403)
    alone = run_to_end(stack.client)["id"]
    assert "one message" in problem(stack.client.get(f"{API}/runs/{alone}/dictionaries/json"), 404)


def test_a_default_share_has_the_figures_and_no_names(stack, run):
    own = get(stack.client, f"/runs/{run['id']}/deliveries")
    shared = get(stack.client, f"{share(stack, run)}/deliveries")
    assert json.dumps(shared) == json.dumps(own).replace("private-scans.jsonl", "Payload 1")
    assert "dictionaries" not in own
