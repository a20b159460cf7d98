"""A change that breaks readers, on each page that tells of it."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.evolution.changes import proto
from tests.support.api import post, run_to_end
from tests.support.pages import assert_usable

pytestmark = pytest.mark.slow

FIELDS = "{} total = 1; State state = 2; string note = {}; {} tax = 4; string {} = 6;"
BEFORE = proto(FIELDS.format("int32", 3, "int32", "till"), "enum State { NEW=0; PAID=1; LOST=2; }")
AFTER = proto(FIELDS.format("sint32", 5, "sint32", "shop"), "enum State { NEW=0; LOST=1; PAID=2; }")


def test_from_history_to_the_damage(page, client):
    name, payload = uuid.uuid4().hex, json.dumps({"total": -500, "state": "PAID", "note": "Ring"})
    base, head = (
        run_to_end(client, {"order.json": payload}, {"m.proto": text}, name=name)["id"]
        for text in (BEFORE, AFTER)
    )
    post(client, f"/runs/{head}/gate", {"base": base})

    page.goto(f"/history?name={name}")
    expect(page.get_by_role("table", name="Runs of this series")).to_contain_text("Breaks readers")
    page.get_by_role("link", name="What changed").click()
    readers = page.get_by_role("region", name="Old and new readers")
    for text in ("total: -500 is read as 999", "state: PAID is read as LOST", "was generated"):
        expect(readers).to_contain_text(text)
    assert_usable(page)
    page.goto(f"/runs/{head}")
    expect(page.get_by_role("region", name="Gate")).to_contain_text("Breaks readers")
