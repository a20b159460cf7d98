"""Ticking the fields that are read, and what the run then says."""

import json

import pytest
from playwright.sync_api import expect

from payloadbench.examples.world import state
from tests.support.api import API, finished_run, get, post, run_to_end
from tests.support.pages import chart, open_run

CODECS = "python/json,python/protobuf,python/flatbuffers"


@pytest.mark.slow
def test_ticked_fields_are_timed_charted_exported_and_shared(page, client):
    first = run_to_end(client, {"world.json": json.dumps(state(5))}, profile="quick", codecs=CODECS)
    open_run(page, first)
    fields = page.get_by_role("group", name="Fields to read")
    for path in ("tick", "weather.rain", "weather"):
        fields.get_by_role("checkbox", name=path, exact=True).check()
    expect(fields.get_by_role("checkbox", name="weather.hour")).to_be_checked()
    page.get_by_role("button", name="Time reading 2 fields").click()
    page.wait_for_url(lambda url: first["id"] not in url)

    run = finished_run(client, page.url.rpartition("/")[2].removesuffix("?priority=time"))
    expect(page.get_by_role("radio", name="Time", exact=True)).to_be_checked()
    assert run["options"]["read_paths"] == ["tick", "weather"]
    reads = get(client, f"/runs/{run['id']}/analysis")["partial_reads"]
    assert {cost["codec"] for cost in reads["costs"]} == set(CODECS.split(","))
    expect(page.get_by_text(reads["summary"])).to_be_visible()
    expect(chart(page, "Time by the share of values read")).to_contain_text("tick, weather")
    expect(chart(page, "Time to usable data")).to_contain_text("Read chosen fields")

    chart(page, "Read chosen fields").get_by_label("What was timed: python/json").click()
    code = page.get_by_label("Contents of partial.py")
    expect(code).to_contain_text("windSpeed")
    expect(code).not_to_contain_text("entities")

    assert "Chosen fields: tick" in client.get(f"{API}/runs/{run['id']}/exports/md").text
    shared = f"{API}/shared/{post(client, f'''/runs/{run['id']}/shares''')['token']}"
    assert client.get(f"{shared}/analysis").json()["partial_reads"] == reads
    report = client.get(f"{shared}/exports/html").text
    assert "Time by the share of values read" in report
    assert "Reading the chosen fields" in report.partition("Time to usable data")[2]
    assert "weather" not in report + client.get(shared).text
