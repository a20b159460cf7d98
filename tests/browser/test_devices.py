"""Managing devices and their links from a run's page, in local mode."""

import pytest
from playwright.sync_api import expect

from tests.support.api import run_to_end
from tests.support.pages import assert_usable, open_run, push_figures, serious_violations

pytestmark = pytest.mark.slow


def test_a_local_link_measures_this_browser_until_revoked(page, web_stack):
    page.set_viewport_size({"width": 375, "height": 812})
    page.goto(run_to_end(web_stack.client)["url"])
    page.get_by_role("button", name="Run on a device").click()
    expect(page.get_by_text("--host 0.0.0.0")).to_be_visible()
    page.get_by_text("own libraries").click()
    expect(page.get_by_role("button", name="Make the project")).to_be_visible()
    assert_usable(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Measure this browser").click()
    device = opened.value
    expect(device.get_by_role("button", name="Start measuring")).to_be_visible()
    assert serious_violations(device) == []

    page.get_by_text("1 working link").click()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("button", name="Make a new link")).to_be_visible()
    device.reload()
    expect(device.get_by_text("This device link no longer works")).to_be_visible()


def test_a_new_link_is_listed_though_an_older_list_is_still_on_its_way(page, web_stack):
    held = []

    def hold_the_first_list(route):
        if route.request.method == "GET" and not held:
            held.append(route)
        else:
            route.continue_()

    open_run(page, run_to_end(web_stack.client))
    page.route("**/device-links", hold_the_first_list)
    page.get_by_role("button", name="Run on a device").click()
    expect(page.get_by_text("1 working link")).to_be_visible()
    assert held


def test_a_device_is_renamed_and_removed(page, web_stack):
    run = run_to_end(web_stack.client)
    result = {"format": "json", "codec": "app/json", "metric": "decode_read", "unit": "ns"}
    push_figures(web_stack.client, run, "Test phone", [result | {"samples": [100]}])
    open_run(page, run)
    page.get_by_role("button", name="Actions for Test phone").click()
    # By key, since sections that arrive late can push an open menu out of the window.
    page.get_by_role("menuitem", name="Rename").press("Enter")
    page.get_by_label("Name", exact=True).fill("Renamed phone")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("button", name="Actions for Renamed phone").click()
    page.get_by_role("menuitem", name="Remove").press("Enter")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Self-reported")).to_have_count(0)
