"""The output of `xcresulttool get test-results metrics`."""

import re
from typing import Any

from payloadbench.imports.harness import NANOSECONDS, Found, Harness, lists, numbers
from payloadbench.imports.types import Machine

# By preference. XCTest's memory metrics are of the whole process, and so are no use.
_CLOCKS = (
    "com.apple.dt.XCTMetric_Clock.time.monotonic",
    "com.apple.XCTPerformanceMetric_WallClockTime",
    "com.apple.dt.XCTMetric_CPU.time",
)
_NO_LOOP_COUNT = "XCTest times the whole block. If that loops, set how many messages it handles."


def _read(content: Any) -> tuple[Machine, list[Found]]:
    found = [
        _benchmark(test["testIdentifier"], run) for test in content for run in test["testRuns"]
    ]
    devices = list(dict.fromkeys((each.model, each.emulator) for each in found))
    machine = Machine(
        model=(devices and devices[0][0]) or "Apple device",
        emulator=all(emulator for _, emulator in devices),
        emulator_known=all(emulator is not None for _, emulator in devices),
    )
    if len(devices) == 1:
        for each in found:
            each.model = each.emulator = None
    return machine, found


def _is_simulator(device: Any) -> bool | None:
    """Most files give only a name such as "iPhone 16", which a simulator has too."""
    platform = device.get("platform") or ""
    # Parallel testing clones simulators, and nothing else.
    if re.search(r"(?i)simulator|^clone \d+ of ", f"{device.get('deviceName')} {platform}"):
        return True
    return False if platform else None


def _benchmark(name: str, run: Any) -> Found:
    device = run.get("device", {})
    model = device.get("deviceName") or "Apple device"
    found = Found(
        name, variant=model, model=model, emulator=_is_simulator(device), notes=[_NO_LOOP_COUNT]
    )
    metrics = {metric.get("identifier"): metric for metric in run["metrics"]}
    clock = next((metrics[identifier] for identifier in _CLOCKS if identifier in metrics), None)
    if clock is None:
        found.problem = "It has no clock or CPU time. Measure with XCTClockMetric."
    elif (scale := NANOSECONDS.get(clock["unitOfMeasurement"])) is None:
        found.problem = f"Its unit {clock['unitOfMeasurement']!r} is not one of time."
    else:
        found.time_ns = [sample * scale for sample in numbers(clock["measurements"])]
    return found


HARNESS = Harness(
    "xctest",
    "XCTest",
    "ios",
    lambda content: lists(content, "testIdentifier", "testRuns"),
    _read,
    hides_emulators=True,
)
