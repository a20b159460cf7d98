"""The time and memory that all deliveries add to the sizes of 4,000 and 400,000 messages."""

import os
import sys
import time
from contextlib import suppress

import psutil

from benchmarks.load import sampled
from benchmarks.many_messages import events
from payloadbench.compression import COMPRESSORS
from payloadbench.delivery.measure import MOST_MESSAGES
from payloadbench.delivery.survey import Survey
from payloadbench.limits import Limits
from payloadbench.prepare.events import Encoded, Job, Upload
from payloadbench.prepare.pipeline import prepare
from payloadbench_worker.compressing import measure_deliveries


def _resident() -> int:
    """Of this process and its helpers."""
    total = 0
    for each in (psutil.Process(), *psutil.Process().children()):
        with suppress(psutil.Error):
            # Between its fork and its start, a helper shows its parent's memory.
            if each.pid == os.getpid() or each.cmdline() != psutil.Process().cmdline():
                total += each.memory_info().rss
    return total


def main(smoke: bool) -> None:
    targets = {4_000: "3 s", 400_000: "10 s and 300 MB"}
    for count, target in ({200: "none"} if smoke else targets).items():
        content = events(count)
        # The larger one is over the default limit.
        job = Job([Upload("events.jsonl", content)], limits=Limits(max_payload_bytes=len(content)))
        survey, seconds, held = Survey(job.options.levels), 0.0, 0
        for event in prepare(job, compress=False):
            if isinstance(event, Encoded):
                # Deliveries only copy these, and making them would take minutes.
                event.size.compressed = dict.fromkeys(COMPRESSORS, 0)
                start = time.perf_counter()
                survey.add(event.size, event.bundle.messages)
                seconds += time.perf_counter() - start
                kept = event.bundle.messages[:MOST_MESSAGES]
                held += sum(map(sys.getsizeof, kept))
        start, cpu = time.perf_counter(), sum(os.times()[:4])
        before = _resident()
        with sampled(_resident, every=0.1) as resident:
            found, _ = measure_deliveries(survey)
        seconds += time.perf_counter() - start
        print(
            f"{count:,} messages: {len(found.items)} figures in {seconds:.1f} s "
            f"({sum(os.times()[:4]) - cpu:.1f} s of CPU) and "
            f"{(held + max(resident) - before) / 1e6:.0f} MB more   (target: {target})"
        )
        print(*found.notes, sep="\n", end="\n" * bool(found.notes))
