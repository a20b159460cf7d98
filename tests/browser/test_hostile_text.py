"""Text from uploads stays text."""

import json
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.support.api import post, run_to_end
from tests.support.pages import bars, chart, downloaded, open_run, push_figures

MARKUP = "</script><img src=x onerror=window.injected=1>"


def test_markup_in_names_and_keys_is_shown_and_never_run(page, client):
    payload = json.dumps({MARKUP: "x" * 50, "bell\u0007": 1})
    run = run_to_end(client, {"order.json": payload}, name=MARKUP)
    figure = {"format": "json", "codec": "app/json", "metric": "decode_read", "unit": "ns"}
    push_figures(client, run, f"../{MARKUP}", [{"payload": "order.json", "samples": [9], **figure}])
    share = post(client, f"/runs/{run['id']}/shares", {"include": "data"})

    def unharmed():
        return page.evaluate("!window.injected && !document.querySelector('img')")

    page.goto("/runs")
    expect(page.get_by_role("link", name=MARKUP).first).to_be_visible()
    assert unharmed()
    page.goto(share["url"])
    assert any("<img src=x" in path for path in bars(chart(page, "JSON by field")))
    assert unharmed()
    open_run(page, run)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert unharmed()

    for title in ("JSON by field", "Decode and read"):
        chart(page, title).get_by_role("button", name="Save chart").click()
        name, svg = downloaded(page, page.get_by_role("menuitem", name="SVG"))
        root = ElementTree.fromstring(svg)
        assert "<img src=x" in "".join(root.itertext())
        assert not [node for node in root.iter() if node.tag.endswith(("img", "script"))]
        assert not set(name) & set("/<> ")
