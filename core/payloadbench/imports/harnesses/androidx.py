"""AndroidX Microbenchmark's benchmarkData.json."""

import re
from typing import Any

from payloadbench.imports.harness import Found, Harness, has_keys, joined, numbers
from payloadbench.imports.types import Machine

_EMULATOR = "EMULATOR_"
# The library starts a name with one of these for each of its errors that was suppressed.
_WARNINGS = {
    "DEBUGGABLE_": "Debuggable: such a build is far slower, and may rank libraries otherwise.",
    "UNLOCKED_": "Unlocked clocks: the processor's speed could change between benchmarks.",
    "ENG-BUILD_": "Eng build: the system image is far slower than one that users have.",
    "LOW-BATTERY_": "Low battery: the device may have slowed or turned off its fast cores.",
    "CODE-COVERAGE_": "Code coverage: the code was instrumented, which slows it.",
    "ACTIVITY-MISSING_": "No isolation activity: other apps could disturb the benchmark.",
    "UNSUSTAINED-ACTIVITY-MISSING_": "No sustained performance mode: heat could slow the device.",
    "NOT-AOT-COMPILED_": "Not compiled ahead of time: some of the code may have been interpreted.",
    "JIT-ENABLED_": "JIT enabled: compiling could disturb the benchmark.",
    "SIMPLEPERF_": "Simpleperf: the profiler was not set up as the library needs.",
    "PROFILED_": "Profiled: a profiler ran during the benchmark, which slows it.",
}
_PREFIX = re.compile("|".join([_EMULATOR, *_WARNINGS]))
_PREFIXES = re.compile(f"((?:{_PREFIX.pattern})*+)(.*)", re.DOTALL)


def _recognises(content: Any) -> bool:
    return has_keys(content, "context", "benchmarks") and has_keys(content["context"], "build")


def _read(content: Any) -> tuple[Machine, list[Found]]:
    context, entries = content["context"], content["benchmarks"]
    build = context["build"]
    sdk = build.get("version", {}).get("sdk")
    machine = Machine(
        model=build.get("model") or "Android device",
        os=joined("Android", sdk and f"API {sdk}"),
        runtime="ART",
        emulator=any(_EMULATOR in entry["name"] for entry in entries),
    )
    return machine, [_benchmark(entry, context.get("payload") or {}) for entry in entries]


def _benchmark(entry: Any, shared: dict[str, Any]) -> Found:
    # Without the prefixes, a mapping made on an emulator serves on a phone too.
    prefixes, name = _PREFIXES.split(entry["name"])[1:3]
    found = Found(
        name=f"{entry['className']}.{name}",
        written_name=f"{entry['className']}.{entry['name'].replace(_EMULATOR, '', 1)}",
        warnings=[text for key, text in _WARNINGS.items() if key in _PREFIX.findall(prefixes)],
        parameters={**shared, **(entry.get("params") or {})},
    )
    metrics = entry.get("metrics") or {}
    if "timeNs" not in metrics:
        held = ", ".join([*metrics, *(entry.get("sampledMetrics") or {})]) or "no metrics"
        found.problem = f"It has {held} but no timeNs. A Macrobenchmark times a whole app."
        return found
    found.time_ns = numbers(metrics["timeNs"]["runs"])
    if "allocationCount" in metrics:
        found.notes.append("allocationCount counts objects, not bytes, and is left out.")
    return found


HARNESS = Harness("androidx", "AndroidX Microbenchmark", "android", _recognises, _read)
