import stat
from types import SimpleNamespace

import pytest

from tests.support.api import run_to_end, submit
from tests.support.stack import run_cli, running_stack

pytestmark = pytest.mark.slow

PROTO = b'syntax = "proto3"; message Note { string text = 1; repeated int32 marks = 2; }'
AWKWARD = b'{"text": "nul \\u0000 \\\\. \\n", "marks": [1, 2]}'


def everything(client):
    """All that the API tells of every run, without this server's address."""
    found = {}
    for item in client.get("/api/v1/runs").json()["items"]:
        address = f"/api/v1/runs/{item['id']}"
        parts = [""]
        for size in client.get(address).json()["sizes"]:
            parts += [f"/encoded/{size['format']}", f"/schemas/{size['format']}"]
        for part in parts:
            content = client.get(address + part).content
            found[address + part] = content.replace(str(client.base_url).encode(), b"")
    return found


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    file = tmp_path_factory.mktemp("backups") / "all.dump"
    with running_stack() as stack:
        runs = [
            run_to_end(stack.client, {"a.json": AWKWARD}, profile="quick", codecs="python/orjson"),
            run_to_end(stack.client, {"b.json": b'{"text": "b"}'}, {"note.proto": PROTO}),
            run_to_end(stack.client, {"broken.json": b'{"text": '}),
        ]
        assert [run["status"] for run in runs] == ["done", "done", "failed"]
        assert runs[0]["measurements"]
        result = run_cli("backup", file, env=stack.env)
        assert result.returncode == 0, result.stderr
        yield SimpleNamespace(stack=stack, file=file, contents=everything(stack.client))


def test_a_backup_restores_into_an_empty_home_with_every_run_whole(original, home, tmp_path):
    assert stat.S_IMODE(original.file.stat().st_mode) == 0o600
    env = {"PAYLOADBENCH_HOME": home}
    cut = tmp_path / "cut.dump"
    cut.write_bytes(original.file.read_bytes()[:-500])
    refused = run_cli("restore", cut, env=env)
    assert refused.returncode == 2
    assert "is not a whole backup" in refused.stderr

    assert run_cli("restore", original.file, env=env).stdout == "Restored 3 runs.\n"
    with running_stack(home=home, worker=False) as restored:
        assert everything(restored.client) == original.contents
        assert submit(restored.client)["status"] == "queued"


def test_a_backup_restores_into_tables_that_were_only_migrated(original, database_url):
    result = run_cli("restore", original.file, env={"DATABASE_URL": database_url})
    assert result.stdout == "Restored 3 runs.\n", result.stderr


def test_neither_runs_nor_an_older_backup_are_overwritten(original):
    restoring = run_cli("restore", original.file, env=original.stack.env)
    assert (restoring.returncode, "It has runs" in restoring.stderr) == (2, True)
    assert everything(original.stack.client) == original.contents

    backing_up = run_cli("backup", original.file, env=original.stack.env)
    assert (backing_up.returncode, "The file exists" in backing_up.stderr) == (2, True)
