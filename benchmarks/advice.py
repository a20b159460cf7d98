"""How long advice on every schema language takes, for 4,000 messages and for ten times as many."""

import time
from statistics import median

from benchmarks.many_messages import events
from payloadbench.prepare.events import Job, Upload
from payloadbench.tuning.advising import advise


def timed(count: int, repeats: int) -> float:
    job, seconds = Job([Upload("events.jsonl", events(count))]), []
    for _ in range(repeats):
        start = time.perf_counter()
        advice = advise(job)
        seconds.append(time.perf_counter() - start)
    print(f"{count:,} messages: {len(advice.items)} pieces of advice in {median(seconds):.2f} s")
    return median(seconds)


def main(smoke: bool) -> None:
    count, repeats = (100, 1) if smoke else (4_000, 3)
    few, many = timed(count, repeats), timed(10 * count, repeats)
    print("Target: 4,000 messages in 2 s.")
    print(f"Ten times the messages took {many / few:.1f} times as long (target: 12).")
