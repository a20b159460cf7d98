"""The client commands and the gate, against a real server that requires sign-in."""

import json
import select
import socket
import threading
from contextlib import suppress
from xml.etree import ElementTree

import httpx
import psycopg
import pytest
import yaml

from tests.client.shop import documented

GO_RESULTS = "".join(f"BenchmarkOrder-8 1000 {ns} ns/op 96 B/op\n" for ns in (210, 200, 190))


@pytest.mark.slow
def test_a_repositorys_life(connected_shop, team):
    shop = connected_shop
    shop.git("switch", "--create", "early")
    assert "main has no finished run named 'orders'" in shop.payloadbench("submit", exits=2).stdout

    shop.git("switch", "main")
    baseline = shop.result("submit", exits=0)["run"]
    assert (baseline["branch"], baseline["commit"]) == ("main", shop.git("rev-parse", "HEAD"))

    # Main moves on, which must not count against branches that left it earlier.
    shop.change(items=[])
    shop.commit()
    shop.script(documented("ci.md", "sh")[1], exits=0)

    shop.git("switch", "early")
    shop.change("string coupon = 4; // Not in use yet.")
    shop.commit()
    harmless = shop.result("submit", exits=0)["gate"]
    assert harmless["baseline"]["id"] == baseline["id"]
    assert harmless["baseline_note"].endswith("the merge base.")
    assert harmless["unfilled"] == ["coupon"]

    shop.bloat()
    shop.commit()
    bloated = shop.result("submit", exits=1)
    assert bloated["gate"]["summary"] == documented("ci.md", "text")[0].strip()
    head = bloated["run"]["id"]

    links = {"BASE": baseline["url"], "HEAD": head}
    compared = shop.script(documented("cli.md", "sh")[1], exits=0, env=links).stdout
    assert "+  string gift_note = 5;" in compared
    assert "<svg" in (shop.folder / "report.html").read_text()
    assert team.client.get(f"/api/v1/runs/{head}/gate").json() == bloated["gate"]

    series = {"name": "orders", "project": baseline["project"], "branch": "main"}
    history = team.client.get("/api/v1/history/series", params=series).json()
    assert history["branches"] == ["early", "main"]
    assert [point["changed"] for point in history["points"]] == [False, True]
    before, after = (point["sizes"][0] for point in history["points"])
    assert after["change"] == after["bytes"] - before["bytes"] < 0
    listed = team.client.get("/api/v1/history", params={"project": baseline["project"]}).json()
    assert [(each["name"], each["runs"]) for each in listed["items"]] == [("orders", 5)]

    team.client.delete(f"/api/v1/runs/{baseline['id']}").raise_for_status()
    assert team.client.get(f"/api/v1/runs/{head}/gate").json()["status"] == "error"


