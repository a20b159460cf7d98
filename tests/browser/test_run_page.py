"""Reading a run: verdict, filters, what stands behind a figure, and downloads."""

import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.api import get, run_to_end
from tests.support.pages import bars, chart, downloaded, open_run, push_figures, quantity


def verdict(page):
    return page.get_by_role("region", name="Verdict").get_by_role("heading")


def headline(client, run, **question):
    return get(client, f"/runs/{run['id']}/analysis", **question)["verdict"]["headline"]


def test_the_verdict_is_the_apis_and_follows_the_question(page, client, measured_run):
    open_run(page, measured_run)
    expect(verdict(page)).to_have_text(headline(client, measured_run))

    page.get_by_role("radio", name="Time", exact=True).click()
    expect(verdict(page)).to_have_text(headline(client, measured_run, priority="time"))
    page.get_by_label("In use now").select_option("protobuf")
    asked = headline(client, measured_run, priority="time", baseline="protobuf")
    expect(verdict(page)).to_have_text(asked)
    assert bars(chart(page, "Size"))["Protobuf"].endswith("baseline")


def test_filters_change_the_charts_and_survive_a_reload(page, measured_run):
    open_run(page, measured_run)
    page.get_by_label("Compression", exact=True).select_option("zstd")
    page.get_by_label("Time", exact=True).last.select_option("build_encode")
    page.get_by_role("radio", name="Relative").click()
    page.get_by_role("button", name="Formats").click()
    page.get_by_role("menuitemcheckbox", name="MessagePack").click()
    expect(page).to_have_url(re.compile("formats="))
    page.reload()

    zstd = {size["format"]: size["compressed"]["zstd"] for size in measured_run["sizes"]}
    sizes = bars(chart(page, "Size with zstd"))
    assert "MessagePack" not in sizes
    ratio = float(sizes["Protobuf"].partition("×")[0])
    assert ratio == pytest.approx(zstd["protobuf"] / zstd["json"], abs=0.006)
    assert set(bars(chart(page, "Build and encode"))) == {"python/json", "python/protobuf"}


@pytest.mark.slow
def test_a_figure_shows_what_was_timed(page, client, measured_run):
    open_run(page, measured_run)
    timings = chart(page, "Decode and read")
    expect(timings.locator("[data-interval]").first).to_be_attached()
    timings.get_by_role("button", name="python/protobuf").press("Enter")

    timed = get(client, f"/runs/{measured_run['id']}/timed", codec="python/protobuf")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(timed["environments"][0]["libraries"]["python/protobuf"])
    expect(dialog.get_by_role("textbox")).to_contain_text(
        next(iter(timed["code"].values())).splitlines()[0]
    )
    shown = dialog.locator("dt:text('Raw samples') + dd").inner_text().split(", ")
    [samples] = [m["samples"] for m in timed["measurements"] if m["metric"] == "decode_read"]
    assert [quantity(text) for text in shown] == pytest.approx(samples, rel=0.005)


@pytest.mark.slow
def test_end_to_end_follows_a_custom_network(page, client, measured_run):
    open_run(page, measured_run)
    page.get_by_label("Mbit/s").fill("0.1")
    page.get_by_label("Round trip, ms").fill("0")
    steps = chart(page, "Time to usable data")
    expect(steps).to_contain_text("0.1 Mbit/s, with a 0 ms round trip")

    path = f"/runs/{measured_run['id']}/analysis"
    analysis = get(client, path, bandwidth_mbps=0.1, round_trip_ms=0)
    quickest = analysis["end_to_end"]["deliveries"][0]
    label, text = next(iter(bars(steps).items()))
    assert label.startswith(quickest["codec"])
    assert quantity(text) == pytest.approx(quickest["total_ns"], rel=0.005)
    ringed = chart(page, "Size against time").locator("[data-best]")
    expect(ringed).to_have_count(sum(point["best"] for point in analysis["trade_offs"]))


@pytest.mark.slow
def test_each_breakdown_adds_up_to_its_size(page, measured_run):
    open_run(page, measured_run)
    sizes = {size["format"]: size["bytes"] for size in measured_run["sizes"]}
    for format_id, label in (
        ("json", "JSON"),
        ("protobuf", "Protobuf"),
        ("msgpack", "MessagePack"),
    ):
        paths = bars(chart(page, f"{label} by field"))
        assert "orders[].customer" in paths
        assert sum(map(quantity, paths.values())) == pytest.approx(sizes[format_id], rel=0.005)


