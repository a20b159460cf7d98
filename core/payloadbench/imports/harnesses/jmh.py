"""JMH's `-rf json`."""

from typing import Any

from payloadbench.imports.harness import (
    NANOSECONDS,
    Found,
    Harness,
    joined,
    lists,
    numbers,
    with_parameters,
)
from payloadbench.imports.types import Machine


def _read(content: Any) -> tuple[Machine, list[Found]]:
    runtime = joined(content[0].get("vmName"), content[0].get("jdkVersion"))
    return Machine(model="JMH", runtime=runtime), [_benchmark(entry) for entry in content]


def _benchmark(entry: Any) -> Found:
    parameters, mode = entry.get("params") or {}, entry["mode"]
    found = Found(
        with_parameters(entry["benchmark"], parameters), parameters=parameters, variant=mode
    )
    unit = entry["primaryMetric"]["scoreUnit"]
    top, _, bottom = unit.partition("/")
    scores = _scores(entry["primaryMetric"])
    # JMH counts a whole batch as one operation.
    calls = entry.get("measurementBatchSize") or 1
    if mode == "thrpt" and top == "ops" and bottom in NANOSECONDS:
        found.time_ns = [NANOSECONDS[bottom] / score / calls for score in scores if score]
        if (threads := entry.get("threads", 1)) > 1:
            found.warnings.append(
                f"{threads} threads ran at once. This is the inverse of their total throughput, "
                "not the time that one call takes."
            )
    elif mode != "thrpt" and bottom == "op" and top in NANOSECONDS:
        found.time_ns = [score * NANOSECONDS[top] / calls for score in scores]
    else:
        found.problem = f"Its unit {unit} does not fit its mode {mode}, so the score is ambiguous."
    for name, metric in (entry.get("secondaryMetrics") or {}).items():
        # Before JMH 1.37 the name starts with a middle dot.
        if name.endswith("gc.alloc.rate.norm"):
            found.allocated_bytes = [score / calls for score in _scores(metric)]
    return found


def _scores(metric: Any) -> list[float]:
    """The sample mode has no raw data."""
    raw = [score for fork in metric.get("rawData") or [] for score in numbers(fork)]
    return raw or [float(metric["score"])]


HARNESS = Harness(
    "jmh", "JMH", "jvm", lambda content: lists(content, "benchmark", "primaryMetric"), _read
)
