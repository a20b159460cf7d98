"""The checks on size: growth, budgets, and formats that turn lossy."""

from collections.abc import Collection, Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.types import SizeChange
from payloadbench.analysis.focus import message_bytes
from payloadbench.analysis.gate.types import Check, Rules, Status
from payloadbench.analysis.types import Choice, Compression
from payloadbench.run import Run

FIELDS_NAMED = 3


def growth_checks(
    sizes: list[SizeChange], formats: Collection[str], rules: Rules
) -> Iterator[Check]:
    """Per message, so that adding lines to a sample is not growth."""
    head_points = {(size.payload, size.items) for size in sizes if size.head is not None}
    for size in sizes:
        if size.format not in formats:
            continue
        subject = _subject(size.payload, size.items, size.format, rules.compression)
        base = _mean(size.base, size.base_compressed, size.base_messages, rules.compression)
        head = _mean(size.head, size.head_compressed, size.head_messages, rules.compression)
        if base is None:
            message = "is not in the baseline, so its growth was not checked"
            yield Check(kind="growth", status="skipped", subject=subject, message=message)
        elif head is not None:
            yield _growth(subject, size, base, head, rules.max_growth)
        elif (size.payload, size.items) in head_points:
            message = "can no longer be encoded"
            yield Check(kind="growth", status="fail", subject=subject, message=message)
        else:
            message = "is only in the baseline"
            yield Check(kind="growth", status="skipped", subject=subject, message=message)


def budget_checks(head: Run, rules: Rules) -> Iterator[Check]:
    by_key = {(size.payload, size.items, size.format): size for size in head.sizes}
    swept = {size.payload for size in head.sizes if size.items is not None}
    for payload, items in dict.fromkeys((size.payload, size.items) for size in head.sizes):
        # A sweep's budgets are for the counts that it asks for, however long the sample is.
        if items is None and payload in swept:
            continue
        for format_id, budget in rules.budgets.items():
            subject = _subject(payload, items, format_id, rules.compression)
            size = by_key.get((payload, items, format_id))
            taken = message_bytes(size, rules.compression) if size else None
            if size is None or taken is None:
                message = "has a budget, but was not encoded"
                yield Check(kind="budget", status="error", subject=subject, message=message)
                continue
            over = taken > budget
            each = " a message" if size.messages > 1 else ""
            yield Check(
                kind="budget",
                status="fail" if over else "pass",
                subject=subject,
                message=f"takes {wording.in_full(taken)} B{each}, "
                f"{'over' if over else 'within'} its budget of {budget:,} B",
            )


def fidelity_checks(
    sizes: list[SizeChange], head: Run, formats: Collection[str]
) -> Iterator[Check]:
    """With no `formats`, all of them."""
    changes = {(size.payload, size.items, size.format): size.changes for size in head.sizes}
    for size in sizes:
        turned = (size.base_fidelity, size.head_fidelity) == ("exact", "lossy")
        if turned and (not formats or size.format in formats):
            where = [
                f"{change.path or 'the root'} is {change.kind}"
                for change in changes[size.payload, size.items, size.format]
            ]
            yield Check(
                kind="fidelity",
                status="fail",
                subject=_subject(size.payload, size.items, size.format, "none"),
                message=f"turned lossy: {wording.listing(where)}" if where else "turned lossy",
            )


def _growth(subject: str, size: SizeChange, base: float, head: float, limit: float) -> Check:
    over = (head - base) * 100 > base * limit
    message = wording.size_change(base, head)
    if (size.head_messages or 0) > 1:
        message += " a message"
    if head > base:
        message += f", {'over' if over else 'within'} the limit of {limit:g}%"
    # A field's bytes are a total too.
    before, after = size.base_messages or 1, size.head_messages or 1
    grown = [field for field in size.fields if field.head * before > field.base * after]
    grown.sort(key=lambda field: field.base * after - field.head * before)
    if over and grown:
        named = [
            wording.field_change(field.path, field.base / before, field.head / after)
            for field in grown[:FIELDS_NAMED]
        ]
        message += f"; what grew: {wording.listing(named)}"
    status: Status = "fail" if over else "pass"
    return Check(kind="growth", status=status, subject=subject, message=message, fields=grown)


def _mean(
    total: int | None, compressed: dict[str, int], messages: int | None, compression: Compression
) -> float | None:
    chosen = total if compression == "none" else compressed.get(compression)
    return None if chosen is None else chosen / (messages or 1)


def _subject(payload: str, items: int | None, format_id: str, compression: Compression) -> str:
    choice = wording.choice_label(Choice(format=format_id, compression=compression))
    return f"{wording.point_label(payload, items)} as {choice}"
