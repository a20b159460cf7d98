"""Deliveries in comparisons, exports, the gate and the command line."""

import csv
import io
import json
from random import Random

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete
from typer.testing import CliRunner

from payloadbench.analysis.gate.types import Rules
from payloadbench.store.tables.work import ErrandRow
from payloadbench_cli.main import app
from tests.client.shop import Shop, documented
from tests.support.api import API, get, post, problem, run_to_end
from tests.support.pages import bars, chart, quantity

KAFKA = {"delivery": "kafka", "compression": "zstd"}


def lines(tokens, count=100):
    """Alone, every message has one size. In batches, their variety counts."""
    draw = Random(1)
    known = [draw.randbytes(20).hex() for _ in range(tokens)]
    return "\n".join(json.dumps({"token": known[n % tokens]}) for n in range(count))


def two_runs(client):
    return [run_to_end(client, {f"{tokens}.jsonl": lines(tokens)})["id"] for tokens in (2, 100)]


@pytest.fixture(scope="module")
def runs(stack):
    return two_runs(stack.client)


def gate(stack, head, base=None, **rules):
    request = {"base": base, "rules": rules, "remember": False}
    while (answer := post(stack.client, f"/runs/{head}/gate", request))["status"] == "pending":
        for run_id in filter(None, (base, head)):
            get(
                stack.client,
                f"/runs/{run_id}/deliveries",
                wait=60,
                registry=rules.get("registry", 0),
            )
    return answer


def figure(stack, run_id):
    rows = get(stack.client, f"/runs/{run_id}/deliveries")["items"]
    return the_row(rows)["bytes_per_message"]


def the_row(rows, **more):
    wanted = {"format": "json", "delivery": "kafka", "batch": 100, "compression": "zstd", **more}
    [row] = [row for row in rows if all(str(row[key]) == str(wanted[key]) for key in wanted)]
    return row


@pytest.mark.parametrize(
    ("rules", "way"),
    [
        ({}, ("single", None, "none")),
        ({"delivery": "kafka"}, ("kafka", 100, "none")),
        ({"compression": "lz4"}, ("kafka", 100, "lz4")),
        ({"batch": 10}, ("kafka", 10, "none")),
        ({"delivery": "single", "batch": 10, "compression": "zstd"}, ("single", None, "zstd")),
        ({"delivery": "stream"}, ("stream", None, "gzip")),
        ({"delivery": "dictionary"}, ("dictionary", None, "zstd")),
    ],
)
def test_the_way_that_rules_name(rules, way):
    assert Rules(**rules).way == way


def test_a_way_that_is_not_measured_is_refused(stack, runs):
    for rules, cause in (
        ({"batch": 50}, "no batch 50. Use 1, 10, 100, 1000."),
        ({"delivery": "stream", "compression": "lz4"}, "no compression lz4. Use gzip, zstd."),
    ):
        reply = stack.client.post(f"{API}/runs/{runs[0]}/gate", json={"rules": rules})
        assert cause in problem(reply, 422)


def test_the_gate_sees_growth_that_only_batches_show(stack, runs):
    base, head = runs
    alone = gate(stack, head, base)
    assert alone["status"] == "pass"
    assert alone["rules"].keys().isdisjoint({"delivery", "batch", "key_bytes", "registry"})
    answer = gate(stack, head, base, **KAFKA)
    assert answer["summary"].startswith(
        "Failed: 100.jsonl as JSON in Kafka batches of 100 with zstd"
    )
    [watched] = answer["sizes"][0]["deliveries"]
    assert [watched["base"], watched["head"]] == [figure(stack, run_id) for run_id in runs]


def test_a_budget_counts_the_framing_that_was_asked_for(stack, runs):
    # A message has 52 bytes, its record 7 more, and a batch of 10 has a header of 61.
    for registry, status, taken in ((False, "pass", "65.1"), (True, "fail", "70.1")):
        answer = gate(stack, runs[0], batch=10, registry=registry, budgets={"json": 66})
        assert answer["status"] == status
        assert f"takes {taken} B a message" in answer["checks"][0]["message"]


