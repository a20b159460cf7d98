"""The two pages that reach people who did not choose their browser for Payloadbench."""

import pytest

from tests.support.api import get, post, run_to_end
from tests.support.stack import eventually
from tests.support.webdriver import open_tab

pytestmark = pytest.mark.slow

BARS = "return [...document.querySelectorAll('[data-bar]')].map(bar => bar.ariaLabel)"


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def tab(request):
    with open_tab(request.param) as opened:
        yield opened


def test_a_shared_run_is_drawn_and_answers_clicks(tab, client, measured_run):
    tab.goto(post(client, f"/runs/{measured_run['id']}/shares")["url"])
    # The last section appears only once the page's scripts have taken over.
    tab.click("//h2[.='Method']")
    assert get(client, f"/runs/{measured_run['id']}/analysis")["verdict"]["headline"] in tab.text()
    # A chart is drawn once it has been told its width.
    eventually(lambda: any(bar.startswith("Protobuf: ") for bar in tab.run(BARS)), "the bars")

    tab.click("//label[.='Relative']")
    eventually(lambda: any("×" in bar for bar in tab.run(BARS)), "relative figures")
    tab.click("//button[.='Export']")
    eventually(lambda: "HTML report" in tab.text(), "the menu")


def test_the_phone_page_measures_every_codec(tab, client):
    run = run_to_end(client)
    path = f"/runs/{run['id']}"
    tab.goto(post(client, f"{path}/device-links")["url"])
    tab.click("//label[contains(., 'Quick')]")
    tab.click("//button[.='Start measuring']")
    ended = "return document.querySelector('main [role=alert], main [role=status]')?.innerText"
    assert "The results are on" in eventually(lambda: tab.run(ended), "the measuring", 600)

    after, kit = get(client, path), get(client, f"{path}/browser-kit")["kit"]
    assert after["skipped"] == run["skipped"]
    found = {(each["codec"], each["metric"]) for each in after["measurements"]}
    metrics = ("decode_read", "build_encode", "request_to_model")
    assert {(codec["id"], metric) for codec in kit["codecs"] for metric in metrics} <= found
