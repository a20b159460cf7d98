"""A phone that scans the code, on a server that it reaches over plain HTTP."""

import gzip
import json
import re
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from payloadbench import locations
from payloadbench.devices.results_pb2 import Push
from tests.support import chromium
from tests.support.api import API, get, join, post, run_to_end
from tests.support.measuring import people
from tests.support.pages import serious_violations

pytestmark = pytest.mark.slow

# Chromium trusts only localhost without TLS, so this name makes an origin like a LAN's.
HOST = "bench.test"
ORIGIN = f"http://{HOST}"
FINISHED = "The results are on the run\u2019s page"
MEASURING_MS = 600_000

READ_QR_CODE = """async (svg) => {
  const image = new Image();
  const source = new XMLSerializer().serializeToString(svg);
  image.src = "data:image/svg+xml," + encodeURIComponent(source);
  await image.decode();
  const context = new OffscreenCanvas(400, 400).getContext("2d");
  context.drawImage(image, 0, 0, 400, 400);
  return jsQR(context.getImageData(0, 0, 400, 400).data, 400, 400).data;
}"""
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def site(light_stack, js_runner, playwright):
    env = {"PAYLOADBENCH_PUBLIC_URL": ORIGIN}
    with light_stack(web=True, env=env, runtimes=("python", "node")) as stack:
        address = stack.url.removeprefix("http://")
        flags = [f"--host-resolver-rules=MAP {HOST} {address}", "--no-proxy-server"]
        with chromium.launch(playwright, *flags) as browser:
            yield SimpleNamespace(
                address=address,
                owner=join(stack, stack.setup_url, "owner@example.com"),
                browser=browser,
                phone=playwright.devices["Pixel 5"] | {"viewport": {"width": 375, "height": 720}},
            )


@pytest.fixture
def desktop(site):
    with site.browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        cookies = site.owner.cookies.items()
        context.add_cookies([{"name": k, "value": v, "url": ORIGIN} for k, v in cookies])
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def phone(site):
    with site.browser.new_context(**site.phone) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def start_measuring(phone, url, requests):
    phone.goto(url)
    phone.get_by_label("Device name").fill("Test phone")
    phone.get_by_label("Quick").check()
    phone.get_by_label("Also time real requests").set_checked(requests)
    phone.get_by_role("button", name="Start measuring").click()


def test_a_phone_scans_the_code_and_joins_the_charts(site, desktop, phone):
    document = json.loads(people(3)) | {"serial": 2**63 - 1, "wave": [n / 8 for n in range(1100)]}
    run = run_to_end(site.owner, {"people.json": json.dumps(document)})
    errors = []
    phone.on("pageerror", lambda error: errors.append(error))
    desktop.goto(run["url"])
    desktop.evaluate("window.neverReloaded = true")
    desktop.get_by_role("button", name="Run on a device").click()
    desktop.add_script_tag(path=locations.cache() / "workspace/node_modules/jsqr/dist/jsQR.js")
    url = desktop.get_by_role("img", name="QR code").evaluate(READ_QR_CODE)
    assert serious_violations(desktop) == []
    desktop.get_by_role("button", name="Close").click()

    throttle = phone.context.new_cdp_session(phone)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    start_measuring(phone, url, requests=True)
    assert phone.evaluate("[location.origin, isSecureContext]") == [ORIGIN, False]
    expect(phone.get_by_text(FINISHED)).to_be_visible(timeout=MEASURING_MS)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert serious_violations(phone) == []
    assert (errors, phone.context.cookies()) == ([], [])

    after = get(site.owner, f"/runs/{run['id']}")
    kit = get(site.owner, f"/runs/{run['id']}/browser-kit")["kit"]
    assert after["skipped"] == run["skipped"]
    assert len(kit["codecs"]) == 10
    for codec in kit["codecs"]:
        found = {m["metric"]: m for m in after["measurements"] if m["codec"] == codec["id"]}
        assert found.keys() == {
            *("decode_read", "build_encode", "request_to_model", "request_to_model_gzip")
        }
        assert {each["n"] for each in found.values()} == {3}
        lossy = codec["format"].startswith("json")
        assert found["decode_read"]["fidelity"] == ("lossy" if lossy else "exact"), codec["id"]
    assert any(each["metric"] == "decompress_gzip" for each in after["measurements"])
    [device] = after["environments"]
    assert device["details"]["HTTP version"] == "http/1.1"

    charts = desktop.locator("#charts")
    expect(charts.get_by_role("img", name="browser/protobufjs: ")).to_be_visible()
    expect(charts.get_by_text("Self-reported").first).to_be_visible()
    expect(charts.get_by_text("Not available", exact=True).first).to_be_visible()
    expect(desktop.get_by_role("img", name=re.compile(r"s measured\)")).first).to_be_visible()
    assert desktop.evaluate("window.neverReloaded")


