"""Finding, managing and comparing runs."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.api import get, run_to_end, submit
from tests.support.pages import bars, chart, quantity

pytestmark = pytest.mark.slow


def rows(page):
    return page.get_by_role("table", name="Runs").locator("tbody tr")


def test_search_filter_and_paging(page, client):
    word = uuid.uuid4().hex
    run_to_end(client, {"broken.json": "{"}, name=f"{word} broken")
    for number in range(26):
        run = submit(client, name=f"{word} {number}")
        client.post(f"/api/v1/runs/{run['id']}/cancel")
    page.goto("/runs")
    expect(rows(page).first).to_be_visible()

    page.get_by_role("searchbox").fill(f"{word}x")
    expect(page.get_by_text("No run matches")).to_be_visible()
    page.get_by_role("searchbox").fill(word)
    expect(rows(page)).to_have_count(25)
    page.get_by_role("button", name="Show older runs").click()
    expect(rows(page)).to_have_count(27)
    page.get_by_label("Status").select_option("failed")
    expect(rows(page)).to_have_count(1)
    page.reload()
    expect(rows(page)).to_contain_text([f"{word} broken"])
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value(word)


def test_the_selection_is_in_sight_and_holds_at_most_eight_runs_that_exist(stranger, web_stack):
    page, client, word = stranger, web_stack.client, uuid.uuid4().hex
    ids = [submit(client, name=f"{word} {number}")["id"] for number in range(9)]
    selected = page.get_by_role("list", name="Runs to compare").get_by_role("listitem")
    page.goto(f"{web_stack.url}/runs?q={word}")
    page.get_by_role("button", name=f"Actions for {word} 0").click()
    page.get_by_role("menuitem", name="Compare with").click()
    expect(page.get_by_label(f"Select {word} 0")).to_be_checked()

    page.goto(f"{web_stack.url}/runs?q={word}&selected=deleted,{','.join(ids[:7])}")
    expect(selected).to_have_count(7)
    page.get_by_label(f"Select {word} 7").check()
    expect(page.get_by_label(f"Select {word} 8")).to_be_disabled()
    page.get_by_role("searchbox").fill(f"{word}x")
    expect(page.get_by_text("No run matches")).to_be_visible()
    page.get_by_role("button", name=f"Leave out {word} 0").click()
    expect(selected).to_have_text([f"{word} {number}" for number in range(1, 8)])


def test_a_missing_page_has_one_header(stranger, web_stack):
    for path in ("/runs/deleted", "/shared/revoked", "/nowhere"):
        assert stranger.goto(web_stack.url + path).status == 404
        expect(stranger.get_by_text("Nothing at this address")).to_be_visible()
        assert stranger.get_by_text("Skip to content").count() == 1


def test_rename_rerun_and_delete(stranger, web_stack):
    # Not `page`: a request for the deleted run may be on its way, and the console reports its 404.
    page, client, word = stranger, web_stack.client, uuid.uuid4().hex
    run = run_to_end(client, name=word)

    def act(action):
        page.get_by_role("button", name=re.compile("^(Actions for|More actions)")).click()
        page.get_by_role("menuitem", name=action).click()

    page.goto(f"{web_stack.url}/runs?q={word}")
    act("Rename")
    page.get_by_label("Name", exact=True).fill(f"{word} renamed")
    page.keyboard.press("Enter")
    expect(rows(page)).to_contain_text([f"{word} renamed"])

    act("Run again")
    expect(page.get_by_role("heading", name=f"{word} renamed")).to_be_visible()
    expect(page.locator("[data-status]")).to_have_text("Done")
    assert get(client, f"/runs/{page.url.rpartition('/')[2]}")["rerun_of"] == run["id"]

    act("Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    page.wait_for_url("**/runs")
    assert [each["id"] for each in get(client, "/runs", q=word)["items"]] == [run["id"]]


def test_a_failed_run_goes_back_into_the_form(page, client):
    run = run_to_end(client, {"broken.json": '{\n"id" 7}'})
    page.goto(f"/runs/{run['id']}")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("broken.json, line 2")
    page.get_by_role("link", name="Edit and run again").click()
    page.get_by_role("textbox", name="Contents of broken.json").fill('{"id": 7}')
    page.get_by_role("button", name="Run benchmark").click()
    expect(chart(page, "Size").get_by_label("JSON: 8 B")).to_be_visible()


def test_timings_get_a_verdict_only_when_measured_together(page, client, orders):
    word = uuid.uuid4().hex
    options = {"profile": "quick", "codecs": "python/json"}
    run_to_end(client, {"orders.json": orders(5)}, name=f"{word} before", **options)
    grown = orders(5, gift_notes=list(range(3000)))
    run_to_end(client, {"orders.json": grown}, name=f"{word} after", **options)
    page.goto(f"/runs?q={word}")
    page.get_by_label(f"Select {word} before").check()
    page.get_by_label(f"Select {word} after").check()
    page.get_by_role("button", name="Compare 2 runs").click()

    before, after = (bars(chart(page, f"Size in {letter}"))["JSON"] for letter in "AB")
    assert quantity(after) > 10 * quantity(before)
    fields = page.get_by_role("table", name="The fields that account")
    expect(fields.locator("tbody tr").first).to_contain_text("gift_notes")
    expect(page.get_by_role("region", name="Schema changes")).to_contain_text(
        re.compile(r"\+\s+repeated int32 gift_notes")
    )
    timings = page.get_by_role("region", name="Time and memory").get_by_role("table")
    expect(timings).to_contain_text("python/json")
    expect(timings).not_to_contain_text(re.compile("slower|faster|difference"))

    page.get_by_role("button", name="Measure together").click()
    expect(page.get_by_role("button", name="Measure again")).to_be_visible(timeout=600_000)
    expect(timings).to_contain_text("slower")
