"""axe on every page in both themes, and nothing wider than a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.api import post, run_to_end
from tests.support.pages import assert_usable, chart, choose_files, open_form, open_run

pytestmark = pytest.mark.slow

LONG_NAME = "an_export_with_a_very_long_name_" * 5


def test_the_form(page):
    open_form(page)
    choose_files(page, {f"{LONG_NAME}.json": "{", "order.proto": 'syntax = "proto3"; message A {}'})
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("button", name="Run benchmark").click()
    expect(page.get_by_role("textbox", name="Contents of")).to_be_visible()
    assert_usable(page)


def test_a_run_and_its_dialogs(page, measured_run):
    open_run(page, measured_run)
    expect(page.get_by_role("textbox", name="Contents of")).to_be_visible()
    assert_usable(page)
    chart(page, "Decode and read").get_by_role("button", name="python/json").click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_visible()
    assert_usable(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("button", name="Create link").click()
    expect(page.get_by_label("Share link").first).to_be_visible()
    assert_usable(page)


def test_a_shared_sweep(page, client, swept_run):
    page.goto(post(client, f"/runs/{swept_run['id']}/shares")["url"])
    expect(chart(page, "Size by items").locator("circle").first).to_be_visible()
    assert_usable(page)


@pytest.mark.parametrize("path", ["/runs", "/compare?run={0}&run={1}"])
def test_the_list_and_a_comparison(page, client, measured_run, orders, path):
    other = run_to_end(client, {f"{LONG_NAME}.json": orders(note="Thanks")})
    page.goto(path.format(measured_run["id"], other["id"]))
    expect(page.get_by_role("table").first).to_be_visible()
    assert_usable(page)


def test_a_chosen_theme_is_kept(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    open_form(page)
    light = background()
    page.get_by_role("button", name="Theme").click()
    page.get_by_role("menuitem", name="Dark").click()
    page.reload()
    assert background() != light