@pytest.mark.slow
def test_a_sweep_marks_its_synthetic_points(page, swept_run):
    open_run(page, swept_run, "?formats=json,protobuf")
    lines = chart(page, "Size by items")
    expect(lines.locator("circle")).to_have_count(8)
    expect(lines.locator("circle[data-hollow]")).to_have_count(2)

    page.get_by_label("Items", exact=True).select_option("1")
    [one] = [s for s in swept_run["sizes"] if s["items"] == 1 and s["format"] == "json"]
    expect(chart(page, "Size").get_by_label(f"JSON: {one['bytes']} B")).to_be_visible()
    page.get_by_role("radio", name="Linear").click()
    expect(lines.get_by_text("0 B", exact=True)).to_be_visible()


@pytest.mark.slow
def test_several_payloads_compare_like_a_sweep(page, client, orders):
    run = run_to_end(client, {"few.json": orders(2), "many.json": orders(50)})
    open_run(page, run, "?formats=json")
    lines = chart(page, "Size by payload")
    expect(lines).to_contain_text("many.json")
    expect(lines.locator("circle")).to_have_count(2)


@pytest.mark.slow
def test_a_device_joins_live_in_its_own_panel(page, client, orders):
    run = run_to_end(client, {"orders.json": orders()})
    open_run(page, run)

    def result(codec, metric, unit, value):
        figure = {"codec": codec, "metric": metric, "unit": unit, "samples": [value] * 3}
        return {"payload": "orders.json", "format": "json", **figure}

    times = {"app/a": 100, "app/b": 200, "app/c": 300, "app/slow": 90_000}
    results = [result(codec, "decode_read", "ns", value) for codec, value in times.items()]
    push_figures(
        client, run, "Test phone", [*results, result("app/a", "memory_allocated", "bytes", 5)]
    )

    timings = chart(page, "Decode and read")
    expect(timings).to_contain_text("Test phone")
    expect(timings).to_contain_text("Self-reported")
    expect(timings.locator("[data-bar^='app/slow'] [data-break]")).to_be_attached()
    expect(timings.locator("[data-break]")).to_have_count(1)
    assert bars(chart(page, "Memory allocated"))["app/b"] == "not available"


@pytest.mark.slow
def test_a_lossy_format_is_marked_and_its_paths_are_listed(page, client):
    schema = 'syntax = "proto3"; message Reading { repeated float values = 1; }'
    payload = json.dumps({"values": [0.1234567890123 + n for n in range(30)]})
    open_run(page, run_to_end(client, {"reading.json": payload}, {"reading.proto": schema}))

    assert bars(chart(page, "Size"))["Protobuf"].endswith("lossy")
    rows = page.get_by_role("table", name="What changed in Protobuf", exact=True).locator(
        "tbody tr"
    )
    expect(rows).to_have_text([re.compile(r"^values\[\]rounded30")])


@pytest.mark.slow
def test_a_schema_is_edited_and_run_again_from_the_page(page, client):
    run = run_to_end(client, {"order.json": '{"id": 7}'})
    [text] = get(client, f"/runs/{run['id']}/schemas/protobuf")["files"].values()
    open_run(page, run)
    schemas = page.get_by_role("region", name="Schemas")
    assert downloaded(page, schemas.get_by_role("link", name="Download schema"))[1] == text.encode()
    assert downloaded(page, page.get_by_label("Download as Protobuf"))[1] == b"\x08\x07"

    editor = schemas.get_by_role("textbox", name="Contents of")
    editor.fill(text.replace("int32", "int33"))
    schemas.get_by_role("button", name="Run with these changes").click()
    expect(editor.locator(".cm-lintRange-error")).to_contain_text("int33")
    editor.fill(text.replace("int32", "fixed32"))
    schemas.get_by_role("button", name="Run with these changes").click()
    expect(page).to_have_url(re.compile(rf"/compare\?run={run['id']}&"))
    expect(page.get_by_role("region", name="Schema changes")).to_contain_text("fixed32")


@pytest.mark.slow
def test_results_and_charts_can_be_saved(page, measured_run):
    open_run(page, measured_run)

    def save(menu, item):
        page.get_by_role("button", name=menu, exact=True).click()
        return downloaded(page, page.get_by_role("menuitem", name=item))

    for item in ("HTML report", "CSV", "JSON", "Markdown"):
        assert b"python/protobuf" in save("Export", item)[1]
    name, svg = save("Save chart: Size", "SVG")
    assert name == "size.svg"
    assert {"Measured orders", "FlatBuffers"} <= set(ElementTree.fromstring(svg).itertext())
    assert b"var(" not in svg
    assert b"light-dark(" not in svg
    assert save("Save chart: Size", "PNG")[1].startswith(b"\x89PNG")
