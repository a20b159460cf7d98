import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, text

from payloadbench.errors import PayloadbenchError
from payloadbench.store.blobs import CHUNK_BYTES, stream_blob
from payloadbench.store.migrate import drift, migrate
from payloadbench.store.retention import remove_expired
from payloadbench.store.runs import delete_runs, input_files
from payloadbench.store.shares import create_share
from payloadbench.store.tables.blobs import BlobRow
from payloadbench.store.tables.runs import RunRow


def content_of(db, run_id, start=0, end=None):
    with db.begin() as session:
        blob = input_files(session, run_id)[0].blob
    return b"".join(stream_blob(db, blob.id, start, blob.size if end is None else end))


def test_any_range_of_a_blob_reads_back(db, add_run):
    content = os.urandom(2 * CHUNK_BYTES + 5)
    run_id = add_run(content=content)
    for start, end in [
        (0, None),
        (5, 5),
        (CHUNK_BYTES - 1, 2 * CHUNK_BYTES + 1),
        (CHUNK_BYTES, None),
    ]:
        assert content_of(db, run_id, start, end) == content[start:end]
    assert content_of(db, add_run(content=b"")) == b""


def test_deleting_never_takes_a_blob_from_a_run_being_added(db, add_run):
    def churn(_):
        for _ in range(15):
            run_id = add_run(content=b"shared")
            assert content_of(db, run_id) == b"shared"
            with db.begin() as session:
                delete_runs(session, [run_id])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, range(4)))
    with db.begin() as session:
        assert session.scalar(select(func.count(BlobRow.id))) == 0


def test_retention_spares_shared_runs_and_each_branchs_latest(db, add_run):
    old, _replaced = add_run(), add_run(branch="main")
    spared = {add_run(branch="main"), shared := add_run()}
    preview = add_run(kind="preview")
    with db.begin() as session:
        create_share(session, [shared], "figures")
        session.execute(
            text("UPDATE runs SET status = 'done', finished_at = now() - '9 days'::interval")
        )
    spared |= {add_run(), preview}

    def left_after(days):
        with db.begin() as session:
            remove_expired(session, days)
            return set(session.scalars(select(RunRow.id)))

    assert old in left_after(None) and old in left_after(10)
    assert left_after(8) == spared
    with db.begin() as session:
        session.execute(text("UPDATE runs SET expires_at = expires_at - '2 hours'::interval"))
    assert left_after(None) == spared - {preview}


def test_migrations_match_the_tables(database_url):
    assert drift(database_url) == []


def test_a_database_from_a_later_version_is_refused(db, database_url):
    with db.begin() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(PayloadbenchError, match="revision 9999"):
        migrate(database_url)
