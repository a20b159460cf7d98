"""Retakes the README's screenshot from a real run: `.venv/bin/python -m docs.images.retake`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import chromium
from tests.support.api import post
from tests.support.pages import bars, chart
from tests.support.stack import finished_run, isolate_environment, running_stack

SCREENSHOT = Path(__file__).with_name("run.png")


def photograph(url: str) -> None:
    """From the top of the page to the end of the first row of charts."""
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(
            viewport={"width": 1440, "height": 1300}, device_scale_factor=1.5
        )
        page.goto(url)
        page.get_by_role("heading", name="Method").wait_for()
        page.get_by_text("still being tried").wait_for(state="detached", timeout=120_000)
        timings = chart(page, "Decode and read").first
        bars(timings)
        bottom = timings.evaluate("figure => figure.getBoundingClientRect().bottom")
        page.screenshot(
            path=SCREENSHOT, clip={"x": 0, "y": 0, "width": 1440, "height": bottom + 14}
        )


def main() -> None:
    isolate_environment()
    with running_stack(web=True) as stack:
        run = finished_run(stack.client, post(stack.client, "/examples/orders/runs")["id"])
        if run["status"] != "done":
            raise SystemExit(f"The example did not finish: {run['error']}")
        photograph(run["url"])
    print(f"Wrote {SCREENSHOT}")


if __name__ == "__main__":
    main()
