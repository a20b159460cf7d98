"""Conformance: every codec reads the chosen fields, and nothing else."""

import json

import pytest

from payloadbench_cli.setup.parts import OPTIONAL_RUNTIMES
from payloadbench_worker.conductor.events import Dropped, TimedCode
from payloadbench_worker.conductor.partial import partial_cases
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.measuring.test_shapes import WITH_SCHEMAS
from tests.support.measuring import cases_of, measure, people, verify
from tests.support.pace import hurry
from tests.support.variants import Variants

# No value is there twice, so the judge sees any that is read by mistake.
DOCUMENT = {
    "before": {"text": "unread", "list": [101, 102]},
    "rows": [{"id": 1, "name": "one", "at": {"x": 1.5, "y": 2.5}}, {"name": "two"}, None],
    "home": {"x": 3.5, "y": 4.5},
    "by_id": {"1001": {"n": 11, "m": 12}, "1002": {"n": 13, "m": 14}},
    "mixed": [21, "twenty-two", {"a": 23, "b": 24}, [{"a": 25, "b": 26}]],
    "grid": [[{"v": 31, "w": 32}], []],
    "thread": {"n": 41, "replies": [{"n": 42, "replies": [{"n": 43, "replies": []}]}]},
    'a "key", quoted': {"class": 51, "def": 52},
    "after": "unread too",
}
PATHS = [
    *("rows[].id", "rows[].at.x", "home", "by_id.*.n", "mixed[].a", "grid[][].v"),
    *("thread.replies[].n", '["a \\"key\\", quoted"].class'),
]
SCHEMA_PATHS = {
    "a.proto": ["lambda.from", "children.*.ratio", "extra.a"],
    "a.fbs": ["line.ends[].y", "points[].pair", "one.n", "all[].level"],
    "a.thrift": ["buckets[].value", "self[].read.id"],
    "a.avsc": ["next.state", "things[].m"],
}


def partial(payloads, schemas=None, group="", **options):
    found = list(partial_cases(cases_of(payloads, schemas, group, **options)))
    assert not [each for each in found if isinstance(each, Dropped)]
    return found


def test_every_codec_reads_just_the_chosen_fields(runtime):
    cases = partial({"a.json": json.dumps(DOCUMENT)}, read_paths=PATHS)
    assert verify(runtime, cases) == ({}, {})


@pytest.mark.slow
def test_and_so_with_each_schema_language(runtime):
    cases = []
    for name, paths in SCHEMA_PATHS.items():
        schema, document = WITH_SCHEMAS[name]
        cases += partial({"a.json": json.dumps(document)}, {name: schema}, name, read_paths=paths)
    if runtime.id in OPTIONAL_RUNTIMES:
        # Their compilers are slow.
        cases = [case for case in cases if case.schema.origin == "uploaded"]
    skips, losses = verify(runtime, cases)
    if runtime.id == "rust":
        for codec in ("rust/flatbuffers", "rust/flatbuffers-unchecked"):
            assert "no vectors of unions" in skips.pop(("a.fbs", codec))
    assert (skips, losses) == ({}, {})


def test_a_partial_read_adds_one_metric_and_its_code():
    cases = cases_of({"a.json": people(3)}, read_paths=["people[].home.zip"])
    codecs = ["python/flatbuffers", "python/gzip"]
    outcome = measure(hurry(RUNTIMES["python"]), cases, codecs=codecs, profile="quick")
    assert not outcome.skipped
    [some] = outcome.all(metric="decode_read_some")
    assert (some.codec, some.n) == ("python/flatbuffers", 3)
    assert outcome.one("python/flatbuffers", "decode_read").n == 3
    programs = [e for e in outcome.events if isinstance(e, TimedCode) and e.codec == codecs[0]]
    assert [each.is_partial for each in programs] == [False, True]


def test_runs_that_read_other_fields_are_not_compared_on_them():
    def both(*paths):
        payloads = {"a.json": people(1)}
        return [c for path in paths for c in cases_of(payloads, group=path, read_paths=[path])]

    assert not list(partial_cases(both("people[].id", "people[].name")))
    assert list(partial_cases(both("people[].id", "people.id")))


@pytest.mark.parametrize(
    ("paths", "visit", "reason"),
    [
        ([], "leaf(value['n']); leaf(value['by_id']['1001'])", "did not read 1 value"),
        (["by_id"], "leaf(value['by_id']['1001'])", "did not read 1 value"),
        (["n"], "pass", "did not read 1 value"),
        (["n"], "leaf(value['n']); leaf(value['by_id']['1001'])", "1 value that it was not asked"),
    ],
)
def test_a_walk_that_leaves_out_keys_or_reads_more_is_refused(paths, visit, reason):
    payloads = {"a.json": '{"n": 7, "by_id": {"1001": 8}}'}
    cases = (partial if paths else cases_of)(payloads, read_paths=paths, maps=["by_id"])
    skips, _ = verify(Variants({"drifted/json": f"def visit(value): {visit}"}), cases)
    assert reason in skips["", "drifted/json"]
