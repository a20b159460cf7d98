"""Asking the verdict's question from the command line."""

import json

import pytest
from typer.testing import CliRunner

from payloadbench.errors import InputError
from payloadbench.examples.parcels import scans
from payloadbench_cli.client.commands import app


@pytest.fixture
def command(stack, tmp_path, monkeypatch):
    (tmp_path / "scans.jsonl").write_text("\n".join(map(json.dumps, scans(120))))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_BASE_REF", raising=False)

    def run(line):
        return CliRunner().invoke(app, [*line.split(), "--url", stack.url], catch_exceptions=False)

    return run


def test_submit_and_export_answer_for_the_way_that_was_asked(command):
    asked = "--travel Kafka --ask batch=10 --ask messages-per-day=1e6 --ask price_transfer=2"
    printed = command(f"submit scans.jsonl --profile size --baseline cbor {asked}").stdout
    for words in ("Today: CBOR", "Turn on zstd", "Kafka batches of 10,", "Money = GB sent × 2."):
        assert words in printed
    exported = command(f"export {printed.split()[-1]} --format json {asked}").stdout
    assert json.loads(exported)["analysis"]["selection"]["batch"] == 10


@pytest.mark.slow
def test_the_verdict_keeps_to_the_codecs_that_were_named(command):
    line = "submit scans.jsonl --profile quick --codecs python/json,python/msgpack --format json"
    [result] = json.loads(command(line).stdout)["benchmarks"]
    steps = result["analysis"]["verdict"]["steps"]
    assert {step["choice"]["format"] for step in steps} == {"json", "msgpack"}


@pytest.mark.parametrize(
    ("flags", "cause"), [("--ask bach=10", "no 'bach'"), ("--travel post", "'http', 'mobile'")]
)
def test_a_wrong_question_is_refused_before_the_upload(command, flags, cause):
    with pytest.raises(InputError, match=cause):
        command(f"submit scans.jsonl {flags}")


@pytest.mark.slow
def test_read_paths_add_the_partial_read(command):
    key, *_ = next(scans(1))
    line = "submit scans.jsonl --profile quick --codecs python/json --read-paths"
    assert f"Chosen fields: {key}" in command(f"{line} {key}").stdout
    assert "No payload has `nowhere`" in command(f"{line} nowhere").output
