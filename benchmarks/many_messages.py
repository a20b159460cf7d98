"""Uploads of many small messages, against the first release, and a small run beside two of them.

The release is taken from this repository's history. It runs on the same libraries, straight after
us, and must give the same sizes.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.load import sampled
from payloadbench.examples.parcels import scans
from tests.support.api import API, get, run_to_end, submit
from tests.support.stack import Stack, eventually, running_stack

_RELEASE = "457ea59"


class Moment(NamedTuple):
    seconds: float
    # Of all of the stack's processes.
    cpu: float


class Taken(NamedTuple):
    first: Moment
    uncompressed: Moment
    all: Moment
    peak: int
    sizes: dict[str, Any]


def events(count: int) -> bytes:
    return "".join(json.dumps(scan, separators=(",", ":")) + "\n" for scan in scans(count)).encode()


def main(smoke: bool) -> None:
    targets = {2_000: "none"} if smoke else {40_000: "0.5", 150_000: "0.5, in 600 MB"}
    with running_stack() as stack, _released() as release:
        for count, target in targets.items():
            content = events(count)
            ours, theirs = _timed(stack, content), _timed(release, content)
            assert theirs.sizes.items() <= ours.sizes.items(), "The release gives other sizes"
            print(f"{count:,} events, {len(content) / 1e6:.1f} MB")
            print(f"  now:     {_described(ours)}\n  {_RELEASE}: {_described(theirs)}")
            first, last = (
                ours.first.seconds / theirs.first.seconds,
                ours.all.seconds / theirs.all.seconds,
            )
            print(f"  The first size in {first:.2f} of its time   (target: 1)")
            print(f"  All sizes in {last:.2f} of its time   (target: {target})")
        beside = _small_beside_two(stack, events(min(targets)))
    print(f"A small run beside two large ones: {beside:.1f} s   (target: 3 s)")


@contextmanager
def _released() -> Iterator[Stack]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", _RELEASE])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        parts = (str(Path(folder, name)) for name in ("core", "api", "worker", "cli"))
        with running_stack(env={"PYTHONPATH": os.pathsep.join(parts)}) as stack:
            yield stack


def _timed(stack: Stack, content: bytes) -> Taken:
    _settle(stack)
    worker, spent = psutil.Process(stack.pid("worker")), dict[int, float]()
    # When there were first so many sizes, and so many compressed ones.
    sized, compressed = dict[int, Moment](), dict[int, Moment]()
    with sampled(lambda: _busiest_child(worker), every=0.25) as resident:
        start, cpu = time.perf_counter(), _cpu(stack, spent)
        run = submit(stack.client, {"events.jsonl": content})
        while run["progress"]:
            run = get(stack.client, f"/runs/{run['id']}", wait=60, after=run["version"])
            now = Moment(time.perf_counter() - start, _cpu(stack, spent) - cpu)
            sized.setdefault(len(run["sizes"]), now)
            compressed.setdefault(sum(bool(size["compressed"]) for size in run["sizes"]), now)
    assert run["status"] == "done" and not run["skipped"], run["error"] or run["skipped"]
    stack.client.delete(f"{API}/runs/{run['id']}").raise_for_status()
    sizes = {size["format"]: (size["bytes"], size["compressed"]) for size in run["sizes"]}
    first = sized[min(filter(None, sized))]
    return Taken(first, sized[len(sizes)], compressed[len(sizes)], int(max(resident)), sizes)


def _cpu(stack: Stack, spent: dict[int, float]) -> float:
    """`spent` remembers the processes that have ended."""
    for process in psutil.Process(stack.up.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            spent[process.pid] = sum(process.cpu_times()[:2])
    return sum(spent.values())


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
        f"the first size after {taken.first.seconds:.1f} s, {len(taken.sizes)} uncompressed "
        f"{taken.uncompressed.seconds:.1f} s, all {taken.all.seconds:.1f} s "
        f"({taken.all.cpu:.1f} s of CPU); {taken.peak / 1e6:.0f} MB"
    )
