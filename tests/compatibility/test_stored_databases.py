"""What each release stored opens whole in this version, through the migrations."""

import gzip
import json
from types import SimpleNamespace

import pytest

from tests.compatibility.record import SERVER_MODE, STORED, answer, present_revision
from tests.support import installation
from tests.support.api import API, PASSWORD, get, new_client, post, run_to_end
from tests.support.stack import run_cli, running_stack, temporary_home


def with_only_the_fields_of(old, new):
    """Later versions may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_only_the_fields_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_only_the_fields_of, old, new))
    return new


@pytest.fixture(scope="module", params=sorted(STORED.glob("*.dump")), ids=lambda path: path.stem)
def restored(request):
    told = json.loads(gzip.decompress(request.param.with_suffix(".json.gz").read_bytes()))
    with temporary_home() as home:
        result = run_cli("restore", request.param, env={"PAYLOADBENCH_HOME": home})
        assert result.returncode == 0, result.stderr
        with running_stack(home=home, env=SERVER_MODE) as server:
            admin = new_client(server)
            post(admin, "/session", {"email": installation.EMAIL, "password": PASSWORD})
            # Read at once, since the tests go on to add to it.
            answers = {path: answer(admin, path) for path in told["answers"]}
            made = SimpleNamespace(**told["installation"])
            yield SimpleNamespace(
                server=server, admin=admin, made=made, old=told["answers"], new=answers
            )


def test_the_present_format_has_a_stored_database():
    dump = STORED / f"{present_revision()}.dump"
    assert dump.exists(), "Run `.venv/bin/python -m tests.compatibility.record`, and commit it."


def test_everything_reads_as_it_did(restored):
    assert len(restored.old) > 100
    for path, old in restored.old.items():
        assert with_only_the_fields_of(old, restored.new[path]) == old, path


def test_keys_links_gates_and_reports_still_work(restored):
    made = restored.made
    with_key, stranger = new_client(restored.server, made.key), new_client(restored.server)
    gate = get(with_key, f"/runs/{made.runs[1]}/gate")
    assert (gate["status"], gate["baseline"]["id"]) == ("fail", made.runs[0])
    assert get(stranger, f"/shared/{made.run_share}/analysis")["verdict"]["headline"]
    for report in (f"{made.run_share}/exports", f"{made.comparison_share}/comparisons/exports"):
        assert "<svg" in stranger.get(f"{API}/shared/{report}/html").text


def test_members_keep_what_they_could_do(restored):
    members = get(restored.admin, f"/projects/{restored.made.project}/members")["items"]
    assert [member["role"] for member in members] == ["owner"]
    post(restored.admin, "/invitations", {"project": restored.made.project})


def test_stored_encodings_are_measured_again(restored):
    codecs = "python/protobuf,python/flatbuffers,python/fastavro,python/thriftpy2-compact"
    runs = restored.made.runs[1:3]
    together = installation.measure_together(restored.admin, runs, codecs)
    assert together["status"] == "done"
    for run_id in runs:
        assert {m["codec"] for m in together["measurements"][run_id]} == set(codecs.split(","))


def test_stored_uploads_are_run_again(restored):
    old = get(restored.admin, f"/runs/{restored.made.runs[2]}")
    new = run_to_end(restored.admin, path=f"/runs/{old['id']}/rerun")
    assert (new["status"], new["files"]) == ("done", old["files"])
    assert new["sizes"][0]["bytes"] == old["sizes"][0]["bytes"]