@pytest.mark.slow
def test_the_recipes_for_github_gitlab_and_curl(connected_shop):
    shop = connected_shop
    server = {"url": shop.env["PAYLOADBENCH_URL"], "api_key": shop.env["PAYLOADBENCH_API_KEY"]}
    assert "Passed 1 budget" in shop.action(exits=0, env={"GITHUB_REF_NAME": "main"}, **server)
    shop.git("switch", "--create", "gift")
    shop.bloat()
    shop.commit()
    assert "gift_note" in shop.script(documented("ci.md", "sh")[2], exits=1).stdout

    shop.git("switch", "--detach")
    job = yaml.safe_load(documented("ci.md", "yaml")[1])["payloadbench"]
    request = {"CI_COMMIT_REF_NAME": "gift", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    shop.script("\n".join(job["script"]), exits=1, env=request)
    report = ElementTree.parse(shop.folder / job["artifacts"]["reports"]["junit"])
    (failure,) = report.findall(".//failure")
    assert "gift_note" in failure.get("message")


@pytest.mark.slow
def test_an_old_baseline_is_encoded_again_and_time_is_measured_together(connected_shop, team):
    shop = connected_shop
    baseline = shop.result("submit", exits=0)["run"]["id"]
    with psycopg.connect(team.database_url) as database:
        database.execute("UPDATE runs SET encoder_version = 0 WHERE id = %s", [baseline])
        smaller = "(size::jsonb || '{\"bytes\": 10}')::json"
        database.execute(f"UPDATE encodings SET size = {smaller} WHERE run_id = %s", [baseline])
    shop.git("switch", "--create", "same")
    same = shop.result("submit", exits=0)["gate"]
    assert "encoded again" in same["baseline_note"]
    assert same["baseline"]["id"] == baseline

    # Uncommitted, and far too much for any noise to hide.
    shop.change(items=[{"sku": f"SKU-{n}", "count": n + 1} for n in range(300)])
    rules = ["--max-growth=1e9", "--budget=protobuf=99999", "--max-time-growth=50"]
    slower = shop.result("submit", "--codecs=python/protobuf", *rules, exits=1)
    assert slower["run"]["commit"].endswith("-dirty")
    assert {check["kind"] for check in slower["gate"]["checks"] if check["status"] == "fail"} == {
        "time"
    }


def test_the_documented_submit_list_and_import(connected_shop, team):
    shop = connected_shop
    printed = shop.script(documented("cli.md", "sh")[0], exits=0).stdout
    (run,) = json.loads(shop.payloadbench("list", "--format=json", exits=0).stdout)["items"]
    assert run["url"] in printed
    assert "less than today's 114 B" in printed

    shop.write("bench.txt", GO_RESULTS)
    assert "--map" in shop.payloadbench("import", run["id"], "bench.txt", exits=2).stderr
    shop.script(documented("importing.md", "sh")[0], exits=0, env={"RUN": run["id"]})
    shop.write("bench.txt", GO_RESULTS.replace("96", "64"))
    assert "remembered" in shop.payloadbench("import", run["id"], "bench.txt", exits=0).stdout
    stored = team.client.get(f"/api/v1/runs/{run['id']}").json()["measurements"]
    assert [(m["codec"], m["metric"], m["value"], m["n"]) for m in stored] == [
        ("go/sonic", "decode_read", 200, 3),
        ("go/sonic", "memory_allocated", 64, 3),
    ]
    wrong = shop.payloadbench("import", run["id"], "bench.txt", "--map=* => format=yaml", exits=2)
    assert "BenchmarkOrder, format: 'yaml' is not a known format" in wrong.stderr


def test_a_wrong_key_or_a_broken_file_exits_with_2(connected_shop):
    refused = connected_shop.payloadbench("submit", exits=2, env={"PAYLOADBENCH_API_KEY": "wrong"})
    assert "revoked" in refused.stderr and "is in PAYLOADBENCH_API_KEY" in refused.stderr
    connected_shop.write("samples/order.json", "{")
    assert "order.json, line 1" in connected_shop.payloadbench("submit", exits=2).stdout


def test_an_upload_whose_answer_is_lost_makes_one_run(connected_shop, team):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        lost = []
        arguments = (listener, httpx.URL(team.url).port, lost)
        threading.Thread(target=relay, args=arguments, daemon=True).start()
        through = {"PAYLOADBENCH_URL": f"http://127.0.0.1:{listener.getsockname()[1]}"}
        run = connected_shop.result("submit", exits=0, env=through)["run"]
    assert lost[0].startswith(b"HTTP/1.1 202")
    listed = team.client.get("/api/v1/runs", params={"project": run["project"]}).json()
    assert [each["id"] for each in listed["items"]] == [run["id"]]


def relay(listener, port, lost):
    """Pass connections on, but hang up on the first as soon as its answer starts."""
    with suppress(OSError):
        while True:
            with (
                listener.accept()[0] as client,
                socket.create_connection(("127.0.0.1", port)) as api,
            ):
                other = {client: api, api: client}
                while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                    if source is api and not lost:
                        lost.append(data)
                        break
                    other[source].sendall(data)
