"""Previewing a result file, storing it as a device's push, and remembering its mapping."""

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from payloadbench.analysis import wording
from payloadbench.errors import InputError
from payloadbench.imports.preview import preview
from payloadbench.imports.pushes import in_own_words, to_pushes
from payloadbench.imports.reading import read_results
from payloadbench.imports.types import Import, Imported, Mapping, Preview
from payloadbench.store.database import Database
from payloadbench.store.devices.pushes import store_push
from payloadbench.store.devices.readiness import require_encoded
from payloadbench.store.encodings import sizes_by_run
from payloadbench.store.errors import ConflictError
from payloadbench.store.reports import load_reports
from payloadbench.store.runs import get_run
from payloadbench.store.tables.imports import ImportMappingRow


def preview_file(db: Database, run_id: str, content: bytes) -> Preview:
    file = read_results(content)
    with db.begin() as session:
        run = get_run(session, run_id)
        require_encoded(run)
        sizes = sizes_by_run(session, [run_id])[run_id]
        rows = session.scalars(
            select(ImportMappingRow).filter_by(project_id=run.project_id, harness=file.harness.id)
        )
        remembered = {row.benchmark: Mapping.model_validate(row.mapping) for row in rows}
    return preview(file, sizes, remembered)


def store_import(session: Session, run_id: str, imported: Import) -> Imported:
    run = get_run(session, run_id, lock=True)
    before, receipts = _figures(session, run_id), []
    for push, names in to_pushes(imported):
        try:
            receipts.append(store_push(session, run_id, push))
        except InputError as error:
            raise in_own_words(error, names) from None
    after = _figures(session, run_id)
    replaced = list(dict.fromkeys(name for key, name in before.items() if key not in after))
    if replaced and not imported.replace:
        raise ConflictError(
            "This would replace earlier figures",
            f"The device already has {wording.listing(replaced)}. "
            "To keep them, give the device or the codecs another name.",
        )
    _remember(session, run.project_id, imported)
    return Imported(
        environments=[receipt.environment for receipt in receipts],
        measurements=sum(receipt.measurements for receipt in receipts),
        replaced=replaced,
    )


def _figures(session: Session, run_id: str) -> dict[tuple[object, ...], str]:
    """The name of each figure, by its place and value."""
    return {
        (m.environment, m.payload, m.items, m.format, m.codec, m.metric, m.value): (
            f"{m.metric} of {m.codec}"
        )
        for report in load_reports(session, run_id, samples=False)
        for m in report.measurements
    }


def _remember(session: Session, project_id: str, imported: Import) -> None:
    new = insert(ImportMappingRow)
    upsert = new.on_conflict_do_update(
        constraint="import_mappings_pkey", set_={"mapping": new.excluded.mapping}
    )
    # Sorted, so that two imports at once lock their rows in one order.
    for row in sorted(imported.rows, key=lambda row: row.benchmark.name):
        session.execute(
            upsert.values(
                project_id=project_id,
                harness=imported.harness,
                benchmark=row.benchmark.name,
                mapping=row.mapping.model_dump(),
            )
        )
