"""Compiled programs, which later runs of the same project and schema use again."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.store.blobs import blob_of, keep_blobs, read_blob
from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.results import CompiledRow
from payloadbench.store.tables.runs import RunRow

# Enough for all the codecs of a format, in each of a few runs.
_ROWS_A_SCHEMA = 24


def save_compiled(session: Session, run_id: str, schema: str, program: str, archive: bytes) -> None:
    blob = blob_of(archive)
    keep_blobs(session, run_id, blob)
    session.merge(CompiledRow(run_id=run_id, schema=schema, program=program, archive_blob=blob.id))


def load_compiled(session: Session, project_id: str, schemas: Iterable[str]) -> dict[str, bytes]:
    """Archives by program. A child made them, so no other project may be given them to run."""
    latest = select(CompiledRow).join(RunRow).where(RunRow.project_id == project_id)
    latest = latest.order_by(RunRow.number.desc()).limit(_ROWS_A_SCHEMA)
    found: dict[str, bytes] = {}
    for schema in set(schemas):
        for row in session.scalars(latest.where(CompiledRow.schema == schema)).all():
            # Its run may be deleted meanwhile.
            with suppress(NotFoundError):
                if row.program not in found:
                    found[row.program] = read_blob(session, row.archive_blob)
    return found
