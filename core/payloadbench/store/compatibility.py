"""What a change of schema between two stored runs does to readers. A worker finds it out."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.evolution.summary import if_changed, pending, unchecked, worst
from payloadbench.evolution.types import Compatibility
from payloadbench.limits import Limits
from payloadbench.prepare.events import ENCODER_VERSION
from payloadbench.run import ACTIVE
from payloadbench.store.errands import worked_out
from payloadbench.store.errors import BusyError, ConflictError
from payloadbench.store.family import parts_of, with_parts
from payloadbench.store.runs import get_run
from payloadbench.store.tables.results import SchemaRow
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.together import current_encoding
from payloadbench.store.workers import live_workers

# By format: what identifies the uploaded schema.
Fingerprints = dict[str, str]


def fingerprints(session: Session, run_ids: Sequence[str]) -> dict[str, Fingerprints]:
    found: dict[str, Fingerprints] = {run_id: {} for run_id in run_ids}
    query = select(SchemaRow, RunRow.parent_id).join(RunRow).where(SchemaRow.origin == "uploaded")
    query = query.where(RunRow.id.in_(with_parts(*run_ids)))
    for row, parent_id in session.execute(query.order_by(RunRow.number)):
        for run_id in found.keys() & {row.run_id, parent_id}:
            # The texts stay the same from one version of the encoder to the next.
            texts = found[run_id].get(row.format, "") + (row.files_blob or row.schema_blob)
            found[run_id][row.format] = texts
    return found


def differ(base: Fingerprints, head: Fingerprints) -> bool:
    return any(base[format_id] != head[format_id] for format_id in base.keys() & head.keys())


def compatibility_of(
    session: Session, base: str, head: str, limits: Limits
) -> Compatibility | None:
    """None where no uploaded schema changed, or a run is not encoded. Asks, if need be."""
    versions = {run_id: get_run(session, run_id).encoder_version for run_id in (base, head)}
    schemas = fingerprints(session, [base, head])
    if None in versions.values() or not differ(schemas[base], schemas[head]):
        return None
    old, new = (
        {p.part["name"]: p.id for p in parts_of(session, id_) if p.part} for id_ in (base, head)
    )
    if old or new:
        return worst([compatibility_of(session, old[n], new[n], limits) for n in new if n in old])
    try:
        found = _asked(session, base, head, versions, limits)
    except ConflictError as error:
        return unchecked(error.detail)
    except BusyError:
        found = None
    if found is None:
        is_served = any("prepare" in worker.queues for worker in live_workers(session))
        return pending() if is_served else unchecked("No worker is running.")
    return if_changed(found)


def _asked(
    session: Session, base: str, head: str, versions: dict[str, int | None], limits: Limits
) -> Compatibility | None:
    # Sorted, because each gets locked.
    older = sorted(run_id for run_id, version in versions.items() if version != ENCODER_VERSION)
    copies = {run_id: current_encoding(session, run_id, limits) for run_id in older}
    for copy in copies.values():
        if copy.encoder_version is None:
            if copy.status in ACTIVE:
                return None
            return unchecked("A run of an older version could not be encoded again.")
    run_ids = [copies[run_id].id if run_id in copies else run_id for run_id in (head, base)]
    return worked_out(session, "compatibility", run_ids, Compatibility)
