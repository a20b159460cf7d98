import re

from tests.support.api import get, submit
from tests.support.stack import eventually, run_cli


def test_two_workers_share_a_queue_with_only_the_urls_in_common(start_stack):
    stack = start_stack(worker=False)

    def workers():
        return get(stack.client, "/workers")["items"]

    examined = run_cli("doctor", env=stack.env)
    assert examined.returncode == 2
    assert re.search(r"PROBLEM +measure queue +workers: 0", examined.stdout)

    # The second prepares nothing, so what it measures must reach it through Postgres.
    stack.add_worker().wait_until(lambda: len(workers()) == 1, "it reported")
    stack.add_worker("--queue=measure").wait_until(lambda: len(workers()) == 2, "it reported")
    runs = [submit(stack.client, profile="thorough", codecs="python/orjson") for _ in range(2)]

    def both_are_measuring():
        status = get(stack.client, "/workers")
        running = {queue["name"]: queue["running"] for queue in status["queues"]}
        tasks = [worker["tasks"] for worker in status["items"]]
        return running == {"prepare": 0, "measure": 2} and tasks == [1, 1]

    eventually(both_are_measuring, "each worker to measure one run")
    for run in runs:
        address = f"/runs/{run['id']}"
        eventually(lambda at=address: get(stack.client, at)["measurements"], "timings", 600)

    examined = run_cli("doctor", env=stack.env)
    assert examined.returncode == 0, examined.stdout


def test_doctor_names_servers_that_do_not_answer(home):
    env = {
        "DATABASE_URL": f"postgresql://me:secret@/none?host={home}",
        "REDIS_URL": f"unix://{home}/none.sock",
    }
    result = run_cli("doctor", env=env)
    assert result.returncode == 2
    assert re.findall(r"PROBLEM +(\w+)", result.stdout) == ["broker", "database"]
    assert "secret" not in result.stdout + result.stderr
