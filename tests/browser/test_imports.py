import uuid

import pytest
from playwright.sync_api import expect

from tests.support.api import get, run_to_end
from tests.support.pages import assert_usable, chart, push_figures

pytestmark = pytest.mark.slow

RESULTS = """goos: linux
cpu: Test processor
BenchmarkUnmarshalJSON-8   1000   2000 ns/op   96 B/op
BenchmarkSomethingElse-8   1000   9000 ns/op
BenchmarkOptimisedAway-8   1000      0 ns/op
"""


def choose(dialog, text):
    file = {"name": "bench.txt", "mimeType": "text/plain", "buffer": text.encode()}
    dialog.locator("input[type=file]").set_input_files(file)


def test_a_second_file_asks_before_it_replaces_and_encode_times_are_shown(stranger, client):
    page, run = stranger, run_to_end(client, project=uuid.uuid4().hex)
    figure = {"format": "json", "codec": "app/json", "metric": "decode_read", "unit": "ns"}
    push_figures(client, run, "Phone", [figure | {"samples": [9]}])
    page.goto(run["url"])
    for time in (500, 700):
        page.get_by_role("button", name="Import", exact=True).click()
        choose(page.get_by_role("dialog"), f"goos: linux\nBenchmarkMarshalJSON-8 10 {time} ns/op\n")
        page.get_by_role("button", name="Import 1 benchmark").click()
        if time == 700:
            expect(page.get_by_text("already has build_encode of go/json")).to_be_visible()
            page.get_by_role("button", name="Replace them").click()
        expect(chart(page, "Build and encode").get_by_label(f"go/json: {time} ns")).to_be_visible()


def test_a_result_file_is_mapped_imported_and_remembered(page, client, orders):
    run = run_to_end(client, {"orders.json": orders()}, project="imports")
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("button", name="Import", exact=True).click()
    dialog = page.get_by_role("dialog")
    choose(dialog, RESULTS)

    guessed, unknown, unusable = (dialog.get_by_role("listitem").nth(index) for index in range(3))
    expect(guessed.get_by_label("Codec")).to_have_value("go/json")
    expect(unusable.get_by_role("checkbox")).to_be_disabled()
    expect(unusable).to_contain_text("missing, zero or not a number")
    unknown.get_by_role("checkbox").check()
    unknown.get_by_label("Format").select_option("protobuf")
    unknown.get_by_label("Codec").fill("go/vtprotobuf")
    unknown.get_by_label("Metric").select_option("decode_read")
    unknown.get_by_label("Messages a call").fill("10")
    assert_usable(page)
    dialog.get_by_role("button", name="Import 2 benchmarks").click()

    expect(dialog).to_be_hidden()
    expect(page.get_by_role("main")).to_contain_text("Test processor")
    stored = get(client, f"/runs/{run['id']}")["measurements"]
    assert {(m["codec"], m["metric"]): m["value"] for m in stored} == {
        ("go/json", "decode_read"): 2000,
        ("go/json", "memory_allocated"): 96,
        ("go/vtprotobuf", "decode_read"): 900,
    }

    page.get_by_role("button", name="Import", exact=True).click()
    choose(dialog, RESULTS)
    expect(unknown).to_contain_text("Remembered")
    expect(unknown.get_by_label("Messages a call")).to_have_value("10")
