"""Reading the pages as a user does, for browser tests and benchmarks."""

import re
import uuid
from functools import cache

from playwright.sync_api import expect

from payloadbench import locations
from tests.support.api import post

# Nothing is wider, but for tables that say so and keep each row's buttons in view.
FITS_A_PHONE = """() => document.documentElement.scrollWidth <= 375 &&
  [...document.querySelectorAll("section > table")].every((table) => {
    if (!table.checkVisibility()) return true;
    const frame = table.parentElement;
    const says = /Scroll sideways/.test(frame.previousElementSibling?.textContent);
    const buttons = table.querySelector("thead th:last-child > .sr-only")
      ? table.querySelectorAll("td:last-child > :is(button, a)") : [];
    return (says || table.offsetWidth <= frame.clientWidth + 1) &&
      [...buttons].every((button) => button.getBoundingClientRect().right <= 375);
  })"""


def chart(page, name):
    """A chart by its title. Those of an environment carry its label after a comma."""
    return page.get_by_role("figure", name=re.compile(f"^{re.escape(name)}(, |$)"))


def bars(figure):
    """What each bar says, by its label, from the top: {"Protobuf": "58 B, +71%"}."""
    rows = figure.locator("[data-bar]")
    expect(rows.first).to_be_visible()
    labels = rows.evaluate_all("rows => rows.map(row => row.getAttribute('aria-label'))")
    return dict(label.rsplit(": ", 1) for label in labels)


def quantity(text):
    """The number in "1.20 kB, +42%", in bytes or nanoseconds."""
    number, unit = re.match(r"([\d.,]+) (\w+)", text).groups()
    scale = {"B": 1, "kB": 1e3, "MB": 1e6, "ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[unit]
    return float(number.replace(",", "")) * scale


def open_run(page, run, query=""):
    """Returns once the page answers to clicks, which is when its last section has appeared."""
    page.goto(f"/runs/{run['id']}{query}")
    expect(page.get_by_role("heading", name="Method")).to_be_visible()


def open_form(page):
    page.goto("/")
    expect(page.get_by_role("textbox", name="Pasted payload")).to_be_visible()


def choose_files(page, files):
    parts = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}
        for name, text in files.items()
    ]
    page.get_by_label("Files", exact=True).set_input_files(parts)


def downloaded(page, control):
    """Activates the control, and returns the saved file's name and bytes."""
    with page.expect_download() as saved:
        # By key, since sections that arrive late can push an open menu out of the window.
        control.press("Enter")
    return saved.value.suggested_filename, saved.value.path().read_bytes()


def push_figures(client, run, model, results):
    """Gives a run made-up figures, as a device would push them."""
    body = {"pushId": uuid.uuid4().hex, "device": {"model": model}, "results": results}
    return post(client, f"/runs/{run['id']}/device-results", body)


def assert_usable(page):
    """axe finds nothing serious in either theme, and the page fits a phone."""
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        violations = serious_violations(page)
        assert not violations, violations
    wide = page.viewport_size
    page.set_viewport_size({"width": 375, "height": 800})
    page.wait_for_function(FITS_A_PHONE)
    page.set_viewport_size(wide)


def serious_violations(page):
    """What axe finds on the page as it is now."""
    # After a link is followed, the title may arrive later than the page.
    page.wait_for_function("document.title")
    page.evaluate(_axe_source())
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@cache
def _axe_source():
    # Building the pages installed it there.
    return (locations.cache() / "workspace/node_modules/axe-core/axe.min.js").read_text()
