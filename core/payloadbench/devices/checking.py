"""Turns a push into measurements, or refuses all of it and names the part at fault."""

import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from payloadbench.devices.results_pb2 import Device, Push, Result, Skip
from payloadbench.errors import InputError
from payloadbench.results import (
    EMULATOR_MARKS,
    METRIC_UNITS,
    Environment,
    Flag,
    Measurement,
    Skipped,
    Unit,
)
from payloadbench.statistics.steadiness import is_scattered
from payloadbench.statistics.summary import summarise

MAX_TEXT = 200
MAX_REASON = 1000
MAX_DETAILS = 20
MAX_WARNINGS = 20
MAX_SAMPLES = 10_000

# Each unit that may be pushed: the one that is stored, and how many of those it is.
UNITS: dict[str, tuple[Unit, float]] = {
    "ns": ("ns", 1),
    "us": ("ns", 1e3),
    "µs": ("ns", 1e3),
    "ms": ("ns", 1e6),
    "s": ("ns", 1e9),
    "bytes": ("bytes", 1),
}
_POSSIBLE: dict[Unit, tuple[float, float, str]] = {
    # No processor does anything in less. A smaller figure is one in the wrong unit.
    "ns": (0.1, 3600e9, "a time for one message lies between 0.1 ns and an hour"),
    "bytes": (0, 2**40, "memory lies between 0 bytes and 1 TiB"),
}
_LOSSY = Flag(kind="lossy", text="Lossy: the device reports that the library changed a value.")
_UNSTEADY = Flag(
    kind="unsteady",
    text="Unsteady: the samples differ widely.",
    cause="Heat, power saving, other apps or, for a request, the network are the likely causes.",
)


@dataclass(frozen=True)
class Target:
    """One of the run's encodings, which results may be about."""

    payload: str
    items: int | None
    format: str
    sha256: str
    lossy: bool


@dataclass(frozen=True)
class Checked:
    environment: Environment
    measurements: list[Measurement]
    skipped: list[Skipped]


def check_push(push: Push, targets: Sequence[Target]) -> Checked:
    _text("pushId", push.push_id, required=True)
    if not push.results and not push.skipped:
        raise InputError("The push is empty", "results: there are none.")
    environment = _environment(push.device)
    gathered: dict[tuple[Target, str, str], tuple[list[float], bool, list[str]]] = {}
    origins: dict[tuple[Target, str, str], str] = {}
    for index, result in enumerate(push.results):
        at = f"results[{index}]"
        target, samples = _target(at, result, targets), _samples(at, result)
        _check_hash(at, result, target)
        _note_library(at, result, environment)
        # Harnesses that repeat a benchmark report it once for each repetition.
        key = (target, _text(f"{at}.codec", result.codec, required=True), result.metric)
        earlier, lossy, warnings = gathered.get(key, ([], target.lossy, []))
        if len(earlier) + len(samples) > MAX_SAMPLES:
            raise InputError("Too many samples", f"{at}.samples: at most {MAX_SAMPLES:,} fit.")
        said = (_text(f"{at}.warnings", warning) for warning in result.warnings)
        warnings = list(dict.fromkeys([*warnings, *filter(None, said)]))
        if len(warnings) > MAX_WARNINGS:
            raise InputError("Too many warnings", f"{at}.warnings: at most {MAX_WARNINGS} fit.")
        gathered[key] = (earlier + samples, lossy or result.lossy, warnings)
        if result.origin:
            # Share links show it, and it may hold a benchmark's name.
            origins[key] = hashlib.sha256(result.origin.encode()).hexdigest()[:16]
    measurements = [_measurement(environment.id, *key, *found) for key, found in gathered.items()]
    for key, measurement in zip(gathered, measurements, strict=True):
        measurement.origin = origins.get(key)
    skipped = [_skipped(f"skipped[{at}]", skip, targets) for at, skip in enumerate(push.skipped)]
    environment.runtime = next((m.codec.partition("/")[0] for m in measurements), None)
    return Checked(environment, measurements, skipped)


def _environment(device: Device) -> Environment:
    if len(device.details) > MAX_DETAILS:
        raise InputError("Too many details", f"device.details: at most {MAX_DETAILS} fit.")
    details = {
        _text("device.details", name): _text(f"device.details[{name!r}]", value)
        for name, value in sorted(device.details.items())
    }
    unknown = device.emulator_unknown and not device.emulator
    known = {
        "Model": _text("device.model", device.model, required=True),
        "Operating system": _text("device.os", device.os),
        "Runtime": _text("device.runtime", device.runtime),
        "Emulator": "yes" if device.emulator else "unknown" * unknown,
        "Thermal state": _text("device.thermalState", device.thermal_state),
    }
    emulator = None if unknown else device.emulator
    identity = json.dumps([device.model, device.os, device.runtime, emulator, device.id])
    label = ", ".join(filter(None, [known["Model"], known["Operating system"], known["Runtime"]]))
    return Environment(
        id=f"device-{hashlib.sha256(identity.encode()).hexdigest()[:12]}",
        kind="device",
        label=label + EMULATOR_MARKS[emulator],
        details=details | {name: value for name, value in known.items() if value},
    )