def test_a_sample_that_cannot_fill_the_batch_passes_no_gate(stack, runs):
    small = run_to_end(stack.client, {"a.jsonl": lines(2, count=3)})["id"]
    for head, base, why in (
        (small, runs[0], "A batch of 100 needs 100 messages. The sample has 3."),
        (runs[0], small, "was not measured in the baseline"),
    ):
        answer = gate(stack, head, base, **KAFKA)
        assert (answer["status"], why in answer["summary"]) == ("error", True)
    assert gate(stack, small, budgets={"json": 999}, **KAFKA)["status"] == "error"


def test_comparisons_and_exports_hold_deliveries_even_of_an_older_run(stack, runs):
    base, head = (figure(stack, run_id) for run_id in runs)
    with stack.database.begin() as session:
        session.execute(delete(ErrandRow).where(ErrandRow.run_ids == runs[:1]))

    def export(path, **params):
        return stack.client.get(API + path, params=params).text

    rows = csv.DictReader(io.StringIO(export("/comparisons/exports/csv", run=runs)))
    row = the_row(rows, metric="delivery_size")
    assert [float(row[key]) for key in ("base", "head", "ratio")] == [base, head, head / base]
    assert "in Kafka batches of 100 with zstd" in export("/comparisons/exports/md", run=runs)
    compared = get(stack.client, "/compare", base=runs[0], head=runs[1])
    row = the_row({"format": "json", **each} for each in compared["sizes"][0]["deliveries"])
    assert (row["base"], row["head"], compared["deliveries_pending"]) == (base, head, False)

    rows = csv.DictReader(io.StringIO(export(f"/runs/{runs[1]}/exports/csv")))
    assert float(the_row(rows, metric="delivery_size")["value"]) == head
    exported = json.loads(export(f"/runs/{runs[1]}/exports/json"))["deliveries"]
    assert exported == get(stack.client, f"/runs/{runs[1]}/deliveries")


def test_the_command_line_shows_deliveries_and_saves_a_dictionary(stack, runs, tmp_path):
    def command(*words):
        done = CliRunner().invoke(
            app, [*map(str, words), "--url", stack.url], catch_exceptions=False
        )
        return done.stdout

    printed = command("deliveries", runs[1]).splitlines()
    [row] = [line.split() for line in printed if "kafka 100 zstd" in line]
    assert row[3] == f"{figure(stack, runs[1]):.1f}"
    assert "  A batch of 1,000 needs 1,000 messages. The sample has 100." in printed
    keyed = json.loads(command("deliveries", runs[1], "--key-bytes=4", "--format=json"))
    assert keyed["options"]["key_bytes"] == 4
    command("dictionary", runs[1], "JSON", "-o", tmp_path / "events.dict")
    served = stack.client.get(f"{API}/runs/{runs[1]}/dictionaries/json").content
    assert (tmp_path / "events.dict").read_bytes() == served


@pytest.mark.slow
def test_check_and_the_action_watch_a_delivery(tmp_path):
    shop = Shop(tmp_path / "shop")
    benchmark = '[[benchmark]]\nname = "events"\npayloads = ["events.jsonl"]\n'
    shop.write("payloadbench.toml", documented("delivery.md", "toml")[0] + benchmark)
    shop.write("events.jsonl", lines(2))
    shop.git("update-ref", "refs/remotes/origin/main", shop.commit())
    shop.write("events.jsonl", lines(100))
    summary = shop.result("check", "--base=main", exits=1)["gate"]["summary"]
    assert "in Kafka batches of 100 with zstd grew" in summary
    inputs = {"base": "main", "batch": "1", "compression": "none"}
    assert "in Kafka batches of 1 is unchanged" in shop.action(exits=0, env={}, **inputs)


@pytest.mark.slow
def test_the_page_compares_runs_as_they_travel(page, web_stack):
    base, head = two_runs(web_stack.client)
    page.goto(f"/compare?run={base}&run={head}")
    page.get_by_label("Sent").select_option("kafka-100")
    page.get_by_role("radio", name="zstd").click()
    expect(chart(page, "Size in B")).to_contain_text("in Kafka batches of 100, with zstd")
    shown = quantity(bars(chart(page, "Size in B"))["JSON"])
    assert shown == pytest.approx(figure(web_stack, head), rel=0.005)
