"""Telling which harness wrote a file, and checking what it holds."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from payloadbench.errors import InputError
from payloadbench.imports.harness import Found, Harness
from payloadbench.imports.harnesses import (
    androidx,
    benchmark_ips,
    benchmarkdotnet,
    go,
    google_benchmark,
    jmh,
    pytest_benchmark,
    xctest,
)
from payloadbench.imports.types import MAX_BENCHMARKS, MAX_NAME, MAX_SAMPLES, Benchmark, Machine
from payloadbench.payloads.text import decode_text

HARNESSES = [
    module.HARNESS
    for module in (
        androidx,
        xctest,
        jmh,
        go,
        benchmarkdotnet,
        benchmark_ips,
        pytest_benchmark,
        google_benchmark,
    )
]
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
# Beyond any measurement, and small enough that a median of two cannot overflow.
_LARGEST = 1e300


@dataclass(frozen=True)
class ResultFile:
    harness: Harness
    machine: Machine
    benchmarks: list[Benchmark]


def read_results(content: bytes) -> ResultFile:
    """Raises `InputError` unless at least one benchmark is usable."""
    harness, parsed = _detect(content)
    try:
        machine, found = harness.read(parsed)
        if len(found) > MAX_BENCHMARKS:
            raise InputError("Too many benchmarks", f"A file may hold {MAX_BENCHMARKS:,}.")
        benchmarks = list(map(_checked, found, _names(found), _written_names(found)))
        machine.emulator_known |= not harness.hides_emulators
        # JSON can spell half a surrogate pair, which no reply could carry.
        for each in (machine, *benchmarks):
            each.model_dump_json()
    except _MALFORMED as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a value has another type"
        raise InputError(
            f"Not a complete {harness.label} file", f"It looks like one, but {fault}."
        ) from None
    if all(benchmark.problem for benchmark in benchmarks):
        reasons = " ".join(f"{each.name}: {each.problem}" for each in benchmarks[:3])
        raise InputError(
            f"This {harness.label} file holds nothing usable", reasons or "It has no benchmarks."
        )
    return ResultFile(harness, machine, benchmarks)


def _detect(content: bytes) -> tuple[Harness, Any]:
    text = decode_text("The file", content, errors="replace").strip()
    hint = "" if text else "The file is empty. "
    try:
        # Python's parser takes the bare NaN that Google Benchmark writes.
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        parsed = text
        if text.startswith(("{", "[")):
            hint = f"It starts as JSON, but is broken: {error}. "
    for harness in HARNESSES:
        if harness.recognises(parsed):
            return harness, parsed
    labels = ", ".join(harness.label for harness in HARNESSES if harness is not go.HARNESS)
    raise InputError(
        "Not a known result file",
        f"{hint}Accepted are the text of `go test -bench`, and the JSON of {labels}.",
    )


def _names(found: list[Found]) -> list[str]:
    """Distinct, because mappings are remembered by name."""
    uses = Counter(each.name for each in found)
    seen: Counter[str] = Counter()
    names = []
    for each in found:
        name = (
            f"{each.name} [{each.variant}]" if uses[each.name] > 1 and each.variant else each.name
        )
        name = name[-(MAX_NAME - 10) :]
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names


def _written_names(found: list[Found]) -> list[str]:
    return _names([replace(each, name=each.written_name or each.name) for each in found])


def _checked(found: Found, name: str, written_name: str) -> Benchmark:
    times = [ns for ns in map(float, found.time_ns) if 0 < ns < _LARGEST]
    allocated = [size for size in map(float, found.allocated_bytes) if 0 <= size < _LARGEST]
    if problem := found.problem or (
        None if times else "Its time is missing, zero or not a number."
    ):
        return Benchmark(name=name, problem=problem)
    notes = list(found.notes)
    if dropped := len(found.time_ns) - len(times):
        notes.append(f"Samples that are zero or not a number are left out: {dropped:,}.")
    if len(times) > MAX_SAMPLES:
        notes.append(f"{MAX_SAMPLES} evenly spaced quantiles stand for its {len(times):,} samples.")
    return Benchmark(
        name=name,
        written_name=None if written_name == name else written_name,
        time_ns=_thinned(times),
        allocated_bytes=_thinned(allocated),
        notes=notes,
        warnings=found.warnings,
        parameters={str(key): str(value)[:MAX_NAME] for key, value in found.parameters.items()},
        model=found.model,
        emulator=found.emulator,
    )


def _thinned(samples: list[float]) -> list[float]:
    if len(samples) <= MAX_SAMPLES:
        return samples
    ordered = sorted(samples)
    kept = [ordered[(2 * i + 1) * len(ordered) // (2 * MAX_SAMPLES)] for i in range(MAX_SAMPLES)]
    kept[MAX_SAMPLES // 2] = median(ordered)
    return kept
