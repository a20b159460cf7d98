"""One run through all of it: the form, `up`, Celery, the sandbox and the real pace."""

import re

import pytest

from tests.browser.test_new_run import choose_profile, opened_run, start
from tests.support.pages import bars, chart, choose_files, open_form, quantity


@pytest.fixture
def web_stack(real_stack):
    return real_stack


def test_an_upload_fills_all_three_charts_with_the_measured_figures(page, real_stack, orders):
    open_form(page)
    choose_files(page, {"orders.json": orders()})
    choose_profile(page, "Quick")
    page.get_by_role("checkbox", name="node", exact=True).uncheck()
    others = re.compile(r"^python\W(?!json$|orjson$)")
    for other in page.get_by_role("checkbox", name=others).all():
        other.uncheck()
    start(page)
    run = opened_run(page, real_stack.client)

    sizes = bars(chart(page, "Size"))
    measured = {size["format"]: size["bytes"] for size in run["sizes"]}
    assert [quantity(text) for text in sizes.values()] == pytest.approx(
        sorted(measured.values()), rel=0.005
    )
    assert quantity(sizes["Protobuf"]) == pytest.approx(measured["protobuf"], rel=0.005)
    assert sizes["JSON"].endswith("baseline")
    for title, metric in (
        ("Decode and read", "decode_read"),
        ("Memory retained", "memory_retained"),
    ):
        figures = {m["codec"]: m["value"] for m in run["measurements"] if m["metric"] == metric}
        shown = {codec: quantity(text) for codec, text in bars(chart(page, title)).items()}
        assert "python/orjson" in shown
        assert shown == pytest.approx(figures, rel=0.005)
