"""Runs as their members see them: one in full, or a page of a list."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from payloadbench.results import RunOptions, Skipped
from payloadbench.run import ACTIVE, Run, RunSummary, Status, UploadedFile
from payloadbench.splitting.types import Part
from payloadbench.store import encodings
from payloadbench.store.family import parts_of
from payloadbench.store.progress import progress_of
from payloadbench.store.reports import environments_of, load_reports
from payloadbench.store.runs import get_run, input_files, missing_run
from payloadbench.store.tables.access import ProjectRow
from payloadbench.store.tables.runs import RunRow


class RunFilter(BaseModel):
    q: str | None = Field(
        None, max_length=200, description="Words in the labels or payload names, or an id."
    )
    status: Status | None = None
    name: str | None = None
    branch: str | None = None
    commit: str | None = None


def load_run(session: Session, run_id: str, base_url: str, *, samples: bool = True) -> Run:
    # The row is read first, so the results are never older than its status and version.
    row = get_run(session, run_id)
    parts = parts_of(session, run_id) if row.options.get("split") else []
    reports = load_reports(session, run_id, samples=samples)
    files = input_files(session, run_id)
    run = Run(
        **_labels(row, session.get_one(ProjectRow, row.project_id).name, base_url),
        version=row.version,
        progress=progress_of(session, row, parts),
        options=RunOptions.model_validate(row.options),
        example=row.example,
        rerun_of=row.rerun_of,
        parent=row.parent_id,
        part=Part.model_validate(row.part) if row.part else None,
        gated=row.gate is not None,
        expires_at=row.expires_at,
        files=[
            UploadedFile(kind=file.kind, name=file.name, bytes=file.blob.size)
            for file in files
            if file.kind != "edit"
        ],
        edits=[file.name for file in files if file.kind == "edit"],
        payloads=[info for each in parts or [row] for info in each.payloads],
        schemas=encodings.schema_infos(session, run_id),
        roots=row.roots,
        unfilled=[*row.unfilled, *(f"{p.name}: {path}" for p in parts for path in p.unfilled)],
        notes=row.notes,
        sizes=encodings.sizes_by_run(session, [run_id])[run_id],
        measurements=[found for report in reports for found in report.measurements],
        environments=environments_of(reports),
        skipped=[
            *(Skipped.model_validate(skip) for each in (row, *parts) for skip in each.skipped),
            *(
                Skipped(payload=part.part["name"], format=None, reason=reason)
                for part in parts
                if part.part and (reason := why_not_encoded(part))
            ),
            *(skip for report in reports for skip in report.skipped),
        ],
    )
    # Or a run that was deleted meanwhile would be shown without some of its results.
    if session.scalar(select(RunRow.id).filter_by(id=run_id)) is None:
        raise missing_run(run_id)
    return run


def list_runs(
    session: Session,
    project_ids: Collection[str] | None,
    wanted: RunFilter,
    base_url: str,
    *,
    before: int | None,
    limit: int,
) -> tuple[list[RunSummary], int | None]:
    """Newest first, with the `before` of the next page if there is one."""
    query = select(RunRow, ProjectRow.name).join(ProjectRow).where(RunRow.kind == "listed")
    for column, value in wanted.model_dump(exclude={"q"}, exclude_none=True).items():
        query = query.where(getattr(RunRow, column) == value)
    if project_ids is not None:
        query = query.where(RunRow.project_id.in_(project_ids))
    for word in (wanted.q or "").lower().split():
        query = query.where(or_(RunRow.search.contains(word, autoescape=True), RunRow.id == word))
    if before is not None:
        query = query.where(RunRow.number < before)
    found = session.execute(query.order_by(RunRow.number.desc()).limit(limit + 1)).all()
    page = [
        RunSummary(
            **_labels(row, project, base_url),
            profile=row.options["profile"],
            rerun_of=row.rerun_of,
            payload_names=[payload["name"] for payload in row.payloads],
            bytes=row.totals,
            lossy=row.lossy,
        )
        for row, project in found[:limit]
    ]
    return page, found[limit - 1][0].number if len(found) > limit else None


def why_not_encoded(run: RunRow) -> str | None:
    """None if it is, or may yet be."""
    if run.status in ACTIVE or run.encoder_version:
        return None
    return str(run.error["detail"]) if run.error else "It was cancelled."


def _labels(row: RunRow, project: str, base_url: str) -> dict[str, Any]:
    return {
        "id": row.id,
        "url": f"{base_url}/runs/{row.id}",
        "name": row.name,
        "status": row.status,
        "error": row.error,
        "project": project,
        "branch": row.branch,
        "commit": row.commit,
        "created_at": row.created_at,
        "started_at": row.started_at,
        "finished_at": row.finished_at,
    }
