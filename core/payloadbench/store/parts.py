"""A split run and its parts. The parent has no results of its own: readers get those of its parts.

Its one task splits the upload, and is then claimed again each time that all parts have ended.
"""

from collections.abc import Collection, Sequence

from sqlalchemy.orm import Session

from payloadbench.prepare.events import ENCODER_VERSION
from payloadbench.results import Profile, RunOptions
from payloadbench.run import ACTIVE, RunError
from payloadbench.splitting.naming import is_named
from payloadbench.splitting.types import Piece, Remainder
from payloadbench.store.blobs import blob_of, store_blobs
from payloadbench.store.encodings import mark_encoded
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.family import parts_of
from payloadbench.store.runs import InputFile, NewRun, add_run, input_files
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import add_task, finish_task, release_task

TIMED_BY_DEFAULT = 3


def add_parts(
    pieces: Sequence[Piece], rest: Remainder, session: Session, run: RunRow, task: TaskRow
) -> None:
    schemas = [file for file in input_files(session, run.id) if file.kind == "schema"]
    files = [InputFile("payload", piece.name, blob_of(piece.content)) for piece in pieces]
    store_blobs(session, [file.blob for file in files])
    for piece, file in zip(pieces, files, strict=True):
        inputs = [file, *schemas] if piece.described else [file]
        new = NewRun(run.project_id, inputs, piece.options, "part", None, run.branch, run.commit)
        part = add_run(session, new)
        part.parent_id, part.part = run.id, piece.part.model_dump() | {"name": piece.name}
    run.notes, run.left_out = rest.notes, [row.model_dump() for row in rest.left_out]
    release_task(session, task)


def gather(session: Session, run: RunRow, task: TaskRow) -> None:
    """Timing waits for the last size, since encoding beside it would disturb it."""
    parts = parts_of(session, run.id)
    encoded = [part for part in parts if part.encoder_version]
    if not encoded:
        cause = next((part.error for part in parts if part.error), None)
        cancelled = RunError(title="Nothing was measured", detail="Every part was cancelled.")
        finish_task(session, run, task, RunError.model_validate(cause) if cause else cancelled)
        return
    options = RunOptions.model_validate(run.options)
    if run.encoder_version is None:
        run.payloads = [info for part in encoded for info in part.payloads]
        mark_encoded(session, run)
        if options.profile != "size":
            time_parts(session, run, [part.id for part in to_time(encoded, options.time)])
            release_task(session, task)
            return
    finish_task(session, run, task)


def to_time(parts: Sequence[RunRow], patterns: Sequence[str]) -> list[RunRow]:
    """Those that are named, or else the heaviest."""

    def weight(part: RunRow) -> int:
        captured = (part.part or {}).get("captured_bytes")
        return int(captured or sum(info["uploaded_bytes"] for info in part.payloads))

    if not patterns:
        return sorted(parts, key=weight, reverse=True)[:TIMED_BY_DEFAULT]
    return [p for p in parts if p.part and is_named(p.part["name"], p.part["route"], patterns)]


def time_parts(
    session: Session, run: RunRow, run_ids: Collection[str], profile: Profile | None = None
) -> None:
    """A part that has its timings keeps them."""
    parts = {part.id: part for part in parts_of(session, run.id, lock=True)}
    if unknown := sorted(set(run_ids) - parts.keys()):
        raise NotFoundError(f"The run has no endpoint whose run is {unknown[0]!r}.")
    usual = "standard" if run.options["profile"] == "size" else run.options["profile"]
    for part in map(parts.__getitem__, set(run_ids)):
        if part.options["profile"] != "size" and part.status in ("done", *ACTIVE):
            continue
        if part.status in ACTIVE or part.encoder_version != ENCODER_VERSION:
            raise ConflictError(
                "The endpoint cannot be timed",
                f"{part.name} has no sizes from this version. Wait for them, or run it again.",
            )
        part.options = {**part.options, "profile": profile or usual}
        part.status, part.error, part.finished_at = "queued", None, None
        part.version += 1
        add_task(session, part, "measure")
    run.version += 1


def timed_sources(session: Session, source_ids: Sequence[str]) -> list[list[str]]:
    """For each run that is measured together with the others, the runs that hold its bytes."""
    families = [[p for p in parts_of(session, id_) if p.encoder_version] for id_ in source_ids]
    names = {p.payloads[0]["name"] for parts in families for p in _timed(session, parts)}
    return [
        [part.id for part in parts if part.payloads[0]["name"] in names] if parts else [source_id]
        for source_id, parts in zip(source_ids, families, strict=True)
    ]


def _timed(session: Session, parts: list[RunRow]) -> list[RunRow]:
    if not parts:
        return []
    asked = session.get_one(RunRow, parts[0].parent_id).options["time"]
    return [part for part in parts if part.options["profile"] != "size"] or to_time(parts, asked)
