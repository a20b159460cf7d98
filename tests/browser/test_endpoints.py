"""A session that Chromium recorded, from the form to the table and its link."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.splitting.shop import shop
from tests.support.api import get, post
from tests.support.captures import SECRET
from tests.support.pages import assert_usable, choose_files, open_form
from tests.support.prepared import prepare_files
from tests.support.stack import finished_run

pytestmark = pytest.mark.slow


@pytest.fixture
def session(browser, tmp_path):
    path = tmp_path / "session.har"
    with shop() as (address, seen), browser.new_context(record_har_path=path) as context:
        tab = context.new_page()
        tab.goto(address)
        expect(tab).to_have_title("Done")
    return path.read_text(), seen


def assert_is_of_these_bodies(client, row, bodies):
    alone = prepare_files({"bodies.jsonl": b"\n".join(body for body, _ in bodies)})
    sizes = get(client, f"/runs/{row['run']}")["sizes"]
    assert [(s["format"], s["bytes"], s["compressed"]) for s in sizes] == [
        (each.size.format, each.size.bytes, each.size.compressed) for each in alone.encoded
    ]
    sent = sum(len(gzip.compress(body, 6) if packed else body) for body, packed in bodies)
    assert (row["calls"], row["bytes_today"]) == (len(bodies), pytest.approx(sent))


def test_a_recorded_session_gives_its_table(page, web_stack, session):
    (capture, seen), client = session, web_stack.client
    assert SECRET in capture and len({key[:2] for key in seen}) == 8
    open_form(page)
    choose_files(page, {"session.har": capture})
    expect(page.get_by_label("Split the capture by endpoint")).to_be_checked()
    page.get_by_text("Options").click()
    page.get_by_label("Sizes only").check()
    page.get_by_role("button", name="Run benchmark").click()
    page.wait_for_url("**/runs/*")
    run = finished_run(client, page.url.rpartition("/")[2])

    table = get(client, f"/runs/{run['id']}/endpoints")
    rows = {(row["method"], row["route"], row["direction"]): row for row in table["items"]}
    assert rows.keys() == seen.keys()
    for key, row in rows.items():
        assert_is_of_these_bodies(client, row, seen[key])
    assert {row["reason"] for row in table["left_out"]} == {
        "error",
        "host",
        "source-map",
        "not-data",
    }

    shown = page.get_by_role("table", name="Savings, largest first").get_by_role("row")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text(table["headline"])
    expect(shown.nth(1)).to_contain_text(re.compile("POST /api/events request.*Turn on gzip"))
    assert_usable(page)
    page.get_by_label("Calls of GET /api/prices response").fill("5000")
    page.keyboard.press("Enter")
    expect(shown.nth(1)).to_contain_text("GET /api/prices")
    weights = page.url.partition("?")[2]

    page.get_by_role("button", name="Correct the grouping").click()
    page.get_by_role("textbox", name="Leave out").fill("/api/*")
    page.get_by_role("button", name="Split again").click()
    expect(shown).to_have_count(4)

    link = post(client, f"/runs/{run['id']}/shares")["url"]
    page.goto(f"{link}?{weights}")
    expect(shown.nth(1).get_by_role("spinbutton")).to_have_value("5000")
    assert "/api/prices" not in page.content()
    shown.nth(1).get_by_role("link").click()
    expect(page.get_by_role("heading", name="Method")).to_be_visible()
    page.get_by_role("link", name="Back to the table").click()
    expect(shown).to_have_count(len(rows) + 2)
