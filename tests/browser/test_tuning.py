"""Taking advice on types, and editing schemas by hand."""

import re

import pytest
from playwright.sync_api import expect

from payloadbench.examples.parcels import scans
from tests.support.api import get, post, run_to_end
from tests.support.pages import assert_usable, downloaded, open_run
from tests.support.stack import finished_run
from tests.support.tuning import lines

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(client):
    documents = [scan | {"batch": f"{n or '007'}"} for n, scan in enumerate(scans(120))]
    return run_to_end(client, {"scans.jsonl": lines(documents)})


def growth(page, client, run):
    """By format, of the run that has opened compared with this one."""
    expect(page).to_have_url(re.compile(rf"/compare\?run={run['id']}&run=\w+$"))
    new = finished_run(client, page.url.rpartition("=")[2])
    sizes = get(client, "/compare", base=run["id"], head=new["id"])["sizes"]
    return {s["format"]: s["head"] - s["base"] for s in sizes if s["head"] != s["base"]}


def test_ticked_advice_shows_as_a_diff_and_starts_a_tuned_run(page, client, run):
    open_run(page, run, "?types=protobuf")
    types = page.get_by_role("region", name="Types that fit the data")
    types.get_by_label("All advice").uncheck()
    expect(types.get_by_role("button", name="Start the tuned run")).to_be_disabled()
    types.get_by_label("scanId").check()
    expect(types.get_by_role("row", name="scanId")).to_contain_text("20 B")
    types.get_by_text("Schema diff").click()
    expect(types.locator("pre .text-good")).to_have_text([re.compile("bytes scan_id")])
    assert b"bytes scan_id" in downloaded(page, types.get_by_role("button", name="Tuned schema"))[1]
    types.get_by_role("button", name="Start the tuned run").click()
    assert growth(page, client, run)["protobuf"] == -20 * 120


def test_the_advice_follows_the_delivery_and_a_plain_link_has_no_paths(page, client, run):
    open_run(page, run, "?travel=kafka&baseline=protobuf")
    page.get_by_role("link", name="See the types").first.click()
    types = page.get_by_role("region", name="Types that fit the data")
    expect(types).to_contain_text("Saves in Kafka batches of 100, with zstd")
    expect(types).not_to_contain_text("Measuring")
    types.get_by_text("Near misses").click()
    expect(types.get_by_role("list", name="Near misses")).to_contain_text("a leading zero")
    assert_usable(page)

    page.goto("/shared/" + post(client, f"/runs/{run['id']}/shares", {})["token"])
    expect(types).to_contain_text("Field 1")
    expect(types.get_by_role("checkbox")).to_have_count(0)
    assert "scanId" not in page.content()


def test_edits_in_two_tabs_both_count_and_others_follow_only_if_asked(page, client):
    run = run_to_end(client, {"order.json": '{"id": 7}'})
    schemas = page.get_by_role("region", name="Schemas")

    def edit(label, format_, old, new):
        [text] = get(client, f"/runs/{run['id']}/schemas/{format_}")["files"].values()
        schemas.get_by_role("radio", name=label, exact=True).click()
        editor = schemas.get_by_role("textbox", name="Contents of")
        expect(editor).to_contain_text(old)
        editor.fill(text.replace(old, new))

    open_run(page, run)
    edit("Thrift binary", "thrift-binary", "i32", "i16")
    edit("Protobuf", "protobuf", "int32", "fixed64")
    schemas.get_by_role("button", name="Run with these changes").click()
    assert growth(page, client, run) == {"protobuf": 7, "thrift-binary": -2}

    open_run(page, run)
    edit("Protobuf", "protobuf", "int32", "fixed64")
    schemas.get_by_label("Also derive").check()
    schemas.get_by_role("button", name="Run with these changes").click()
    assert growth(page, client, run)["thrift-binary"] == 4

    # The list has the newer run first.
    new = page.url.rpartition("=")[2]
    address = page.url
    page.goto(f"/runs/{new}")
    page.get_by_role("link", name="Compare with the original").click()
    expect(page).to_have_url(address)
    page.goto(f"/runs?selected={new}&q=order.json")
    page.get_by_role("row").filter(has=page.locator(f"[href$='{run['id']}']")).get_by_role(
        "checkbox"
    ).check()
    page.get_by_role("button", name="Compare 2 runs").click()
    expect(page).to_have_url(address)
