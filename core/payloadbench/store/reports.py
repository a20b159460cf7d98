"""Measurements, by the environment that made them, and the code that was timed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from payloadbench.results import Environment, Measurement, Skipped
from payloadbench.store.blobs import blob_of, keep_blobs, read_blob
from payloadbench.store.family import with_parts
from payloadbench.store.tables.results import ReportRow, TimedCodeRow


@dataclass
class Report:
    environment: Environment | None = None
    measurements: list[Measurement] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    member: int = 0


def save_report(session: Session, run_id: str, source: str, report: Report) -> None:
    """Replaces what `source` reported before. The caller raises the run's version."""
    session.merge(
        ReportRow(
            run_id=run_id,
            source=source,
            member=report.member,
            environment=report.environment.model_dump() if report.environment else None,
            measurements=[measurement.model_dump() for measurement in report.measurements],
            skipped=[skip.model_dump() for skip in report.skipped],
        )
    )


def delete_reports(session: Session, run_id: str, source: str) -> None:
    session.execute(delete(ReportRow).filter_by(run_id=run_id, source=source))


def load_reports(session: Session, run_id: str, *, samples: bool = True) -> list[Report]:
    query = select(ReportRow).where(ReportRow.run_id.in_(with_parts(run_id)))
    return [
        Report(
            Environment.model_validate(row.environment) if row.environment else None,
            [
                Measurement.model_validate(found if samples else {**found, "samples": []})
                for found in row.measurements
            ],
            [Skipped.model_validate(skip) for skip in row.skipped],
            row.member,
        )
        for row in session.scalars(query.order_by(ReportRow.created_at, ReportRow.member))
    ]


def environments_of(reports: list[Report]) -> list[Environment]:
    found = {each.environment.id: each.environment for each in reports if each.environment}
    return list(found.values())


def save_timed_code(
    session: Session, run_id: str, codec: str, format_id: str | None, files: Mapping[str, str]
) -> None:
    blob = blob_of(json.dumps(files).encode())
    keep_blobs(session, run_id, blob)
    row = TimedCodeRow(run_id=run_id, codec=codec, format=format_id or "", files_blob=blob.id)
    session.merge(row)


def timed_code(session: Session, run_id: str, codec: str, format_id: str) -> dict[str, str]:
    query = select(TimedCodeRow).filter_by(run_id=run_id, codec=codec)
    row = session.scalar(query.where(TimedCodeRow.format.in_([format_id, ""])))
    return json.loads(read_blob(session, row.files_blob)) if row else {}
