"""The checks on size: growth, budgets, and formats that turn lossy."""

from collections.abc import Collection, Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.sizes import size_changes
from payloadbench.analysis.comparison.types import SizeChange
from payloadbench.analysis.gate.types import Check, Rules, Status
from payloadbench.delivery.types import Deliveries, Way
from payloadbench.run import Run

FIELDS_NAMED = 3


def growth_checks(
    sizes: list[SizeChange], formats: Collection[str], rules: Rules, sent: Deliveries | None = None
) -> Iterator[Check]:
    """Per message, so that adding lines to a sample is not growth. `sent` is the head's."""
    head_points = {(size.payload, size.items) for size in sizes if size.head is not None}
    for size in sizes:
        if size.format not in formats:
            continue
        subject = _subject(size.payload, size.items, size.format, rules.way)
        base, head = _means(size, rules.way)
        status: Status
        if size.head is not None and head is None:
            status, message = "error", _unmeasured(sent, size, rules.way)
        elif size.base is None:
            status, message = "skipped", "is not in the baseline, so its growth was not checked"
        elif base is not None and head is not None:
            yield _growth(subject, size, base, head, rules)
            continue
        elif head is not None:
            status = "skipped" if rules.allow_missing_baseline else "error"
            message = "was not measured in the baseline, whose sample may be too small for it"
        elif (size.payload, size.items) in head_points:
            status, message = "fail", "can no longer be encoded"
        else:
            status, message = "skipped", "is only in the baseline"
        yield Check(kind="growth", status=status, subject=subject, message=message)


def budget_checks(head: Run, rules: Rules, sent: Deliveries | None = None) -> Iterator[Check]:
    side = Side(head, deliveries=sent)
    by_key = {(s.payload, s.items, s.format): s for s in size_changes(side, side, {})}
    swept = {payload for payload, items, _ in by_key if items is not None}
    for payload, items in dict.fromkeys(key[:2] for key in by_key):
        # A sweep's budgets are for the counts that it asks for, however long the sample is.
        if items is None and payload in swept:
            continue
        for format_id, budget in rules.budgets.items():
            subject = _subject(payload, items, format_id, rules.way)
            size = by_key.get((payload, items, format_id))
            taken = _means(size, rules.way)[1] if size else None
            if size is None or taken is None:
                message = (
                    _unmeasured(sent, size, rules.way)
                    if size
                    else "has a budget, but was not encoded"
                )
                yield Check(kind="budget", status="error", subject=subject, message=message)
                continue
            over = taken > budget
            each = " a message" if (size.head_messages or 0) > 1 else ""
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
                subject=_subject(size.payload, size.items, size.format),
                message=f"turned lossy: {wording.listing(where)}" if where else "turned lossy",
            )


def _growth(subject: str, size: SizeChange, base: float, head: float, rules: Rules) -> Check:
    limit = rules.max_growth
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
        plain = "" if rules.way.delivery == "single" else ", uncompressed"
        message += f"; what grew{plain}: {wording.listing(named)}"
    status: Status = "fail" if over else "pass"
    return Check(kind="growth", status=status, subject=subject, message=message, fields=grown)


def _means(size: SizeChange, way: Way) -> tuple[float | None, float | None]:
    """The base's bytes a message, and the head's."""
    if way.delivery != "single":
        return next(((d.base, d.head) for d in size.deliveries if d.way == way), (None, None))

    def mean(total: int | None, compressed: dict[str, int], messages: int | None) -> float | None:
        chosen = total if way.compression == "none" else compressed.get(way.compression)
        return None if chosen is None else chosen / (messages or 1)

    return (
        mean(size.base, size.base_compressed, size.base_messages),
        mean(size.head, size.head_compressed, size.head_messages),
    )


def _unmeasured(sent: Deliveries | None, size: SizeChange, way: Way) -> str:
    why = (sent or Deliveries()).why_not(size.payload, size.items, size.format, way)
    return f"was not checked. {why.removesuffix('.')}"


def _subject(payload: str, items: int | None, format_id: str, way: Way | None = None) -> str:
    subject = f"{wording.point_label(payload, items)} as {wording.format_label(format_id)}"
    if way and way.delivery != "single":
        return f"{subject} {way.label}"
    return f"{subject} + {way.compression}" if way and way.compression != "none" else subject
