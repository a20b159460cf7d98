import json
import subprocess

from typer.testing import CliRunner

from payloadbench_cli.main import app
from tests.support.tuning import lines

PROTO = 'syntax = "proto3";\nmessage Visit {\n  string day = 1; // When.\n  string hits = 2;\n}\n'


def test_advise_prints_diffs_and_writes_with_no_server(tmp_path, monkeypatch):
    def advise(*arguments):
        done = CliRunner().invoke(app, ["advise", "visits.jsonl", "api", *arguments])
        assert done.exit_code == 0, done.exception
        return done.stdout

    monkeypatch.chdir(tmp_path)
    (schema := tmp_path / "api/visit.proto").parent.mkdir()
    schema.write_text(PROTO)
    visits = [{"day": f"2026-03-{n:02}", "hits": str(n * 1000)} for n in range(1, 11)]
    (tmp_path / "visits.jsonl").write_text(lines(visits))
    printed = advise("--delivery", "kafka", "--batch", "10")
    assert "fit the data, Protobuf takes" in printed.splitlines()[1]
    assert "string → int32, holding days since 1970" in printed
    assert "Sent in Kafka batches of 10 with zstd" in printed

    diff = advise("--format", "diff", "--path", "day", "--write", "out")
    subprocess.run(["git", "apply"], input=diff, text=True, check=True)
    assert schema.read_text() == (tmp_path / "out/api/visit.proto").read_text() != PROTO
    assert '"logicalType": "date"' in (tmp_path / "out/schema.avsc").read_text()
    [left] = json.loads(advise("--format", "json"))["benchmarks"]
    assert {each["path"] for each in left["items"]} == {"hits"}
