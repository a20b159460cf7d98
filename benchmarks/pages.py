"""How soon a large run's page paints its verdict, and follows a filter.

The run has 40 codecs at 10 sweep points. Its sizes are real. Its times and memory figures are
made up and pushed as a device's, since only their number matters to the page.
"""

import json
import random
import statistics
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support import chromium
from tests.support.api import run_to_end
from tests.support.pages import push_figures
from tests.support.stack import Stack, running_stack

CODECS = 40
SWEEP = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
METRICS = {
    **dict.fromkeys(("decode_read", "decode", "build_encode", "encode", "first_decode"), "ns"),
    **dict.fromkeys(("memory_allocated", "memory_retained", "memory_peak"), "bytes"),
}
# The control's label, its new value, and text that appears among the charts once they follow.
FILTERS = (
    ("Compression", "zstd", "Size with zstd"),
    ("Time", "build_encode", "Build and encode"),
    ("Memory", "memory_allocated", "Memory allocated"),
)

# Notes when the frame that first holds the verdict has been painted.
WATCH_VERDICT = """
window.verdictPainted = new Promise((resolve) => {
  const look = () => {
    const verdict = document.querySelector("[aria-label=Verdict] h2");
    if (verdict) setTimeout(() => resolve(performance.now()));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
});
"""
CHANGE_FILTER = """(select, [value, text]) => new Promise((resolve) => {
  const started = performance.now();
  select.value = value;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  const look = () => {
    if (document.getElementById("charts").textContent.includes(text)) {
      setTimeout(() => resolve(performance.now() - started));
    } else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})"""


def main(smoke: bool) -> None:
    with running_stack(web=True) as stack, sync_playwright() as playwright:
        url = large_run(stack, SWEEP[:2] if smoke else SWEEP)
        browser = chromium.launch(playwright)
        # The first visit loads the servers' code.
        visits = [visit(browser, url) for _ in range(2 if smoke else 8)][1:]
    _report("Verdict painted, empty browser cache", [verdict for verdict, _ in visits], 1000)
    _report("Charts follow a filter", [each for _, filters in visits for each in filters], 200)


def large_run(stack: Stack, sweep: tuple[int, ...]) -> str:
    seeded = random.Random(1)
    orders = [{"id": n, "customer": f"Customer {seeded.randrange(999)}"} for n in range(200)]
    payloads = {"orders.json": json.dumps({"orders": orders})}
    run = run_to_end(stack.client, payloads, sweep=",".join(map(str, sweep)))
    formats = sorted({size["format"] for size in run["sizes"]})
    results: list[dict[str, Any]] = []
    for number in range(CODECS):
        format_id = formats[number % len(formats)]
        codec = {
            "payload": "orders.json",
            "format": format_id,
            "codec": f"app/{format_id}-{number}",
        }
        for metric, unit in METRICS.items():
            fixed, each = seeded.uniform(500, 5000), seeded.uniform(100, 3000)
            for items in sweep:
                samples = [(fixed + each * items) * seeded.uniform(0.97, 1.03) for _ in range(6)]
                results.append(
                    {**codec, "items": items, "metric": metric, "unit": unit, "samples": samples}
                )
    push_figures(stack.client, run, "Made-up figures", results)
    return f"{stack.url}/runs/{run['id']}?priority=time"


def visit(browser: Browser, url: str) -> tuple[float, list[float]]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(WATCH_VERDICT)
        page.goto(url)
        verdict = page.evaluate("window.verdictPainted")
        page.get_by_role("heading", name="Method").wait_for()
        return verdict, [_filter(page, *change) for change in FILTERS]


def _filter(page: Page, label: str, value: str, text: str) -> float:
    # As a reader would, look before choosing again.
    page.wait_for_timeout(1500)
    select = page.get_by_role("region", name="Filters").get_by_label(label)
    return float(select.evaluate(CHANGE_FILTER, [value, text]))


def _report(what: str, milliseconds: list[float], target: int) -> None:
    median, worst = statistics.median(milliseconds), max(milliseconds)
    print(f"{what:40} median {median:5.0f} ms, worst {worst:5.0f} ms (target {target} ms)")
