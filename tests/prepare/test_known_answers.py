"""Inputs whose sizes, fidelity or refusal are known."""

import json
from pathlib import Path

import pytest

from payloadbench.errors import InputError
from payloadbench.examples import EXAMPLES
from payloadbench.prepare.events import Job, Upload
from payloadbench.prepare.inputs import read_inputs
from tests.support.corpus import CORPUS, checks, needs_corpus
from tests.support.prepared import USUAL_FORMATS, prepare_files, prepare_job

SMALL = [
    spec
    for name in ("small-inputs.json", "reported-inputs.json")
    for spec in json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
]
# Its note allows reading Go's durations in place of refusing them, which we do.
READ_INSTEAD = {"protobuf/jaeger/0"}


def assert_known_answer(spec, prepare):
    if "refuse" in spec:
        with pytest.raises(InputError) as refusal:
            prepare()
        assert spec["refuse"] in refusal.value.detail
        return
    prepared = prepare()
    assert prepared.skipped == []
    assert set(USUAL_FORMATS) <= {found.size.format for found in prepared.encoded}
    for format_, size in spec.get("sizes", {}).items():
        padding = max(8, size * 0.05) if format_ == "flatbuffers" else 0
        assert prepared.size(format_).bytes == pytest.approx(size, abs=padding), format_
    for fidelity in ("exact", "lossy"):
        assert [f for f in spec.get(fidelity, []) if prepared.size(f).fidelity != fidelity] == []
    for found in prepared.encoded:
        if found.breakdown:
            assert sum(r.key_bytes + r.value_bytes for r in found.breakdown) == found.size.bytes


@pytest.mark.parametrize("spec", SMALL, ids=lambda spec: spec["name"])
def test_small_inputs(spec):
    files = spec.get("payload") or {n: bytes.fromhex(c) for n, c in spec["payload_hex"].items()}
    assert_known_answer(
        spec, lambda: prepare_files(files, spec.get("schemas"), message=spec.get("message"))
    )


def cases(chosen):
    """A large file takes seconds, and is left to `--all`."""
    return [
        pytest.param(check, id=check.id, marks=[pytest.mark.slow] * (size_of(check) > 30_000))
        for check in chosen
    ]


def size_of(check):
    return (check.folder / check.spec["payload"]).stat().st_size


@needs_corpus
@pytest.mark.parametrize("check", cases(checks()))
def test_corpus(check):
    assert_known_answer({} if check.id in READ_INSTEAD else check.spec, check.prepare)


@needs_corpus
@pytest.mark.parametrize(
    "check",
    cases(
        c for c in checks(finishing_only=True) if "message" in c.spec and "size-study" not in c.id
    ),
)
def test_corpus_roots_are_found_or_listed(check):
    try:
        prepared = check.prepare(message=None)
    except InputError as error:
        assert check.spec["message"] in error.roots
    else:
        for format_, size in check.spec.get("sizes", {}).items():
            assert prepared.size(format_).bytes == pytest.approx(size, rel=0.05)


@needs_corpus
def test_json_test_suite():
    paths = sorted((CORPUS / "json-test-suite").glob("[yn]_*"))
    assert len(paths) > 200
    for path in paths:
        try:
            inputs = read_inputs(Job([Upload(path.name, path.read_bytes())]))
        except InputError as error:
            assert path.name.startswith("n_"), error.detail
            assert "line" in error.detail, error.detail
        else:
            assert path.name.startswith("y_") or inputs.notes, path.name


def test_study_2_gives_the_published_sizes():
    runs = [prepare_job(variant.job()) for variant in EXAMPLES["study-2"].variants[:5]]
    sizes = [(run.size("json").bytes, run.size("protobuf").bytes) for run in runs]
    assert sizes == [(201, 58), (211, 90), (231, 129), (121, 50), (131, 82)]


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_examples_are_seeded_and_exact(example):
    job = example.variants[0].job()
    assert job == example.variants[0].job()
    job.options.sweep[1:] = []
    prepared = prepare_job(job)
    assert prepared.skipped == []
    assert {found.size.fidelity for found in prepared.encoded} == {"exact"}
