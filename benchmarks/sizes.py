"""How long the sizes of all formats take for 1.2 MB and 12 MB of records, and the memory."""

import json
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from payloadbench.prepare.events import Encoded, Job, Upload
from payloadbench.prepare.pipeline import prepare


def records(size: int) -> bytes:
    words = Words("sizes")
    count = size // len(json.dumps(member(words, 0), separators=(",", ":")))
    members = [member(words, index) for index in range(count)]
    return json.dumps({"members": members}, separators=(",", ":")).encode()


def measure(content: bytes) -> tuple[float, int, int]:
    start = time.perf_counter()
    events = prepare(Job([Upload("members.json", content)]))
    formats = sum(isinstance(event, Encoded) for event in events)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024), formats


def main(smoke: bool) -> None:
    seconds = []
    spawn = multiprocessing.get_context("spawn")
    for size in (20_000, 200_000) if smoke else (1_200_000, 12_000_000):
        content = records(size)
        with ProcessPoolExecutor(1, spawn) as pool:
            elapsed, peak, formats = pool.submit(measure, content).result()
        seconds.append(elapsed)
        print(
            f"{len(content) / 1e6:.1f} MB, {formats} formats: {elapsed:.1f} s, {peak / 1e6:.0f} MB"
        )
    print("Targets: 1 MB in 3 s; 12 MB in 30 s and 1,500 MB.")
    print(f"Ten times the input took {seconds[1] / seconds[0]:.1f} times as long (target: 12).")
