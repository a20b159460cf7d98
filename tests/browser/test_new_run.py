"""From files in the form to figures on the charts."""

import re

import pytest
from playwright.sync_api import expect

from tests.prepare.test_xml import SHOP, TYPED
from tests.support.api import get
from tests.support.pages import bars, chart, choose_files, open_form, quantity
from tests.support.stack import finished_run

ORDER = '{"id": 7, "customer": "Ada"}'
PROTO = 'syntax = "proto3";\nmessage Order {\n  int32 id = 1;\n  string customer = 2;\n}\n'


def choose_profile(page, profile):
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("radio", name=profile).check()


def start(page):
    page.get_by_role("button", name="Run benchmark").click()


def opened_run(page, client):
    page.wait_for_url("**/runs/*")
    run = finished_run(client, page.url.rpartition("/")[2])
    # The page hears of the end later than we do.
    expect(page.locator("[data-status]")).to_have_text("Done")
    return run


def test_pasted_text_is_enough_and_a_run_can_be_cancelled(page):
    open_form(page)
    page.get_by_role("textbox", name="Pasted payload").fill(ORDER)
    choose_profile(page, "Thorough")
    start(page)

    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(chart(page, "Size").get_by_label("JSON: 25 B, baseline")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_broken_schema_is_shown_at_its_line_and_mended_in_the_form(page, client):
    open_form(page)
    choose_files(page, {"order.json": ORDER, "order.proto": PROTO.replace("string", "strng")})
    choose_profile(page, "Sizes only")
    start(page)

    expect(page.get_by_role("form").get_by_role("alert")).to_contain_text("order.proto, line 4")
    expect(page.locator(".cm-lintRange-error")).to_contain_text("strng")
    expect(page.get_by_label("Use order.json as")).to_have_value("payload")
    page.get_by_role("textbox", name="Contents of order.proto").fill(PROTO)
    start(page)

    run = opened_run(page, client)
    assert get(client, f"/runs/{run['id']}/schemas/protobuf")["files"] == {"order.proto": PROTO}
    assert quantity(bars(chart(page, "Size"))["Protobuf"]) == 7


@pytest.mark.slow
def test_a_pasted_capn_proto_schema_is_told_from_thrift(page, client):
    open_form(page)
    choose_files(page, {"order.json": ORDER})
    schema = "struct Order {\n  id @0 :UInt8;\n  customer @1 :Text;\n}"
    page.get_by_role("textbox", name="Pasted payload").fill(schema)
    choose_profile(page, "Sizes only")
    start(page)

    opened_run(page, client)
    expect(chart(page, "Size").get_by_label("Cap'n Proto: 40 B")).to_be_visible()
    expect(chart(page, "Size").get_by_label("Cap'n Proto packed: 14 B")).to_be_visible()


@pytest.mark.slow
def test_broken_pasted_json_stays_in_its_box(page):
    open_form(page)
    box = page.get_by_role("textbox", name="Pasted payload")
    box.fill('{\n"id": 7,\n"customer" "Ada"\n}')
    start(page)

    expect(page.get_by_role("form").get_by_role("alert")).to_contain_text("pasted.json, line 3")
    expect(box).to_contain_text('"customer" "Ada"')
    expect(box.locator(".cm-lintRange-error")).to_be_visible()


@pytest.mark.slow
def test_a_folder_is_sorted_and_an_unclear_root_is_offered(page, client, tmp_path):
    (tmp_path / "protos").mkdir()
    (tmp_path / "protos" / "order.proto").write_text(
        PROTO + "message Refund { int32 id = 1; string customer = 2; }"
    )
    (tmp_path / "order.json").write_text(ORDER)
    (tmp_path / "README.md").write_text("Not a payload")
    open_form(page)
    page.get_by_label("Folder", exact=True).set_input_files(tmp_path)

    for name, kind in (
        ("order.proto", "schema"),
        ("order.json", "payload"),
        ("README.md", "ignored"),
    ):
        expect(page.get_by_label(re.compile(f"^Use .*{name} as"))).to_have_value(kind)
    choose_profile(page, "Sizes only")
    start(page)
    page.get_by_role("button", name="Refund", exact=True).click()
    start(page)

    run = opened_run(page, client)
    assert get(client, f"/runs/{run['id']}/schemas/protobuf")["root"] == "Refund"


def test_a_dropped_file_is_taken(page):
    open_form(page)
    transfer = page.evaluate_handle(
        """() => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(["{}"], "dropped.json"));
          return transfer;
        }"""
    )
    page.get_by_text("Drop files or a folder").dispatch_event("drop", {"dataTransfer": transfer})
    expect(page.get_by_label("Use dropped.json as")).to_have_value("payload")


@pytest.mark.slow
def test_an_inferred_schema_can_be_edited_before_running(page, client):
    open_form(page)
    choose_files(page, {"order.json": ORDER})
    choose_profile(page, "Sizes only")
    page.get_by_role("button", name="See the schemas first").click()
    expect(page.get_by_role("dialog")).to_contain_text("string customer = 2;")
    page.get_by_role("button", name="Edit this schema").click()

    editor = page.get_by_role("form").get_by_role("textbox", name="Contents of")
    expect(editor).to_contain_text("int32 id")
    editor.fill(editor.inner_text().replace("int32 id", "fixed64 id"))
    start(page)

    opened_run(page, client)
    assert quantity(bars(chart(page, "Size"))["Protobuf"]) == 14


@pytest.mark.slow
def test_an_example_starts_with_one_click(page, client):
    example = get(client, "/examples")["items"][0]
    open_form(page)
    page.get_by_role("button", name=example["title"], exact=True).click()

    expect(page.get_by_text(example["look_at"])).to_be_visible()
    expect(chart(page, "Size").get_by_label(re.compile("^Protobuf: "))).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("[data-status]")).to_have_text("Cancelled")


