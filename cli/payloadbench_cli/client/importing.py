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


def import_file(server: Server, run: str, path: Path, wishes: Wishes) -> None:
    route = f"/runs/{run_id(run)}/imports"
    answer = server.post(f"{route}/preview", content=path.read_bytes())
    preview = Preview.model_validate_json(answer.content)
    preview.machine.model = wishes.device or preview.machine.model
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


def _apply(text: str, rows: list[PreviewRow]) -> list[str]:
    """Lay one --map over the proposed mappings, and return the names that it matched."""
    pattern, arrow, fields = (part.strip() for part in text.rpartition("=>"))
    pairs = [field.strip().partition("=") for field in fields.split(",")]
    if not arrow or not all(sign for _, sign, _ in pairs):
        raise InputError("Invalid --map", f"{text!r} should read like {_EXAMPLE}.")
    usable = [row for row in rows if not row.benchmark.problem]
    matched = [row for row in usable if row.benchmark.name == pattern] or [
        row for row in usable if fnmatchcase(row.benchmark.name, pattern)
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
    by_note: dict[str, list[str]] = {}
    for benchmark in (row.benchmark for row in preview.rows):
        for note in [benchmark.problem] if benchmark.problem else benchmark.notes:
            by_note.setdefault(note, []).append(benchmark.name)
    notes = [f"{wording.listing(names, 2)}: {note}" for note, names in by_note.items()]
    machine = preview.machine
    return Document(
        title=preview.label,
        facts=[],
        headline=", ".join(filter(None, [machine.model, machine.os, machine.runtime]))
        + " (emulator)" * machine.emulator,
        sections=[
            Section("For one message", table=table),
            *([Section("Notes", points=notes)] if notes else []),
        ],
    )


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