def test_a_hidden_page_and_a_dropping_network_lose_nothing(site, phone):
    run = run_to_end(site.owner, {"people.json": people(1)})
    link = post(site.owner, f"/runs/{run['id']}/device-links")
    path, last_pushes = f"/runs/{run['id']}", []

    def unreliable(route):
        """Earlier pushes never arrive. The last fails, then loses its answer, then gets through."""
        body = route.request.post_data_buffer
        push = Push.FromString(body)
        if len(push.results[0].samples) == 3:
            last_pushes.append(push.push_id)
        if len(last_pushes) == 2:
            headers = {"Authorization": f"Bearer {link['token']}"}
            site.owner.post(f"{API}{path}/device-results", content=body, headers=headers)
        route.continue_() if len(last_pushes) == 3 else route.abort("internetdisconnected")

    phone.route("**/device-results", unreliable)
    start_measuring(phone, link["url"], requests=False)
    # A headless browser never hides a page, so the page is told that it has been.
    phone.wait_for_function(
        f"() => /Round 1 of 3/.test(document.body.innerText) && !({SET_HIDDEN})(true)"
    )
    expect(phone.get_by_text("Paused until this page is visible")).to_be_visible()
    phone.evaluate(SET_HIDDEN, False)
    expect(phone.get_by_text(FINISHED)).to_be_visible(timeout=MEASURING_MS)
    expect(phone.get_by_text("Discarded 1 round during")).to_be_visible()

    assert last_pushes == last_pushes[:1] * 3
    after = get(site.owner, path)
    assert after["skipped"] == run["skipped"]
    assert {each["n"] for each in after["measurements"]} == {3}
    [left] = get(site.owner, f"{path}/device-links")["items"]
    assert left["pushes_left"] == link["pushes_left"] - 1

    # With another name, it would join the charts as a second device.
    phone.get_by_role("button", name="Measure again").click()
    expect(phone.get_by_label("Device name")).to_have_value("Test phone")
    expect(phone.get_by_label("Quick")).to_be_checked()
    phone.reload()
    expect(phone.get_by_label("Device name")).to_have_value("Test phone")


def test_timed_replies_cross_the_web_server_byte_for_byte(site):
    run = run_to_end(site.owner, {"people.json": people(50)})
    token = post(site.owner, f"/runs/{run['id']}/device-links")["token"]
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip, br, zstd"}
    for size in run["sizes"]:
        measured = site.owner.get(f"{API}/runs/{run['id']}/encoded/{size['format']}").content
        for zipped in (False, True):
            connection = HTTPConnection(site.address, timeout=120)
            route = f"{API}/runs/{run['id']}/test-data/{size['format']}/message?gzip={zipped}"
            connection.request("GET", route, headers=headers)
            reply = connection.getresponse()
            wire = reply.read()
            connection.close()
            assert reply.headers["Cache-Control"] == "no-store, no-transform"
            assert reply.headers["Content-Encoding"] == ("gzip" if zipped else None)
            assert int(reply.headers["Content-Length"]) == len(wire)
            assert len(wire) == (size["compressed"]["gzip"] if zipped else size["bytes"])
            assert (gzip.decompress(wire) if zipped else wire) == measured
