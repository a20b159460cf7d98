"""How soon a capture of 2,000 entries and 50 endpoints has its table, and who waits for it."""

import time

import httpx

from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from tests.support.api import get, run_to_end, submit
from tests.support.captures import call, har
from tests.support.stack import finished_run, running_stack


def capture(entries: int, endpoints: int) -> str:
    """Each endpoint answers with one to five members, and every other one with gzip."""
    words, calls = Words("endpoints"), []
    for index in range(entries):
        kind = index % endpoints
        body = {f"list{kind}": [member(words, index + n) for n in range(1 + kind % 5)]}
        calls.append(call(f"/api/list{kind}/{index}", body, coding="gzip" * (kind % 2)))
    return str(har(*calls))


def small_run_seconds(client: httpx.Client) -> float:
    # The worker starts its next child meanwhile.
    time.sleep(2)
    start = time.perf_counter()
    run_to_end(client)
    return time.perf_counter() - start


def main(smoke: bool) -> None:
    entries, endpoints = (40, 4) if smoke else (2000, 50)
    content = capture(entries, endpoints)
    with running_stack() as stack:
        client = stack.client
        alone = small_run_seconds(client)
        time.sleep(2)
        start = time.perf_counter()
        run = submit(client, {"app.har": content}, split="endpoint")
        beside = small_run_seconds(client)
        status = get(client, f"/runs/{run['id']}")["status"]
        finished_run(client, run["id"])
        rows = get(client, f"/runs/{run['id']}/endpoints")["items"]
        seconds = time.perf_counter() - start
    whole = sum(row["saves"] is not None for row in rows)
    print(f"{entries:,} entries, {len(content) / 1e6:.1f} MB: {whole} of {endpoints} rows")
    print(f"The table took {seconds:.1f} s (target: 20).")
    print(f"A small run took {alone:.1f} s alone, and {beside:.1f} s beside the capture, which")
    print(f"was {status} when that run ended (target: running).")
