"""Share links, as their holders see them."""

import json
import re
import struct
from html import escape

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.api import get, post, run_to_end
from tests.support.pages import bars, chart, downloaded, open_run

MARKER = "zqmarkerqz"


def marked_run(client, marker, **fields):
    payload = json.dumps({"id": 7, f"key_{marker}": f"value {marker}"})
    schema = f'syntax = "proto3";\n// {marker}\nmessage Order {{ int32 id = 1; }}'
    return run_to_end(client, {f"{marker}.json": payload}, {"order.proto": schema}, **fields)


def preview_of(url):
    """As a chat program finds it: in the HTML, without running scripts."""
    html = httpx.get(url, trust_env=False, timeout=120).text
    address = re.search(r'property="og:image" content="([^"]+)"', html).group(1)
    return httpx.get(address, trust_env=False, timeout=120).raise_for_status().content


def test_a_link_opens_without_cookies_until_it_is_revoked(page, stranger, client, measured_run):
    open_run(page, measured_run)
    page.get_by_role("button", name="Share", exact=True).click()
    with page.expect_response(lambda reply: reply.request.method == "POST") as created:
        page.get_by_role("button", name="Create link").click()
    url = created.value.json()["url"]
    link = page.get_by_role("dialog").locator(f"div.border-t:has(input[value='{url}'])")
    expect(link).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("only on this computer")

    html = stranger.goto(url).text()
    headline = get(client, f"/runs/{measured_run['id']}/analysis")["verdict"]["headline"]
    assert re.search(f"<h2[^>]*>{re.escape(escape(headline))}</h2>", html)
    assert "python/protobuf" in bars(chart(stranger, "Decode and read"))
    expect(stranger.get_by_role("button", name="Share", exact=True)).to_have_count(0)
    assert struct.unpack(">II", preview_of(url)[16:24]) == (1200, 630)

    link.get_by_role("button", name="Revoke").click()
    expect(link).to_have_count(0)
    assert stranger.goto(url).status == 404
    assert stranger.request.get(f"{url}/preview.png").status == 404


@pytest.mark.slow
@pytest.mark.parametrize(("include", "visible"), [(None, False), ("structure", True)])
def test_a_default_share_holds_nothing_from_the_files(stranger, client, include, visible):
    run = marked_run(client, MARKER, profile="quick", codecs="python/json,python/protobuf")
    url = post(client, f"/runs/{run['id']}/shares", {"include": include})["url"]
    requests = []
    stranger.on("requestfinished", lambda request: requests.append(request))

    stranger.goto(url)
    expect(stranger.get_by_role("heading", name="Method")).to_be_visible()
    chart(stranger, "Decode and read").get_by_role("button", name="python/protobuf").click()
    expect(stranger.get_by_role("dialog")).to_contain_text("Raw samples")
    stranger.keyboard.press("Escape")
    stranger.get_by_role("button", name="Export").click()
    exports = stranger.get_by_role("menuitem").evaluate_all("links => links.map(a => a.href)")

    seen = [stranger.content(), *(stranger.request.get(href).text() for href in exports)]
    seen += [each.response().text() for each in requests if "/_next/" not in each.url]
    assert len(exports) == 4
    assert any(MARKER in text.lower() for text in seen) == visible
    assert not any(f"value {MARKER}" in text for text in seen)


@pytest.mark.slow
def test_a_default_preview_does_not_depend_on_what_the_files_say(client):
    """Runs that differ only in a marker of equal length must give the very same picture."""
    runs = [marked_run(client, marker) for marker in (MARKER, MARKER[::-1])]

    def previews(include):
        links = [post(client, f"/runs/{run['id']}/shares", {"include": include}) for run in runs]
        # Compressed sizes do depend on the letters.
        return {preview_of(link["url"] + "?compression=none") for link in links}

    assert len(previews(None)) == 1
    assert len(previews("structure")) == 2


@pytest.mark.slow
def test_a_comparison_is_shared_too(page, stranger, client):
    runs = [marked_run(client, marker) for marker in (MARKER, MARKER * 3)]
    page.goto(f"/compare?run={runs[0]['id']}&run={runs[1]['id']}")
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("button", name="Create link").click()
    url = page.get_by_label("Share link").input_value()

    assert "Size in B" in stranger.goto(url).text()
    assert bars(chart(stranger, "Size in B")) == bars(page.locator("figure").nth(1))
    assert MARKER not in stranger.content().lower()
    expect(stranger.get_by_role("button", name="Measure together")).to_have_count(0)
    assert preview_of(url).startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_link_shows_these_runs_only_and_what_its_sender_chose(page, stranger, client):
    def submit(note):
        files = {f"{MARKER}{n}.json": json.dumps({"list": [note * n] * 3}) for n in (1, 2)}
        return run_to_end(client, files, sweep="1,2")["id"]

    runs = [submit(note) for note in ("a", "bb", "ccc")]
    wider = post(client, "/comparisons/shares", {"include": "data"}, run=runs)["url"]
    page.goto(f"/compare?run={runs[0]}&run={runs[1]}&point={MARKER}2.json, 1 item&fields=avro")
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("another comparison, of 3 runs")
    expect(page.get_by_role("dialog")).to_contain_text("it holds file names")
    expect(page.get_by_label("Share link")).to_have_count(0)
    page.get_by_role("button", name="Create link").dblclick()
    stranger.goto(page.get_by_label("Share link").input_value())
    expect(stranger.get_by_label("Payload", exact=True)).to_have_value("Payload 2, 1 item")
    assert "fields=avro" in stranger.url
    assert len(get(client, "/comparisons/shares", run=runs[:2])["items"]) == 2

    stranger.goto(wider)
    third = stranger.get_by_role("list", name="Runs compared").get_by_role("listitem").last
    _, content = downloaded(stranger, third.get_by_role("link", name=f"{MARKER}2.json", exact=True))
    assert json.loads(content) == {"list": ["cccccc"] * 3}
    third.get_by_role("link").first.click()
    expect(stranger.get_by_role("link", name="Download as Protobuf")).to_be_visible()
    assert stranger.request.get(f"{wider}~4").status == 404

    page.goto(f"/runs/{runs[2]}?payload={MARKER}2.json&items=1")
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("button", name="Create link").click()
    assert page.get_by_label("Share link").input_value().endswith("?items=1&payload=Payload+2")
