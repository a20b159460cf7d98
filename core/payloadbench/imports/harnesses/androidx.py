"""AndroidX Microbenchmark's benchmarkData.json."""

from typing import Any

from payloadbench.imports.harness import Found, Harness, has_keys, joined, numbers
from payloadbench.imports.types import Machine

_EMULATOR = "EMULATOR_"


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
    # Without the prefix, a mapping made on an emulator serves on a phone too.
    found = Found(
        name=f"{entry['className']}.{entry['name'].replace(_EMULATOR, '', 1)}",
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
