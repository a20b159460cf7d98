"""Turns an encoding into its row of results."""

from payloadbench.compression import compressed_sizes
from payloadbench.formats.base import Format
from payloadbench.model.changes import as_results, merge
from payloadbench.prepare.case import Case
from payloadbench.prepare.encoders import Encoding
from payloadbench.results import Change, Levels, Size

_MOST_CHANGES = 200
_MOST_NOTES = 20


def size_of(format_: Format, case: Case, encoding: Encoding, levels: Levels | None) -> Size:
    payload = case.payload
    total = sum(map(len, encoding.messages))
    changes = [
        *_unknown_fields(format_, case, encoding),
        *_lost_marks(format_, case),
        *encoding.changes,
    ]
    notes = [_describe(change) for change in changes[:_MOST_NOTES]]
    if len(changes) > _MOST_NOTES:
        notes.append(f"Values changed at {len(changes) - _MOST_NOTES:,} more paths.")
    if case.is_whole and payload.own_format == format_.id and payload.own_bytes != total:
        notes.append(
            f"Encoded again, it takes {total:,} bytes; the upload has {payload.own_bytes:,}."
        )
    return Size(
        payload=payload.name,
        items=case.items,
        format=format_.id,
        messages=len(encoding.messages),
        bytes=total,
        compressed=compressed_sizes(encoding.messages, levels) if levels else {},
        fidelity="lossy" if changes else "exact",
        notes=notes + encoding.notes,
        changes=changes[:_MOST_CHANGES],
        synthetic=case.synthetic,
    )


def _unknown_fields(format_: Format, case: Case, encoding: Encoding) -> list[Change]:
    """Fields that a binary payload has and its schema lacks survive only in its own bytes."""
    own = case.payload.decoded
    is_kept = case.is_whole and not encoding.is_edited
    if own is None or (own.format == format_.id and own.encoded and is_kept):
        return []
    return [
        Change(path=path, kind="dropped", count=count, example="a field that the schema lacks")
        for path, count in own.unknown.items()
    ]


def _lost_marks(format_: Format, case: Case) -> list[Change]:
    marks, changes = case.payload.marks, None
    for message in marks.inner.values() if marks and format_.id != case.payload.format else ():
        changes = merge(changes, "", message.losses)
    return as_results(changes)


def _describe(change: Change) -> str:
    return f"{change.path}: {change.count:,} value{'s' * (change.count != 1)} {change.kind}."
