"""BenchmarkDotNet's JSON exporters."""

from typing import Any
from urllib.parse import parse_qsl

from payloadbench.imports.harness import Found, Harness, has_keys, numbers, with_parameters
from payloadbench.imports.types import Machine


def _read(content: Any) -> tuple[Machine, list[Found]]:
    host = content["HostEnvironmentInfo"]
    machine = Machine(
        model=host.get("ProcessorName") or "BenchmarkDotNet",
        os=_short(host.get("OsVersion")),
        runtime=_short(host.get("RuntimeVersion")),
    )
    return machine, [_benchmark(entry) for entry in content["Benchmarks"]]


def _benchmark(entry: Any) -> Found:
    parameters = dict(parse_qsl(entry.get("Parameters") or ""))
    name = ".".join(filter(None, (entry.get(part) for part in ("Namespace", "Type", "Method"))))
    job = (entry.get("DisplayInfo") or "").partition(": ")[2]
    found = Found(with_parameters(name, parameters), parameters=parameters, variant=job)
    statistics = entry.get("Statistics")
    if not statistics:
        found.problem = "It has no statistics, as when the benchmark failed."
        return found
    found.time_ns = numbers(statistics.get("OriginalValues") or [statistics["Median"]])
    memory = entry.get("Memory") or {}
    # Without MemoryDiagnoser, some versions write a block of zeros.
    if memory.get("BytesAllocatedPerOperation") is not None and memory.get("TotalOperations") != 0:
        found.allocated_bytes = [memory["BytesAllocatedPerOperation"]]
    return found


def _short(version: str | None) -> str:
    return (version or "").partition(" (")[0]


def _recognises(content: Any) -> bool:
    return has_keys(content, "HostEnvironmentInfo", "Benchmarks")


HARNESS = Harness("benchmarkdotnet", "BenchmarkDotNet", "dotnet", _recognises, _read)
