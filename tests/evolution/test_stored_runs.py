"""A change of schema in comparisons, gates, history, exports and shares."""

import csv
import io
import json
import uuid

import psycopg
import pytest

from payloadbench.evolution import runs
from tests.evolution.changes import proto
from tests.support.api import API, get, post, run_to_end

BEFORE = proto("int32 total = 1; string note = 2;")
AFTER = proto("sint32 total = 1; string note = 2;")
WIDER = proto("sint64 total = 1; string note = 2;")
ORDER = json.dumps({"total": -73501, "note": "ring twice"})
DAMAGE = "-73501 is read as 147001"


def submit(client, schema, name, payload=ORDER):
    return run_to_end(client, {"order.json": payload}, {"m.proto": schema}, name=name)["id"]


@pytest.fixture(scope="module")
def series(stack):
    name = uuid.uuid4().hex
    return name, [submit(stack.client, schema, name) for schema in (BEFORE, AFTER, WIDER, WIDER)]


def gate(stack, base, head, **rules):
    return post(stack.client, f"/runs/{head}/gate", {"base": base, "rules": rules})


def test_by_default_a_gate_warns_in_a_reply_that_the_first_client_reads(stack, series):
    base, head, *_ = series[1]
    found = gate(stack, base, head)
    assert found["status"] == "pass"
    assert found["summary"] == (
        "Warning: this change breaks readers. Old Protobuf readers misread 1 field "
        f"(total: {DAMAGE}). Passed 1 check."
    )
    # That client refuses a rule, or a kind or status of check, that it does not know.
    assert {"breaking", "readers"}.isdisjoint(found["rules"])
    assert [(check["kind"], check["status"]) for check in found["checks"]] == [("growth", "pass")]
    assert get(stack.client, f"/runs/{head}/gate") == found


def test_the_rules_choose_what_fails(stack, series):
    _, narrow, wide, same = series[1]
    statuses = {
        readers: gate(stack, narrow, wide, breaking="fail", readers=readers)["status"]
        for readers in ("both", "old", "new")
    }
    assert statuses == {"both": "fail", "old": "fail", "new": "pass"}
    for quiet in (gate(stack, narrow, wide, breaking="off"), gate(stack, wide, same)):
        assert (quiet["summary"], quiet["compatibility"]) == ("Passed 1 check.", None)


def test_history_marks_the_runs_that_break_readers(stack, series):
    get(stack.client, "/comparisons", run=series[1][:2])
    get(stack.client, "/comparisons", run=series[1][1:3])
    points = get(stack.client, "/history/series", name=series[0], limit=3)["points"]
    found = [point["compatibility"] and point["compatibility"]["status"] for point in points]
    assert found == ["breaks", "breaks", None]


@pytest.mark.parametrize(
    ("include", "shown"),
    [("figures", []), ("structure", ["total", "sint32"]), ("data", ["total", "sint32", DAMAGE])],
)
def test_a_share_shows_as_much_as_its_level(stack, series, include, shown):
    token = post(stack.client, "/comparisons/shares", {"include": include}, run=series[1][:2])
    path = f"{API}/shared/{token['token']}/comparisons"
    for suffix in ("", "/exports/md", "/exports/html", "/exports/json"):
        text = stack.client.get(path + suffix).text
        assert "This change breaks readers" in text
        assert "as Protobuf shrank" in text
        assert [each for each in ("total", "sint32", DAMAGE) if each in text] == shown
        assert ("73501" in text) == (include == "data")
    rows = csv.DictReader(io.StringIO(stack.client.get(f"{path}/exports/csv").text))
    (old,) = (row for row in rows if row["metric"] == "old_readers")
    assert (old["standing"], DAMAGE in old["example"]) == ("misreads", include == "data")


@pytest.mark.slow
def test_an_old_run_is_encoded_again_and_no_worker_is_no_failure(light_stack):
    with light_stack() as own:
        base, head, later = (submit(own.client, schema, "a") for schema in (BEFORE, AFTER, WIDER))
        with psycopg.connect(own.database_url) as database:
            database.execute("UPDATE runs SET encoder_version = 1 WHERE id = %s", [base])
        while (found := gate(own, base, head, breaking="fail"))["status"] == "pending":
            pass
        assert DAMAGE in found["summary"]
        own.stop_worker()
        warned = gate(own, head, later)
        assert warned["status"] == "pass"
        assert warned["summary"].startswith("Readers were not checked. No worker is running.")
        assert gate(own, head, later, breaking="fail")["status"] == "error"


def test_only_so_many_messages_are_read():
    assert runs.taken([10] * 5000, 1) == runs.MOST_MESSAGES
    assert runs.taken([600_000] * 9, 1) == 3
    assert runs.taken([600_000] * 9, 4) == 0


def test_exports_mark_the_lossy_side_and_end_the_fields_with_the_rest(stack):
    more = {f"key{n}": "x" * n for n in range(9)}
    schema = proto("int32 a = 1;")
    pair = [submit(stack.client, schema, "b", json.dumps({"a": 1} | each)) for each in (more, {})]
    text, table = (
        stack.client.get(f"{API}/comparisons/exports/{kind}", params={"run": pair}).text
        for kind in ("md", "csv")
    )
    assert "| Protobuf | 2 (lossy) | 2 |" in text
    rows = [row for row in csv.DictReader(io.StringIO(table)) if row["format"] == "protobuf"]
    assert (rows[0]["base_fidelity"], rows[0]["head_fidelity"]) == ("lossy", "exact")
    sizes, fields = (
        [line.split(" | ") for line in part.splitlines() if "| JSON |" in line]
        for part in text.split("Fields that account")
    )
    assert fields[-1][2] == "(other fields)"
    assert sum(int(row[-1].strip(" |")) for row in fields) == int(sizes[0][3]) - int(sizes[0][2])
