"""How long measuring takes: 50 kB on both runtimes, and a codec against pyperf's defaults.

The times include preparing the payload, but not the queue or the database.
"""

import time

from benchmarks.handwritten import under_pyperf
from payloadbench_worker.conductor.conduct import conduct
from payloadbench_worker.conductor.events import Dropped, Measured
from payloadbench_worker.conductor.plan import Plan
from tests.support.measuring import cases_of, people

TARGETS = {"quick": 30, "standard": 94}


def run(payloads: dict[str, str], profile: str, codecs: list[str]) -> float:
    """Prints the profile's times, and returns Python's seconds for one codec and metric."""
    began = time.monotonic()
    cases = cases_of(payloads)
    first, parts, each, latest = None, [], 0.0, {}
    for runtime in ("python", "node"):
        started, timed = time.monotonic(), set()
        for event in conduct(Plan(runtime, cases, profile, codecs)):
            assert not isinstance(event, Dropped), event
            if isinstance(event, Measured):
                first = first or time.monotonic() - began
                times = [m for m in event.measurements if m.unit == "ns"]
                timed |= {(m.codec, m.metric) for m in times}
                latest |= {(m.codec, m.format, m.metric): m for m in times}
        took = time.monotonic() - started
        parts.append(f"{runtime} {took:.1f} s")
        each = each or took / len(timed)
    unsteady = sum(flag.kind == "unsteady" for m in latest.values() for flag in m.flags)
    print(
        f"{profile}: {time.monotonic() - began:.1f} s (target {TARGETS[profile]}; "
        f"{', '.join(parts)}); first timings after {first:.1f} s (target 10); "
        f"{unsteady} of {len(latest)} timings unsteady (target: 1 in 10)",
        flush=True,
    )
    return each


def main(smoke: bool) -> None:
    payloads = {"people.json": people(2 if smoke else 260)}
    codecs = ["*/json"] if smoke else []
    print(f"Payload: {len(payloads['people.json'].encode()):,} bytes")
    run(payloads, "quick", codecs)
    ours = run(payloads, "standard", codecs)
    with under_pyperf.workspace(payloads) as folder:
        began = time.monotonic()
        options = ["--debug-single-value"] if smoke else []
        under_pyperf.run(folder, "json", "people.json", "decode_read", options)
        theirs = time.monotonic() - began
    print(
        f"One Python codec and metric on standard: {ours:.2f} s against pyperf's {theirs:.1f} s, "
        f"{theirs / ours:.0f} times less (target 15, aim for 30)"
    )
