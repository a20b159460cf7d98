"""pytest-benchmark's `--benchmark-json` and saved runs. Times are seconds for one call."""

from typing import Any

from payloadbench.imports.harness import NANOSECONDS, Found, Harness, has_keys, joined, numbers
from payloadbench.imports.types import Machine


def _read(content: Any) -> tuple[Machine, list[Found]]:
    host = content["machine_info"]
    cpu = host.get("cpu") or {}
    machine = Machine(
        model=cpu.get("brand_raw") or cpu.get("brand") or "pytest-benchmark",
        os=joined(host.get("system"), host.get("release")),
        runtime=joined(host.get("python_implementation"), host.get("python_version")),
    )
    return machine, [_benchmark(entry) for entry in content["benchmarks"]]


def _benchmark(entry: Any) -> Found:
    stats = entry["stats"]
    found = Found(entry.get("fullname") or entry["name"], parameters=entry.get("params") or {})
    seconds = stats.get("data") or []
    # The first rounds alone are the cold ones, and would give a slower figure than the harness's.
    if len(seconds) < stats.get("rounds", 1):
        found.notes.append(
            f"The file keeps {len(seconds):,} of its {stats.get('rounds', 1):,} rounds, so this is "
            "the harness's own median, which gets no verdict."
        )
        seconds = [stats["median"]]
    found.time_ns = [sample * NANOSECONDS["s"] for sample in numbers(seconds)]
    return found


def _recognises(content: Any) -> bool:
    return has_keys(content, "machine_info", "benchmarks")


HARNESS = Harness("pytest-benchmark", "pytest-benchmark", "python", _recognises, _read)