def _note_library(at: str, result: Result, environment: Environment) -> None:
    library = _text(f"{at}.library", result.library), _text(f"{at}.version", result.version)
    if any(library):
        environment.libraries[result.codec.strip()] = " ".join(filter(None, library))
    if version := _text(f"{at}.httpVersion", result.http_version):
        environment.details["HTTP version"] = version


def _target(at: str, result: Result | Skip, targets: Sequence[Target]) -> Target:
    payloads = list(dict.fromkeys(target.payload for target in targets))
    payload = result.payload or (payloads[0] if len(payloads) == 1 else "")
    if payload not in payloads:
        raise _unknown(at, "payload", result.payload, payloads)
    targets = [target for target in targets if target.payload == payload]
    items = result.items if result.HasField("items") else None
    points = list(dict.fromkeys(target.items for target in targets))
    if points == [None] and items is not None:
        raise InputError("Unknown sweep point", f"{at}.items: this payload has no sweep.")
    if items not in points:
        raise _unknown(at, "items", items, points, "sweep point")
    by_format = {target.format: target for target in targets if target.items == items}
    if result.format not in by_format:
        raise _unknown(at, "format", result.format, by_format)
    return by_format[result.format]


def _samples(at: str, result: Result) -> list[float]:
    if result.metric not in METRIC_UNITS:
        raise _unknown(at, "metric", result.metric, METRIC_UNITS)
    stored = METRIC_UNITS[result.metric]
    scales = {name: scale for name, (unit, scale) in UNITS.items() if unit == stored}
    if result.unit not in scales:
        raise _unknown(at, "unit", result.unit, scales, f"unit for {result.metric}")
    if not result.samples:
        raise InputError("No samples", f"{at}.samples: there are none.")
    least, most, rule = _POSSIBLE[stored]
    samples = [sample * scales[result.unit] for sample in result.samples]
    for index, sample in enumerate(samples):
        if math.isnan(sample) or not least <= sample <= most:
            given = f"{result.samples[index]:g} {result.unit}"
            raise InputError(
                "An impossible number", f"{at}.samples[{index}]: {given} cannot be, since {rule}."
            )
    return samples


def _check_hash(at: str, result: Result, target: Target) -> None:
    if result.sha256 and result.sha256.strip().lower() != target.sha256:
        raise InputError(
            "The hash is of other bytes",
            f"{at}.sha256: the run's {target.format} bytes have the hash {target.sha256}, not "
            f"{result.sha256[:80]!r}. Fetch the test data again, and hash it uncompressed.",
        )


def _measurement(
    environment: str,
    target: Target,
    codec: str,
    metric: str,
    samples: list[float],
    lossy: bool,
    warnings: list[str],
) -> Measurement:
    summary = summarise(samples)
    return Measurement(
        payload=target.payload,
        items=target.items,
        codec=codec,
        format=target.format,
        environment=environment,
        metric=metric,
        unit=METRIC_UNITS[metric],
        value=summary.value,
        low=summary.low,
        high=summary.high,
        n=summary.n,
        fidelity="lossy" if lossy else "exact",
        samples=samples,
        flags=[_LOSSY] * (lossy and not target.lossy)
        + [Flag(kind="skewed", text=warning) for warning in warnings]
        + [_UNSTEADY] * is_scattered(samples),
    )


def _skipped(at: str, skip: Skip, targets: Sequence[Target]) -> Skipped:
    target = _target(at, skip, targets)
    return Skipped(
        payload=target.payload,
        items=target.items,
        format=target.format,
        codec=_text(f"{at}.codec", skip.codec, required=True),
        reason=skip.reason[:MAX_REASON] or "The device gave no reason.",
    )


def _text(at: str, text: str, *, required: bool = False) -> str:
    if required and not text.strip():
        raise InputError("A field is missing", f"{at} is required.")
    if len(text) > MAX_TEXT:
        raise InputError("A field is too long", f"{at} is longer than {MAX_TEXT} characters.")
    return text.strip()


def _unknown(
    at: str, field: str, given: object, known: Iterable[object], what: str = ""
) -> InputError:
    what = what or field
    fault = "it is missing" if given in ("", None) else f"{given!r:.80} is not a known {what}"
    choices = ", ".join("none (as uploaded)" if each is None else str(each) for each in known)
    return InputError(f"Unknown {what}", f"{at}.{field}: {fault}. Use one of: {choices}.")
