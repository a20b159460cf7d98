"""Google Benchmark's `--benchmark_format=json`."""

import re
from collections import defaultdict
from typing import Any

from payloadbench.imports.harness import NANOSECONDS, Found, Harness, has_keys, joined
from payloadbench.imports.types import Machine

# Old versions mark an aggregate only by the end of its name.
_AGGREGATE = re.compile(r"_(mean|median|stddev|cv|BigO|RMS)$")


def _recognises(content: Any) -> bool:
    return has_keys(content, "context", "benchmarks") and has_keys(content["context"], "num_cpus")


def _read(content: Any) -> tuple[Machine, list[Found]]:
    # By name, then by aggregate. Plain repetitions are under None.
    rows: dict[str, dict[str | None, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in content["benchmarks"]:
        suffix = None if row.get("run_type") == "iteration" else _AGGREGATE.search(row["name"])
        name = row.get("run_name") or (row["name"][: suffix.start()] if suffix else row["name"])
        rows[name][row.get("aggregate_name") or (suffix[1] if suffix else None)].append(row)
    context = content["context"]
    speed = context.get("mhz_per_cpu")
    model = joined(f"{context['num_cpus']} CPUs", speed and f"at {speed} MHz")
    return Machine(model=model, runtime="C++"), [_benchmark(*each) for each in rows.items()]


def _benchmark(name: str, kinds: dict[str | None, list[Any]]) -> Found:
    found = Found(name, parameters=dict(re.findall(r"/(\w+):([^/]+)", name)))
    rows = kinds.get(None) or kinds.get("median") or kinds.get("mean")
    if not rows:
        found.problem = "It has only aggregates that are not times."
    elif failed := next((r for r in rows if r.get("error_occurred") or r.get("skipped")), None):
        reason = failed.get("error_message") or failed.get("skip_message")
        found.problem = f"It did not run: {reason}"
    else:
        found.time_ns = [
            float(row["real_time"]) * NANOSECONDS[row.get("time_unit", "ns")] for row in rows
        ]
    return found


HARNESS = Harness("google-benchmark", "Google Benchmark", "cpp", _recognises, _read)
