"""`payloadbench import`."""

import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import typer

from payloadbench.analysis import wording
from payloadbench.errors import InputError
from payloadbench.exports.document import Document, Section, Table
from payloadbench.imports.types import Import, Imported, Mapping, Preview, PreviewRow, Row
from payloadbench.results import EMULATOR_MARKS
from payloadbench_cli.client import screen
from payloadbench_cli.client.flags import validated
from payloadbench_cli.client.server import Server, run_id

_EXAMPLE = "--map 'NAME => format=json,codec=android/moshi,metric=decode_read'"


@dataclass(frozen=True)
class Wishes:
    maps: list[str]
    device: str | None
    accept_guesses: bool
    dry_run: bool
    emulator: bool | None = None


def import_file(server: Server, run: str, path: Path, wishes: Wishes) -> None:
    route = f"/runs/{run_id(run)}/imports"
    answer = server.post(f"{route}/preview", content=path.read_bytes())
    preview = Preview.model_validate_json(answer.content)
    preview.machine.model = wishes.device or preview.machine.model
    if wishes.emulator is not None:
        preview.machine.emulator, preview.machine.emulator_known = wishes.emulator, True
    given = {name for text in wishes.maps for name in _apply(text, preview.rows)}
    sources = {
        row.benchmark.name: "given" if row.benchmark.name in given else row.source
        for row in preview.rows
    }
    screen.show(_document(preview, sources))
    if wishes.dry_run:
        return
    trusted = {"given", "remembered"}
    if "guessed" in sources.values() and (wishes.accept_guesses or _confirmed()):
        trusted.add("guessed")
    rows: list[Row] = [row for row in preview.rows if sources[row.benchmark.name] in trusted]
    if not rows:
        guesses = "Pass --accept-guesses, or map" if "guessed" in sources.values() else "Map"
        raise InputError("Nothing was imported", f"{guesses} each benchmark with {_EXAMPLE}.")
    wanted = Import(harness=preview.harness, machine=preview.machine, rows=rows)
    done = Imported.model_validate_json(server.post(route, json=wanted.model_dump()).content)
    print(
        f"\nImported {wording.count(done.measurements, 'figure')} from {len(rows):,} of "
        f"{wording.count(len(preview.rows), 'benchmark')}: {server.url}/runs/{run_id(run)}"
    )
    if done.replaced:
        print(f"That replaced this device's {wording.listing(done.replaced)}.")


def _apply(text: str, rows: list[PreviewRow]) -> list[str]:
    """Lay one --map over the proposed mappings, and return the names that it matched."""
    pattern, arrow, fields = (part.strip() for part in text.rpartition("=>"))
    pairs = [field.strip().partition("=") for field in fields.split(",")]
    if not arrow or not all(sign for _, sign, _ in pairs):
        raise InputError("Invalid --map", f"{text!r} should read like {_EXAMPLE}.")
    usable = [row for row in rows if not row.benchmark.problem]
    names = [(row, {row.benchmark.name, row.benchmark.written_name or ""} - {""}) for row in usable]
    matched = [row for row, known in names if pattern in known] or [
        row for row, known in names if any(fnmatchcase(name, pattern) for name in known)
    ]
    if not matched:
        raise InputError("Invalid --map", f"No usable benchmark matches {pattern!r}.")
    for row in matched:
        merged = row.mapping.model_dump() | {name: value for name, _, value in pairs}
        row.mapping = validated(Mapping, merged, "--map")
    return [row.benchmark.name for row in matched]


def _confirmed() -> bool:
    return sys.stdin.isatty() and typer.confirm("\nAre the guessed mappings right?")


def _document(preview: Preview, sources: dict[str, str]) -> Document:
    header = ["Benchmark", "Mapping", "Payload", "Format", "Codec", "Metric", "Time", "Allocated"]
    usable = [row for row in preview.rows if not row.benchmark.problem]
    table = Table(header, [_cells(row, sources[row.benchmark.name]) for row in usable], 6)
    benchmarks = [row.benchmark for row in preview.rows]
    warnings = _remarks({each.name: each.warnings for each in benchmarks})
    notes = _remarks({b.name: [b.problem] if b.problem else b.notes for b in benchmarks})
    machine = preview.machine
    emulator = machine.emulator if machine.emulator_known else None
    if emulator is None:
        notes.append("The file does not tell a simulator. Pass --emulator or --no-emulator.")
    return Document(
        title=preview.label,
        facts=[],
        headline=", ".join(filter(None, [machine.model, machine.os, machine.runtime]))
        + EMULATOR_MARKS[emulator],
        sections=[
            Section("For one message", table=table),
            *([Section("Warnings", points=warnings)] if warnings else []),
            *([Section("Notes", points=notes)] if notes else []),
        ],
    )


def _remarks(by_name: dict[str, list[str]]) -> list[str]:
    by_text: dict[str, list[str]] = {}
    for name, texts in by_name.items():
        for text in texts:
            by_text.setdefault(text, []).append(name)
    return [f"{wording.listing(names, 2)}: {text}" for text, names in by_text.items()]


def _cells(row: PreviewRow, source: str) -> list[str]:
    mapping = row.mapping
    return [
        row.benchmark.name,
        source,
        wording.point_label(mapping.payload, mapping.items),
        mapping.format,
        mapping.codec,
        mapping.metric,
        wording.duration((row.median_ns or 0) / mapping.messages),
        "" if row.median_bytes is None else wording.byte_count(row.median_bytes / mapping.messages),
    ]
