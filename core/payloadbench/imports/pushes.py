"""An import as the pushes that a device would have sent."""

import re
import uuid
from collections.abc import Iterator

from payloadbench.devices.results_pb2 import Device, Push, Result
from payloadbench.errors import InputError
from payloadbench.imports.reading import HARNESSES
from payloadbench.imports.types import Import, Row
from payloadbench.results import METRIC_UNITS


def to_pushes(imported: Import) -> Iterator[tuple[Push, list[str]]]:
    """One for each device, with the name of the benchmark behind each of its results."""
    harness = next((each for each in HARNESSES if each.id == imported.harness), None)
    if harness is None:
        known = ", ".join(each.id for each in HARNESSES)
        raise InputError("Unknown harness", f"Use one of: {known}.")
    machine = imported.machine
    by_device: dict[tuple[str | None, bool | None], list[Row]] = {}
    for row in imported.rows:
        by_device.setdefault((row.benchmark.model, row.benchmark.emulator), []).append(row)
    for (model, emulator), rows in by_device.items():
        _check(rows)
        if emulator is None and (
            machine.emulator or machine.emulator_known or not harness.hides_emulators
        ):
            emulator = machine.emulator
        named = [(row.benchmark.name, result) for row in rows for result in _results(row)]
        device = Device(
            model=model or machine.model,
            os=machine.os,
            runtime=machine.runtime,
            emulator=bool(emulator),
            emulator_unknown=emulator is None,
            # Harnesses measure differently, so two of them never share a panel.
            id=harness.id,
            details={"Imported from": harness.label},
        )
        # A repeat replaces the same figures, so it needs no id that recognises it.
        push = Push(push_id=str(uuid.uuid4()), device=device, results=[each for _, each in named])
        yield push, [name for name, _ in named]


def in_own_words(error: InputError, names: list[str]) -> InputError:
    """A push's refusal, naming the benchmark instead of its index."""
    detail = re.sub(r"^results\[(\d+)\]\.", lambda at: f"{names[int(at[1])]}, ", error.detail)
    return InputError(error.title, detail)


def _check(rows: list[Row]) -> None:
    claimed: dict[tuple[object, ...], Row] = {}
    for row in rows:
        name, mapping = row.benchmark.name, row.mapping
        if mapping.missing:
            raise InputError("A mapping is incomplete", f"{name} has no {mapping.missing[0]}.")
        if METRIC_UNITS.get(mapping.metric) == "bytes" and not row.benchmark.allocated_bytes:
            raise InputError("No memory figure", f"{name} has none for {mapping.metric}.")
        if (other := claimed.setdefault(mapping.target, row)) is not row:
            raise InputError(
                "Two benchmarks have one mapping",
                f"{other.benchmark.name} and {name} are both {mapping.metric} of {mapping.codec}. "
                "Give one another codec, or leave it out.",
            )


def _results(row: Row) -> Iterator[Result]:
    benchmark, mapping = row.benchmark, row.mapping
    if METRIC_UNITS.get(mapping.metric) == "bytes":
        yield _result(row, mapping.metric, "bytes", benchmark.allocated_bytes)
        return
    yield _result(row, mapping.metric, "ns", benchmark.time_ns)
    # What other steps allocate has no metric.
    if benchmark.allocated_bytes and mapping.metric == "decode_read":
        yield _result(row, "memory_allocated", "bytes", benchmark.allocated_bytes)
    if benchmark.allocated_bytes and mapping.metric.startswith("decompress_"):
        yield _result(row, "memory_decompress", "bytes", benchmark.allocated_bytes)


def _result(row: Row, metric: str, unit: str, samples: list[float]) -> Result:
    mapping = row.mapping
    return Result(
        payload=mapping.payload,
        items=mapping.items,
        format=mapping.format,
        codec=mapping.codec,
        metric=metric,
        unit=unit,
        samples=[sample / mapping.messages for sample in samples],
        warnings=row.benchmark.warnings,
        origin=row.benchmark.model_dump_json(include={"name", "time_ns", "allocated_bytes"}),
    )
