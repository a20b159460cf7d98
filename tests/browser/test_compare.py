"""The comparison page, when the runs are not alike or not all there."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.support.api import get, run_to_end, submit
from tests.support.pages import bars, chart, downloaded

pytestmark = pytest.mark.slow


def letters(count):
    """A document of `count` + 8 bytes."""
    return json.dumps({"a": "x" * count})


def open_comparison(page, *runs):
    page.goto("/compare?" + "&".join(f"run={run['id']}" for run in runs))
    return page.get_by_role("list", name="Runs compared").get_by_role("listitem")


def test_files_of_other_names_are_paired_on_the_page_in_exports_and_in_links(
    page, stranger, client
):
    uploads = [
        {"old.json": letters(92)},
        {"new.json": letters(102)},
        {"a=b.json": letters(112), "other.json": letters(2)},
    ]
    runs = [run_to_end(client, files, name="nightly") for files in uploads]
    open_comparison(page, *runs)
    assert bars(chart(page, "Size in B"))["JSON"] == "110 B, +10%"
    expect(page.get_by_label("Its partner in B")).to_have_count(0)
    page.get_by_label("Its partner in C").select_option("a=b.json")
    expect(chart(page, "Size in C").get_by_label("JSON: 120 B, +20%")).to_be_visible()

    page.get_by_role("button", name="Export", exact=True).click()
    _, text = downloaded(page, page.get_by_role("menuitem", name="CSV"))
    rows = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    sizes = {
        (row["head_id"], row["base"], row["head"])
        for row in rows
        if (row["format"], row["metric"]) == ("json", "size") and row["base"]
    }
    assert sizes == {(runs[1]["id"], "100", "110"), (runs[2]["id"], "100", "120")}

    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("button", name="Create link").click()
    url = page.get_by_label("Share link").input_value()
    assert ".json" not in url
    stranger.goto(url)
    assert bars(chart(stranger, "Size in C"))["JSON"] == "120 B, +20%"


def test_a_deleted_run_is_left_out(browser, web_stack, client):
    runs = [run_to_end(client, {"a.json": letters(count)}) for count in (92, 97, 102)]
    # The `page` fixture would fail on the console's line about the 404.
    with browser.new_context(base_url=web_stack.url) as context:
        page = context.new_page()
        client.delete(f"/api/v1/runs/{runs[1]['id']}").raise_for_status()
        expect(open_comparison(page, *runs)).to_have_count(2)
        expect(page.get_by_text("Left out: 1 run")).to_be_visible()
        assert bars(chart(page, "Size in B"))["JSON"] == "110 B, +10%"
        open_comparison(page, *runs[:2])
        expect(page.get_by_text("A comparison needs two or more runs")).to_be_visible()


def test_a_run_that_is_still_going_is_followed(page, client, measured_run, orders):
    going = submit(client, {"orders.json": orders()}, profile="thorough")
    second = open_comparison(page, measured_run, going).last
    expect(second).to_contain_text("has not finished yet")
    client.post(f"/api/v1/runs/{going['id']}/cancel").raise_for_status()
    expect(second).to_contain_text("did not finish")
    assert get(client, f"/runs/{going['id']}")["status"] == "cancelled"
