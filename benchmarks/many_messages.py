"""Uploads of many small messages through a real worker, and a small run beside two of them.

With BENCH_BASE set to the folder of another checkout, that one's code is timed too, on the same
libraries, and its sizes must be the same.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.load import sampled
from payloadbench.examples.parcels import scans
from tests.support.api import API, get, run_to_end, submit
from tests.support.prepared import USUAL_FORMATS
from tests.support.stack import Stack, eventually, running_stack


class Taken(NamedTuple):
    # Seconds from the upload.
    first: float
    uncompressed: float
    all: float
    peak: int
    sizes: list[dict[str, Any]]


def events(count: int) -> bytes:
    return "".join(json.dumps(scan, separators=(",", ":")) + "\n" for scan in scans(count)).encode()


def main(smoke: bool) -> None:
    uploads = {count: events(count) for count in ((2_000,) if smoke else (40_000, 150_000))}
    with running_stack() as stack:
        ours = {count: _timed(stack, content) for count, content in uploads.items()}
        beside = _small_beside_two(stack, uploads[min(uploads)])
    theirs = {}
    if base := os.environ.get("BENCH_BASE"):
        folders = (str(Path(base, name).resolve()) for name in ("core", "api", "worker", "cli"))
        with running_stack(env={"PYTHONPATH": os.pathsep.join(folders)}) as stack:
            theirs = {count: _timed(stack, content) for count, content in uploads.items()}
    for count, taken in ours.items():
        print(f"{count:,} events, {len(uploads[count]) / 1e6:.1f} MB: {_described(taken)}")
        if other := theirs.get(count):
            assert taken.sizes == other.sizes, "The two checkouts give different sizes"
            print(f"  {base}: {_described(other)}")
            print(f"  Ours take {taken.all / other.all:.2f} of its time   (target: 0.5 of 457ea59)")
    print("Target: 150,000 in 600 MB, for the child and its helpers.")
    print(f"A small run beside two large ones: {beside:.1f} s   (target: 3 s)")


def _timed(stack: Stack, content: bytes) -> Taken:
    _settle(stack)
    worker, reached = psutil.Process(stack.pid("worker")), dict[int, float]()
    with sampled(lambda: _busiest_child(worker), every=0.25) as resident:
        start = time.perf_counter()
        run = submit(stack.client, {"events.jsonl": content})
        while len(reached) < 3:
            assert run["progress"], run["error"]
            run = get(stack.client, f"/runs/{run['id']}", wait=60, after=run["version"])
            whole = len(run["sizes"]) == len(USUAL_FORMATS)
            packed = whole and all(size["compressed"] for size in run["sizes"])
            for stage in range(bool(run["sizes"]) + whole + packed):
                reached.setdefault(stage, time.perf_counter() - start)
    stack.client.delete(f"{API}/runs/{run['id']}").raise_for_status()
    sizes = [{key: size[key] for key in ("format", "bytes", "compressed")} for size in run["sizes"]]
    return Taken(reached[0], reached[1], reached[2], int(max(resident)), sizes)


def _busiest_child(worker: psutil.Process) -> int:
    """Resident bytes, with all that it has started."""
    with suppress(psutil.Error):
        trees = ([child, *child.children(recursive=True)] for child in worker.children())
        return max((sum(each.memory_info().rss for each in tree) for tree in trees), default=0)
    return 0


def _small_beside_two(stack: Stack, content: bytes) -> float:
    _settle(stack)
    large = [submit(stack.client, {"events.jsonl": content}, project=name) for name in "ab"]
    for run in large:
        eventually(lambda run=run: get(stack.client, f"/runs/{run['id']}")["sizes"], "a size")
    start = time.perf_counter()
    assert run_to_end(stack.client, project="c")["status"] == "done"
    return time.perf_counter() - start


def _settle(stack: Stack) -> None:
    """Leaves the worker idle, with its next child started."""
    run_to_end(stack.client)
    time.sleep(3)


def _described(taken: Taken) -> str:
    return (
        f"the first size after {taken.first:.1f} s, all uncompressed {taken.uncompressed:.1f} s, "
        f"all {taken.all:.1f} s; {taken.peak / 1e6:.0f} MB"
    )
