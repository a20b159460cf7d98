"""A lossy codec names the paths of what it changed."""

import json

import pytest

from payloadbench.formats.registry import FORMATS
from payloadbench.redaction import Redactor
from payloadbench.results import Change
from payloadbench_worker.conductor.places import as_changes, places_of
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support import figures
from tests.support.measuring import cases_of, measure
from tests.support.pace import hurry

WIDE = 2**53 + 1
DOCUMENT = {
    "Rows": [{"id": WIDE}, {"id": WIDE + 2}, {"id": 3}],
    "owners": {"1001": {"id": WIDE + 4}, "1002": {"id": 1}},
    "mixed": ["a", [WIDE + 6], {"n": 2}],
}


@pytest.fixture(scope="module")
def cases():
    return cases_of({"a.json": json.dumps(DOCUMENT)})


def test_javascript_s_rounded_integers_are_named(js_runner, cases):
    node = hurry(RUNTIMES["node"])
    outcome = measure(node, cases, codecs=["node/json"], profile="quick", until="decode_read")

    changes = outcome.one("node/json", "decode_read").changes

    assert [(c.path, c.kind, c.count, c.example) for c in changes] == [
        ("Rows[].id", "rounded", 2, str(WIDE)),
        ("owners.*.id", "rounded", 1, str(WIDE + 4)),
        ("mixed[][]", "rounded", 1, str(WIDE + 6)),
    ]


def test_every_format_s_values_have_the_document_s_paths(cases):
    for case in cases:
        values = FORMATS[case.bundle.format].coder(case.schema).decode(case.bundle.messages)
        paths = {change.path for change in as_changes(places_of(case, values))}
        assert paths - {"owners.*"} == {
            *("Rows[].id", "owners.*.id", "mixed[]", "mixed[][]", "mixed[].n")
        }, case.bundle.format


@pytest.mark.parametrize(
    ("visibility", "shown"),
    [("figures", []), ("structure", [("id", None)]), ("data", [("id", "7")])],
)
def test_a_share_shows_them_as_it_does_a_format_s(visibility, shown):
    changes = [Change(path="id", kind="rounded", count=1, example="7")]
    figure = figures.figure("node/json", 9, changes=changes)
    run = Redactor(visibility).run(figures.run_of([], [figure]), named=True)
    assert [(c.path, c.example) for c in run.measurements[0].changes] == shown
