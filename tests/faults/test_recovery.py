"""An accepted run is never lost, never stuck and never counted twice."""

import os
import signal
from contextlib import suppress

import psutil
import pytest
import redis

from payloadbench.store.broker import open_broker, wake
from tests.support.api import API, get, post, problem, run_to_end, submit
from tests.support.processes import descendants, wait_until_gone
from tests.support.stack import eventually, finished_run, running_stack

pytestmark = pytest.mark.slow

TIMED = {"profile": "standard", "codecs": "python/json"}


@pytest.fixture(scope="module")
def shared_stack():
    with running_stack(env={"PAYLOADBENCH_LEASE_SECONDS": 6}) as stack:
        yield stack


@pytest.fixture
def stack(shared_stack):
    shared_stack.wait_until_healthy()
    return shared_stack


@pytest.fixture(scope="module")
def undisturbed(shared_stack):
    return run_to_end(shared_stack.client, **TIMED)


def offspring(stack, word=""):
    found = []
    for process in descendants(stack.pid("worker")):
        with suppress(psutil.Error):
            if process.name() != "bwrap" and word in " ".join(process.cmdline()):
                found.append(process)
    return found


def conductors(stack):
    """A child that prepares has a module to preload at the end of its command."""
    found = []
    for child in offspring(stack, "payloadbench_worker.child"):
        with suppress(psutil.Error):
            if child.cmdline()[-1].isdigit() and child.parent() not in found:
                found.append(child)
    return found


def in_mid_run(stack):
    """A run with some rounds stored, whose conductor is paused so that it cannot end early."""
    run = submit(stack.client, **TIMED)
    while not run["measurements"]:
        assert run["progress"], run["error"]
        run = get(stack.client, f"/runs/{run['id']}", wait=30, after=run["version"])
    conductor = conductors(stack)[0]
    conductor.suspend()
    return run["id"], conductor


def resume(process):
    with suppress(psutil.NoSuchProcess):
        process.resume()


def assert_whole(stack, run_id, undisturbed):
    def keys(run):
        return sorted((m["codec"], m["format"], m["metric"], m["n"]) for m in run["measurements"])

    stack.wait_until_healthy()
    run = finished_run(stack.client, run_id)
    assert (run["status"], run["skipped"]) == ("done", undisturbed["skipped"])
    assert run["sizes"] == undisturbed["sizes"]
    assert keys(run) == keys(undisturbed) != []


def test_a_killed_worker(stack, undisturbed):
    run_id, _ = in_mid_run(stack)
    family = offspring(stack)
    stack.kill("worker")
    wait_until_gone(family)
    assert_whole(stack, run_id, undisturbed)


def test_a_stopped_worker_hands_its_task_back(stack, undisturbed):
    run_id, _ = in_mid_run(stack)
    family = offspring(stack)
    stack.kill("worker", signal.SIGTERM)
    wait_until_gone(family)
    assert "outcome='released'" in stack.log("worker")
    assert_whole(stack, run_id, undisturbed)


def test_a_killed_api_and_a_restarted_database(stack, undisturbed):
    run_id, conductor = in_mid_run(stack)
    stack.kill("api")
    # Immediate shutdown: the next start recovers as after a crash.
    stack.kill("postgres", signal.SIGQUIT)
    resume(conductor)
    assert_whole(stack, run_id, undisturbed)


def test_a_broker_that_is_away_and_comes_back_empty(stack):
    os.kill(stack.pid("redis"), signal.SIGSTOP)
    try:
        assert "broker" in problem(stack.client.get(f"{API}/health"), 503)
        run = submit(stack.client)
    finally:
        stack.kill("redis")
    assert finished_run(stack.client, run["id"])["status"] == "done"


def test_messages_that_are_delivered_again(stack, undisturbed):
    run_id, conductor = in_mid_run(stack)
    with open_broker(stack.redis_url) as broker:
        wake(broker, ["prepare", "measure"] * 5)
    with redis.Redis.from_url(stack.redis_url) as queues:
        eventually(lambda: not queues.exists("prepare", "measure"), "the messages to be taken")
    assert conductors(stack) == [conductor]
    resume(conductor)
    assert_whole(stack, run_id, undisturbed)


def test_a_child_that_keeps_dying_fails_its_run_after_three_attempts(stack):
    run_id = submit(stack.client, **TIMED | {"profile": "thorough"})["id"]
    for _ in range(3):
        child = eventually(lambda: conductors(stack), "a conductor")[0]
        child.kill()
        wait_until_gone([child])
    run = finished_run(stack.client, run_id)
    assert (run["status"], run["error"]["title"]) == ("failed", "Gave up after 3 attempts")
    assert "python" in run["error"]["detail"] and "killed" in run["error"]["detail"]
    assert run["sizes"]


def test_sizes_pass_timings_that_wait_their_turn_and_cancelling_kills(stack):
    run_id, conductor = in_mid_run(stack)
    family = [conductor, *conductor.children(recursive=True)]
    second = submit(stack.client, **TIMED)["id"]
    assert run_to_end(stack.client)["status"] == "done"

    def label():
        return get(stack.client, f"/runs/{second}")["progress"]["label"]

    eventually(lambda: "another run's timings" in label(), "the second run to wait")
    assert conductors(stack) == [conductor]
    stack.client.delete(f"{API}/runs/{second}").raise_for_status()
    cancelled = post(stack.client, f"/runs/{run_id}/cancel")
    wait_until_gone(family)
    assert cancelled["status"] == "cancelled" and cancelled["measurements"]
    assert get(stack.client, f"/runs/{run_id}") == cancelled


def test_work_that_never_ends_runs_out_of_time(start_stack):
    stack = start_stack(env={"PAYLOADBENCH_PREPARE_SECONDS": 1})
    [spare] = offspring(stack, "payloadbench_worker.child")
    spare.suspend()
    run = run_to_end(stack.client)
    assert "PAYLOADBENCH_PREPARE_SECONDS" in run["error"]["detail"]
    wait_until_gone([spare])


def test_a_run_accepted_before_any_worker_exists_is_measured_by_the_first(start_stack):
    stack = start_stack(worker=False)
    run_id = submit(stack.client, **TIMED | {"profile": "quick"})["id"]
    stack.add_worker("--queue=prepare")
    eventually(lambda: get(stack.client, f"/runs/{run_id}")["sizes"], "the sizes")
    stack.add_worker("--queue=measure")
    run = finished_run(stack.client, run_id)
    assert run["status"] == "done"
    assert {found["codec"] for found in run["measurements"]} == {"python/json"}
