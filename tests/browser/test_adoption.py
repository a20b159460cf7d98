import zipfile

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_the_run_page_shows_costs_and_downloads_code(page, measured_run):
    page.goto(f"/runs/{measured_run['id']}")
    section = page.locator("#adoption")
    expect(section.get_by_role("row", name="python/json")).to_contain_text("built in")
    expect(section.get_by_role("row", name="python/protobuf")).to_contain_text("compile step")
    expect(section.get_by_role("button", name="Download the code for Go")).to_be_disabled()
    expect(section.locator("code", has_text="payloadbench setup --runtime go")).to_be_visible()
    with page.expect_download() as download:
        section.get_by_role("button", name="Download the code for Python").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert any(name.endswith("_pb2.py") for name in archive.namelist())
