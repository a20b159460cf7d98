"""Each runtime's timings against ratios that are known roughly beforehand.

A miss means that something else is timed than is said: a read that was optimised away, say, or a
whole file in place of one message. A smoke run leaves out the optional runtimes.
"""

from math import inf

from payloadbench_cli.setup import parts
from payloadbench_worker.runtimes.base import Runtime
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure, people

ONE_RECORD, MANY_RECORDS = people(1), people(500)
ONE_MESSAGE = people(10)
MANY_MESSAGES = "\n".join([ONE_MESSAGE] * 100)


def growth(runtime: Runtime, codec: str, small: str, large: str, profile: str) -> dict[str, float]:
    """How many times longer each operation takes on the larger payload, in the same rounds."""
    cases = cases_of({"small.jsonl": small, "large.jsonl": large})
    outcome = measure(runtime, cases, profile=profile, codecs=[codec])
    assert not outcome.skipped, outcome.skipped
    return {
        each.metric: outcome.one(codec, each.metric, payload="large.jsonl").value / each.value
        for each in outcome.all(payload="small.jsonl", unit="ns")
    }


def report(what: str, ratio: float, low: float, high: float) -> None:
    verdict = "" if low < ratio < high else "  MISSED"
    print(f"{what}: {ratio:.3g} times (target: {low:g} to {high:g}){verdict}", flush=True)


def main(smoke: bool) -> None:
    for runtime in RUNTIMES.values():
        if runtime.id in parts.OPTIONAL_RUNTIMES:
            if smoke:
                continue
            parts.set_up(parts.optional_runtime(runtime.id))
        first = {codec.format: codec.id for codec in reversed(runtime.codecs())}
        found = growth(runtime, first["json"], ONE_MESSAGE, MANY_MESSAGES, "quick")
        report(f"{first['json']}, a message of 100 against alone", found["decode_read"], 0.1, 10)
        if runtime.id == "rust":
            # The verifier's work grows with the buffer.
            first["flatbuffers"] = "rust/flatbuffers-unchecked"
        if codec := first.get("flatbuffers"):
            found = growth(runtime, codec, ONE_RECORD, MANY_RECORDS, "standard")
            report(f"{codec}, reading 500 records against 1", found["decode_read"], 15, inf)
            report(f"{codec}, only decoding them", found["decode"], 0, 15)
        if runtime.id == "go":
            found = growth(runtime, "go/http1-json", ONE_RECORD, people(2000), "quick")
            report("go/http1-json, 2,000 records against 1", found["round_trip"], 10, inf)
