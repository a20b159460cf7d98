"""The errand that has two runs' uploaded schemas read each other's messages."""

from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy.orm import Session

from payloadbench.evolution.check import VERSIONS
from payloadbench.evolution.runs import Written, check_runs, is_sample, taken
from payloadbench.evolution.types import Compatibility
from payloadbench.results import PayloadInfo, Size
from payloadbench.settings import Settings
from payloadbench.store.blobs import read_blob
from payloadbench.store.encodings import encodings_of, load_schemas, message_spans
from payloadbench.store.runs import get_run
from payloadbench.store.tables.work import ErrandRow


def gather_change(
    session: Session, errand: ErrandRow, _: Settings
) -> Callable[[], Iterator[Compatibility]]:
    head, base = (_written(session, run_id) for run_id in errand.run_ids)
    return partial(_check, base, head)


def _check(base: dict[str, Written], head: dict[str, Written]) -> Iterator[Compatibility]:
    yield check_runs(base, head)


def _written(session: Session, run_id: str) -> dict[str, Written]:
    payloads = [PayloadInfo.model_validate(each) for each in get_run(session, run_id).payloads]
    schemas = load_schemas(session, run_id)
    found = {
        format_id: Written(schemas[format_id], [])
        for format_id, _ in VERSIONS.values()
        if format_id in schemas and schemas[format_id].origin == "uploaded"
    }
    rows = [r for r in encodings_of(session, run_id) if is_sample(Size(**r.size), payloads)]
    for format_id, written in found.items():
        own = [row for row in rows if row.format == format_id]
        for row in own:
            spans = message_spans(row)
            if spans := spans[: taken((end - start for start, end in spans), len(own))]:
                joined = read_blob(session, row.messages_blob, spans[-1][1])
                written.messages.extend(joined[start:end] for start, end in spans)
    return found
