import re

from tests.support.stack import eventually, finished_run, run_cli


def test_two_workers_share_a_queue_with_only_the_urls_in_common(start_stack):
    stack = start_stack(worker=False)

    def workers():
        return stack.client.get("/api/v1/workers").json()["items"]

    examined = run_cli("doctor", env=stack.env)
    assert examined.returncode == 2
    assert re.search(r"PROBLEM +measure queue +workers: 0", examined.stdout)

    # One prepares and the other measures, so a run's bundles must pass between their homes.
    stack.add_worker("--queue=prepare")
    stack.add_worker("--queue=measure")
    eventually(lambda: len(workers()) == 2, "both workers")
    options = {"profile": "quick", "codecs": "python/orjson"}
    reply = stack.client.post("/api/v1/runs", files={"payload": ("a.json", b"[1]")}, data=options)
    run = finished_run(stack.client, reply.raise_for_status().json()["id"])
    assert run["status"] == "done"
    assert {row["codec"] for row in run["measurements"]} == {"python/orjson"}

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
