"""Saying how the messages travel, and what follows from it."""

import json
import re

import pytest
from playwright.sync_api import expect

from payloadbench.examples.parcels import scans
from tests.support.api import get, run_to_end
from tests.support.pages import (
    assert_usable,
    bars,
    chart,
    choose_files,
    downloaded,
    open_form,
    open_run,
    quantity,
)
from tests.support.prepared import USUAL_FORMATS

pytestmark = pytest.mark.slow

FILES = {"scans.jsonl": "\n".join(map(json.dumps, scans(300)))}


@pytest.fixture(scope="module")
def run(client):
    return run_to_end(client, FILES)


def test_the_warning_leads_to_kafka_and_the_page_follows(page, client, run):
    open_run(page, run)
    verdict = page.get_by_role("region", name="Verdict")
    expect(verdict).to_contain_text("This assumes that messages are sent one by one")
    expect(verdict).to_contain_text("Through Kafka")
    verdict.get_by_role("button", name="Show that").first.click()
    expect(page.get_by_label("How does this travel?")).to_have_value("kafka")
    expect(verdict.get_by_role("list", name="Steps")).to_contain_text("Turn on zstd")

    page.get_by_label("Batch", exact=True).select_option("10")
    expect(chart(page, "Size with zstd")).to_contain_text("Kafka batches of 10,")
    [row] = [
        row
        for row in get(client, f"/runs/{run['id']}/deliveries")["items"]
        if (row["format"], row["batch"], row["compression"]) == ("json", 10, "zstd")
    ]
    shown = quantity(bars(chart(page, "Size with zstd"))["JSON"])
    assert shown == pytest.approx(row["bytes_per_message"], rel=0.005)
    by_batch = chart(page, "Bytes a message by batch size")
    expect(by_batch.locator("circle")).to_have_count(len(USUAL_FORMATS) * 5)
    expect(by_batch).to_contain_text("The sample has 300.")

    page.get_by_label("Messages a day").fill("1000000000")
    page.get_by_label("Price of a GB sent").fill("2")
    expect(page.get_by_role("list", name="Formula")).to_contain_text("Money = GB sent × 2.")
    page.get_by_label("How does this travel?").select_option("cache")
    link = page.get_by_role("link", name="Download the dictionary for JSON")
    assert downloaded(page, link)[1].startswith(bytes.fromhex("37a430ec"))


def test_the_forms_answer_goes_along_to_a_usable_page(page):
    open_form(page)
    choose_files(page, FILES)
    page.get_by_label("How does this travel?").select_option("kafka")
    page.get_by_text("Options").click()
    page.get_by_role("radio", name="Size").click()
    page.get_by_role("button", name="Run benchmark").click()
    expect(page).to_have_url(re.compile(r"/runs/\w+\?travel=kafka"))
    expect(page.get_by_role("table", name="The selected delivery")).to_contain_text("Decompress")
    assert_usable(page)


def test_a_sweep_draws_any_two_choices_together(page, swept_run):
    open_run(page, swept_run)
    page.get_by_label("Draw any choice").select_option(label="Protobuf")
    page.get_by_label("Against", exact=True).select_option(label="JSON + gzip")
    pair = chart(page, "Size of the two")
    expect(pair).to_contain_text(re.compile(r"JSON \+ gzip\s*Protobuf$"))
    expect(pair.locator("circle")).to_have_count(8)


def test_a_loss_in_another_payload_is_shown(page, client):
    files = {"a.json": '{"id": 1}', "b.json": '{"id": 9007199254740993}'}
    schema = {"a.proto": 'syntax = "proto3"; message A { double id = 1; }'}
    open_run(page, run_to_end(client, files, schema))
    assert bars(chart(page, "Size"))["Avro"].endswith("lossy")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("(id in b.json)")
    fidelity = page.get_by_role("region", name="Fidelity", exact=True)
    expect(fidelity).to_contain_text("In b.json.")
    expect(fidelity).not_to_contain_text("Every value came back")
