"""The API under load, on loopback: a large store, bursts of runs and pushes, a large upload.

The stored runs are copies of one real run. The large run's figures and the devices' are made up:
only their number matters here.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import httpx
import psutil
from sqlalchemy import text

from benchmarks.analysis import large_run
from payloadbench.settings import Settings
from payloadbench.store.database import Database, connect
from payloadbench.store.reports import Report, save_report
from tests.support.api import API, get, post, run_to_end, submit
from tests.support.stack import Stack, finished_run, running_stack

_COPY_RUNS = """
INSERT INTO runs (id, kind, project_id, name, named, branch, commit, search, options, status,
                  version, encoder_version, created_at, finished_at, payloads, totals, lossy,
                  notes, roots, unfilled, skipped)
SELECT 'copy' || n, kind, project_id, 'series ' || n % 100, true, 'branch' || n % 7, md5(n::text),
       'series ' || n % 100 || ' branch' || n % 7 || ' ' || md5(n::text), options, status,
       version, encoder_version, now() - (:count - n) * interval '1 minute', finished_at,
       payloads, totals, lossy, notes, roots, unfilled, skipped
FROM runs, generate_series(1, :count) AS n WHERE id = :run ORDER BY n
"""
_COPY_SIZES = """
INSERT INTO encodings
SELECT 'copy' || n, position, payload, items, format, size, '[]', messages_blob, '', values_blob
FROM encodings, generate_series(1, :count) AS n WHERE run_id = :run
"""


def main(smoke: bool) -> None:
    with running_stack() as stack:
        _large_upload(stack, 8 if smoke else 60)
        _large_store(stack, 2_000 if smoke else 100_000, repeats=5 if smoke else 60)
        with _client_for_many(stack) as client:
            _burst(client, runs=4 if smoke else 200, pages=5 if smoke else 100)
            _pushes(client, devices=3 if smoke else 50, pages=5 if smoke else 100)


def _large_upload(stack: Stack, mebibytes: int) -> None:
    api = psutil.Process(stack.pid("api"))
    peaks = []
    for size in (2, mebibytes):
        files = {f"{n}.bin": os.urandom(size * 2**20) for n in range(4)}
        with sampled(lambda: api.memory_info().rss, every=0.01) as resident:
            run = submit(stack.client, files)
        stack.client.delete(f"{API}/runs/{run['id']}").raise_for_status()
        peaks.append(f"{max(resident) / 1e6:.0f} MB for {4 * size} MiB")
    print(f"The API's peak memory during an upload: {', '.join(peaks)}   (target: no growth)")


def _large_store(stack: Stack, count: int, repeats: int) -> None:
    database = connect(Settings(database_url=stack.database_url))
    run_id = run_to_end(stack.client)["id"]
    with database.begin() as session:
        for statement in (_COPY_RUNS, _COPY_SIZES):
            session.execute(text(statement), {"count": count, "run": run_id})
    with database.kw["bind"].connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT").execute(text("VACUUM ANALYZE"))
    usual, large = _fill(database, "copy1", points=1), _fill(database, "copy2", points=10)

    print(f"With {count:,} stored runs, 95th percentile of {repeats}   (target: 100 ms)")
    for label, path in (
        ("List", "/runs"),
        ("List, a late page", "/runs?cursor=500"),
        ("List, by branch", "/runs?project=default&branch=branch3"),
        ("List, by a rare status", "/runs?status=failed"),
        ("Search, common words", "/runs?q=series 42"),
        ("Search, no match", "/runs?q=nothing"),
        ("Search, no match, 2 letters", "/runs?q=zq"),
        ("History, all series", "/history"),
        ("History, one series", "/history/series?name=series 42"),
        (f"A run of {usual:,} figures", "/runs/copy1"),
        (f"A run of {large:,} figures", "/runs/copy2"),
    ):
        _seconds(stack.client, path)
        taken = [_seconds(stack.client, path) for _ in range(repeats)]
        print(f"  {label:32}{_p95(taken) * 1000:6.0f} ms")


def _fill(database: Database, run_id: str, points: int) -> int:
    run = large_run(40, points)
    with database.begin() as session:
        save_report(session, run_id, "python", Report(run.environments[0], run.measurements))
    return len(run.measurements)


def _burst(client: httpx.Client, runs: int, pages: int) -> None:
    def start(number: int) -> str:
        payload = {"order.json": json.dumps({"id": number, "lines": [{"sku": "A", "count": 2}]})}
        return str(submit(client, payload, project="busy")["id"])

    def follow(run_id: str) -> None:
        run = get(client, f"/runs/{run_id}")
        while run["progress"]:
            run = get(client, f"/runs/{run_id}", wait=25, after=run["version"])

    began = time.perf_counter()
    with (
        ThreadPoolExecutor(runs + pages) as pool,
        sampled(lambda: _seconds(client, "/runs"), every=0.2) as listings,
    ):
        ids = list(pool.map(start, range(runs)))
        followers = pool.map(follow, (ids * pages)[-pages:])
        asked = time.perf_counter()
        run_to_end(client, project="quiet")
        quiet = time.perf_counter() - asked
        done = sum(finished_run(client, run_id)["status"] == "done" for run_id in ids)
        list(followers)
    print(f"{runs} size runs at once, while {pages} pages follow their progress:")
    print(f"  {done} finished, in {time.perf_counter() - began:.0f} s   (target: all)")
    print(f"  Another project's run took {quiet:.1f} s   (target: not starved)")
    print(f"  Listing meanwhile, 95th percentile: {_p95(listings) * 1000:.0f} ms")


def _pushes(client: httpx.Client, devices: int, pages: int) -> None:
    """All to one run, whose row each push locks and each page waits on."""
    run = run_to_end(client)
    path = f"/runs/{run['id']}"
    bearer = {"Authorization": f"Bearer {post(client, f'{path}/device-links', {})['token']}"}
    results = [
        {"payload": size["payload"], "format": size["format"], "codec": f"app/{size['format']}"}
        | {"metric": metric, "unit": "ns", "samples": [90, 100, 110] * 2}
        for size in run["sizes"]
        for metric in ("decode", "decode_read", "encode", "build_encode")
    ]

    def push(number: int) -> float:
        body = {"pushId": str(number), "device": {"model": f"Phone {number}"}, "results": results}
        began = time.perf_counter()
        client.post(f"{API}{path}/device-results", json=body, headers=bearer).raise_for_status()
        return time.perf_counter() - began

    def follow(seen: dict[str, Any]) -> None:
        deadline = time.monotonic() + 300
        while len(seen["environments"]) < devices:
            if time.monotonic() > deadline:
                raise TimeoutError("A page never saw every device.")
            seen = get(client, path, wait=25, after=seen["version"])

    with ThreadPoolExecutor(devices + pages) as pool:
        followers = pool.map(follow, [run] * pages)
        began = time.perf_counter()
        taken = list(pool.map(push, range(devices)))
        list(followers)
        seen_after = time.perf_counter() - began
        stored = len(get(client, path)["measurements"])
    print(f"{devices} devices push to one run at once, while {pages} pages follow it:")
    print(f"  {stored} of {devices * len(results)} figures stored; slowest push {max(taken):.1f} s")
    print(f"  Every page had every device after {seen_after:.1f} s")


def _client_for_many(stack: Stack) -> httpx.Client:
    limits = httpx.Limits(max_connections=None)
    return httpx.Client(base_url=stack.url, timeout=120, limits=limits, trust_env=False)


def _seconds(client: httpx.Client, path: str) -> float:
    began = time.perf_counter()
    client.get(API + path).raise_for_status()
    return time.perf_counter() - began


def _p95(values: list[float]) -> float:
    return sorted(values)[int(0.95 * (len(values) - 1) + 0.5)]


@contextmanager
def sampled(read: Callable[[], float], every: float) -> Iterator[list[float]]:
    values, over = [read()], threading.Event()

    def sample() -> None:
        while not over.wait(every):
            values.append(read())

    with ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sample)
        try:
            yield values
        finally:
            over.set()
        sampling.result()
