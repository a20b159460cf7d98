import json
from datetime import timedelta

import pytest
from alembic import command
from sqlalchemy import func, select, text

from payloadbench.settings import Settings
from payloadbench.store.blobs import blob_of, keep_blobs, read_blob, store_blobs
from payloadbench.store.claims import SupersededError, claim_task, hold, retry_expired
from payloadbench.store.database import connect
from payloadbench.store.devices.kits import android_kit, browser_kit
from payloadbench.store.errands import add_errand, errands_of, result_of
from payloadbench.store.errors import ConflictError
from payloadbench.store.migrate import alembic_config, migrate
from payloadbench.store.retention import remove_expired
from payloadbench.store.runs import delete_runs, get_run
from payloadbench.store.tables.blobs import BlobRow
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tasks import finish_task

HOUR = timedelta(hours=1)


def claim(db, lease=HOUR):
    with db.begin() as session:
        return claim_task(session, "prepare", ["jvm"], "worker", lease)


def finish(db, claimed, *contents):
    with db.begin() as session:
        run, task = hold(session, claimed)
        if task.errand:
            store_blobs(session, blobs := list(map(blob_of, contents)))
            task.errand.result, task.errand.blob_ids = {"made": True}, [b.id for b in blobs]
        finish_task(session, run, task)


def order(db, *run_ids, life=HOUR):
    with db.begin() as session:
        add_errand(session, "code", run_ids, life)


def state(db, run_id):
    with db.begin() as session:
        run = get_run(session, run_id)
        return run.status, run.version, run.finished_at


def blob_count(db):
    with db.begin() as session:
        return session.scalar(select(func.count(BlobRow.id)))


def test_an_errand_waits_for_all_its_runs_and_leaves_them_as_they_are(db, add_run):
    first, second = add_run(), add_run()
    order(db, first, second)
    finish(db, claim(db))
    before, encoding = state(db, first), claim(db)
    assert (encoding.run_id, claim(db)) == (second, None)
    finish(db, encoding)
    finish(db, claim(db))
    assert state(db, first) == before
    with db.begin() as session:
        assert result_of(*errands_of(session, "code", [first, second])) == {"made": True}


def test_an_errand_that_keeps_losing_workers_fails_alone(db, add_run):
    run_id = add_run()
    finish(db, claim(db))
    before = state(db, run_id)
    order(db, run_id)
    while claim(db, lease=-HOUR):
        with db.begin() as session:
            retry_expired(session)
    assert state(db, run_id) == before
    with db.begin() as session, pytest.raises(ConflictError, match="3 times"):
        result_of(*errands_of(session, "code", [run_id]))


def test_an_errand_goes_with_any_of_its_runs(db, add_run):
    first, second = add_run(), add_run()
    order(db, first, second)
    order(db, first, second)
    for _ in range(3):
        finish(db, claim(db), b"made")
    under_way = claim(db)
    with db.begin() as session:
        delete_runs(session, [second])
    assert blob_count(db) == 1
    with pytest.raises(SupersededError):
        finish(db, under_way)


def test_an_errand_keeps_its_blobs_until_it_expires(db, add_run):
    run_id, other = add_run(), add_run(content=b"kept")
    order(db, run_id)
    order(db, run_id, life=-HOUR)
    for contents in ([], [], [b"kept"], [b"kept", b"expired", b"{}"]):
        finish(db, claim(db), *contents)
    with db.begin() as session:
        delete_runs(session, [other])
        remove_expired(session, None)
        assert set(session.scalars(select(BlobRow.id))) == {blob_of(b"kept").id, blob_of(b"{}").id}


_HIDDEN_RUNS = """
INSERT INTO projects (id, name) VALUES ('p', 'p');
INSERT INTO runs (id, kind, project_id, name, named, search, options, rerun_of, status, error,
    version, encoder_version, payloads, totals, lossy, notes, roots, unfilled, skipped)
SELECT id, kind, 'p', name, true, '', '{}', nullif('run', id), status, error::json,
    1, 1, '[]', '{}', '[]', '[]', '[]', '[]', '[]'
FROM (VALUES
    ('run', 'listed', 'Orders', 'done', NULL),
    ('kit', 'kit', 'Kit for browsers', 'done', NULL),
    ('android', 'android-kit', 'Project for Android', 'queued', NULL),
    ('java', 'code', 'java', 'done', NULL),
    ('go', 'code', 'go', 'failed', '{"title": "No", "detail": "It cannot be."}'),
    ('ruby', 'code', 'ruby', 'done', NULL)
) AS made (id, kind, name, status, error);
INSERT INTO device_kits VALUES ('kit', '{"runner_file": "r", "codecs": [], "cases": []}');
INSERT INTO tasks (run_id, queue, runtime, state, attempt, failures, fraction)
VALUES ('android', 'prepare', 'jvm', 'waiting', 0, 0, 0)
"""


def test_the_hidden_runs_of_an_older_release_become_errands(create_database):
    url, code = create_database(empty=True), blob_of(b'{"A.java": "class A {}"}')
    db = connect(Settings(database_url=url))
    with db.begin() as session:
        command.upgrade(alembic_config(session.connection()), "0003")
        for statement in _HIDDEN_RUNS.split(";"):
            session.connection().exec_driver_sql(statement)
        keep_blobs(session, "java", code)
        session.execute(text(f"INSERT INTO timed_code VALUES ('java', 'java', '', '{code.id}')"))
    migrate(url)
    waiting = claim(db)
    assert (waiting.run_id, waiting.errand_id, waiting.runtime) == ("run", "android", "jvm")
    with db.begin() as session:
        assert list(session.scalars(select(RunRow.id))) == ["run"]
        assert browser_kit(session, "run").runner_file == "r"
        assert android_kit(session, "run") is None
        [java], [go], ruby = (
            errands_of(session, "code", ["run"], target) for target in ("java", "go", "ruby")
        )
        assert json.loads(read_blob(session, java.result["file"])) == {"A.java": "class A {}"}
        assert (go.error["detail"], ruby) == ("It cannot be.", [])
        delete_runs(session, ["run"])
    assert blob_count(db) == 0
    db.kw["bind"].dispose()
