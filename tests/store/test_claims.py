from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from payloadbench.limits import Limits
from payloadbench.prepare.events import ENCODER_VERSION
from payloadbench.store.claims import (
    SMALL_RUN_BYTES,
    SupersededError,
    claim_task,
    hold,
    renew,
    retry_expired,
)
from payloadbench.store.planning import skip_lost_runtimes
from payloadbench.store.runs import delete_runs, get_run
from payloadbench.store.tables.work import WorkerRow
from payloadbench.store.tasks import add_task, cancel_run, finish_task
from payloadbench.store.together import current_encoding, latest_together, start_together

HOUR = timedelta(hours=1)


def claim(db, queue="prepare", runtimes=(), lease=HOUR):
    with db.begin() as session:
        return claim_task(session, queue, runtimes, "worker", lease)


def finish(db, claimed, encoder_version=ENCODER_VERSION):
    with db.begin() as session:
        run, task = hold(session, claimed)
        run.encoder_version = encoder_version
        finish_task(session, run, task)


def sweep(db):
    with db.begin() as session:
        retry_expired(session)


def test_projects_take_turns(db, add_run):
    backlog = [add_run("busy") for _ in range(4)]
    late = [add_run("quiet") for _ in range(2)]
    order = [claim(db).run_id for _ in range(6)]
    assert order == [backlog[0], late[0], backlog[1], late[1], *backlog[2:]]
    assert claim(db) is None


def test_the_slot_for_small_runs_passes_over_all_that_may_be_large(db, add_run):
    add_run(content=b" " * (SMALL_RUN_BYTES + 1))
    add_run(content=b" " * (SMALL_RUN_BYTES // 5), file="events.jsonl.GZ")
    add_run(options={"sweep": [100_000]})
    small = [add_run(content=b" " * SMALL_RUN_BYTES), add_run(options={"message": "\0"})]
    with db.begin() as session:
        found = [claim_task(session, "prepare", (), "w", HOUR, small_only=True) for _ in range(3)]
    assert [each and each.run_id for each in found] == [*small, None]


def test_no_task_is_claimed_twice(db, add_run):
    runs = [add_run() for _ in range(20)]
    with ThreadPoolExecutor(8) as pool:
        claims = list(pool.map(lambda _: claim(db), range(40)))
    assert sorted(found.run_id for found in claims if found) == sorted(runs)


def test_a_worker_claims_only_its_runtimes(db, add_run):
    with db.begin() as session:
        add_task(session, get_run(session, add_run()), "measure", "jvm")
    assert claim(db, "measure", ["python"]) is None
    assert claim(db, "measure", ["python", "jvm"]).runtime == "jvm"


@pytest.mark.parametrize(("gone_minutes", "status"), [(1, "running"), (11, "done")])
def test_a_run_waits_a_while_for_a_runtime_that_has_gone(db, add_run, gone_minutes, status):
    now = datetime.now(UTC)
    run_id = add_run()
    preparing = claim(db)
    with db.begin() as session:
        add_task(session, get_run(session, run_id), "measure", "jvm")
        for runtime, until in (("python", now + HOUR), ("jvm", now - HOUR / 60 * gone_minutes)):
            codecs = [{"runtime": runtime, "available": True}]
            about = {"host": "h", "version": "1", "queues": ["measure"], "sandboxed": False}
            session.add(WorkerRow(**about, codecs=codecs, started_at=now - HOUR, alive_until=until))
    finish(db, preparing)
    with db.begin() as session:
        skip_lost_runtimes(session)
    with db.begin() as session:
        run = get_run(session, run_id)
        assert run.status == status
        assert [skip["codec"] for skip in run.skipped] == ["jvm/*"] * (status == "done")


def test_a_worker_that_lost_its_lease_cannot_write(db, add_run):
    add_run()
    stale = claim(db, lease=-HOUR)
    sweep(db)
    fresh = claim(db)
    sweep(db)
    with db.begin() as session:
        assert not renew(session, stale, HOUR)
        assert renew(session, fresh, HOUR)
    with pytest.raises(SupersededError):
        finish(db, stale)
    finish(db, fresh)
    with pytest.raises(SupersededError):
        finish(db, fresh)


def test_a_run_that_keeps_losing_workers_fails_after_three_attempts(db, add_run):
    run_id = add_run()
    for _ in range(3):
        assert claim(db, lease=-HOUR).run_id == run_id
        sweep(db)
    assert claim(db) is None
    with db.begin() as session:
        run = get_run(session, run_id)
        assert run.status == "failed"
        assert "3 times" in run.error["detail"] and "worker died" in run.error["detail"]


def test_cancelling_fences_the_worker_out(db, add_run):
    run_id = add_run()
    claimed = claim(db)
    with db.begin() as session:
        cancel_run(session, get_run(session, run_id, lock=True))
    with pytest.raises(SupersededError):
        finish(db, claimed)


def test_measuring_together_waits_until_an_old_run_is_encoded_again(db, add_run):
    old, new = add_run(), add_run()
    finish(db, claim(db), encoder_version=ENCODER_VERSION - 1)
    finish(db, claim(db))
    with db.begin() as session:
        start_together(session, [old, new], Limits())
        copy = current_encoding(session, old, Limits()).id
        assert current_encoding(session, new, Limits()).id == new
    assert claim(db, "measure") is None

    reencoding = claim(db)
    assert reencoding.run_id == copy != old
    assert claim(db) is None
    finish(db, reencoding)
    joint = claim(db, "measure")
    with db.begin() as session:
        assert set(get_run(session, joint.run_id).member_sources) == {copy, new}
        delete_runs(session, [old])
    with db.begin() as session:
        assert latest_together(session, [old, new]) is None
        assert not renew(session, joint, HOUR)