@pytest.mark.slow
def test_the_pages_say_when_no_worker_is_running(browser, light_stack):
    with light_stack(runtimes=(), web=True) as alone, browser.new_page(base_url=alone.url) as page:
        open_form(page)
        choose_files(page, {"order.json": ORDER})
        page.get_by_role("button", name="See the schemas first").click()
        expect(page.get_by_role("form", name="New run")).to_contain_text("No worker is running")
        start(page)
        page.wait_for_url("**/runs/*")
        expect(page.get_by_role("main")).to_contain_text("No worker is running")


@pytest.mark.slow
def test_the_form_loses_nothing_and_hides_no_fault(page, client):
    open_form(page)
    page.get_by_role("textbox", name="Pasted payload").fill(ORDER)
    for text in ("[1]", "[1, 2]"):
        choose_files(page, {"order.v1.json": text})
        expect(page.get_by_label("Use order.v1.json as")).to_be_visible()
    expect(page.get_by_text("A second order.v1.json was added as order-2.v1.json")).to_be_visible()

    choose_profile(page, "Sizes only")
    page.get_by_label("gzip level").fill("12")
    page.get_by_text("Options", exact=True).click()
    start(page)
    expect(page.get_by_label("gzip level")).to_be_focused()
    page.get_by_label("gzip level").fill("9")
    start(page)
    assert [file["bytes"] for file in opened_run(page, client)["files"]] == [3, 6, len(ORDER)]

    page.go_back()
    expect(page.get_by_role("textbox", name="Pasted payload")).to_have_text(ORDER)
    expect(page.get_by_label("Use order-2.v1.json as")).to_be_visible()
    start(page)
    opened_run(page, client)
    page.get_by_role("link", name="New run").click()
    expect(page.get_by_role("textbox", name="Pasted payload")).not_to_contain_text("Ada")


@pytest.mark.slow
def test_xml_is_measured_at_its_path_with_the_types_of_its_xsd(page, web_stack):
    open_form(page)
    choose_files(page, {"reply.xml": f"<reply>\n  {TYPED}\n</reply>", **SHOP})
    choose_profile(page, "Sizes only")
    page.get_by_label("Path of the message").fill("reply.order")
    start(page)
    run = opened_run(page, web_stack.client)
    assert [size["bytes"] for size in run["sizes"] if size["format"] == "xml"] == [len(TYPED)]
    assert get(web_stack.client, f"/runs/{run['id']}/schemas/protobuf")["origin"] == "derived"
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("XML")
