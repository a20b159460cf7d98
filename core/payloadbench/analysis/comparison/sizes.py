"""Sizes side by side, with the fields that account for each change."""

from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.types import DeliveryChange, FieldChange, SizeChange
from payloadbench.delivery.types import WAYS, Way
from payloadbench.results import FieldBytes, Size

MOST_FIELDS = 25
OTHER_FIELDS = "(other fields)"

_Key = tuple[str, int | None, str]


def size_changes(base: Side, head: Side, renamed: dict[str, str]) -> list[SizeChange]:
    old, new = _by_key(base, renamed), _by_key(head, {})
    old_sent, new_sent = _sent(base, renamed), _sent(head, {})
    changes = []
    for key in {**new, **old}:
        (before, old_fields), (after, new_fields) = (
            old.get(key, (None, [])),
            new.get(key, (None, [])),
        )
        changes.append(
            SizeChange(
                payload=key[0],
                items=key[1],
                format=key[2],
                base=before.bytes if before else None,
                head=after.bytes if after else None,
                base_compressed=before.compressed if before else {},
                head_compressed=after.compressed if after else {},
                base_messages=before.messages if before else None,
                head_messages=after.messages if after else None,
                base_fidelity=before.fidelity if before else None,
                head_fidelity=after.fidelity if after else None,
                fields=_field_changes(old_fields, new_fields) if old_fields and new_fields else [],
                deliveries=_delivery_changes(old_sent.get(key, {}), new_sent.get(key, {})),
            )
        )
    return changes


def _by_key(side: Side, renamed: dict[str, str]) -> dict[_Key, tuple[Size, list[FieldBytes]]]:
    fields = {(b.payload, b.items, b.format): b.fields for b in side.breakdowns}
    return {
        (renamed.get(size.payload, size.payload), size.items, size.format): (
            size,
            fields.get((size.payload, size.items, size.format), []),
        )
        for size in side.run.sizes
    }


def _sent(side: Side, renamed: dict[str, str]) -> dict[_Key, dict[Way, float]]:
    found: dict[_Key, dict[Way, float]] = {}
    for row in side.deliveries.items if side.deliveries else ():
        key = (renamed.get(row.payload, row.payload), row.items, row.format)
        found.setdefault(key, {})[row.way] = row.bytes_per_message
    return found


def _delivery_changes(base: dict[Way, float], head: dict[Way, float]) -> list[DeliveryChange]:
    return [
        DeliveryChange(**way._asdict(), base=base.get(way), head=head.get(way))
        for way in WAYS
        if way.delivery != "single" and (way in base or way in head)
    ]


def _field_changes(base: list[FieldBytes], head: list[FieldBytes]) -> list[FieldChange]:
    """Largest first. Their differences add up to the difference in size."""
    old = {row.path: row.key_bytes + row.value_bytes for row in base}
    new = {row.path: row.key_bytes + row.value_bytes for row in head}
    changes = [
        FieldChange(path=path, base=old.get(path, 0), head=new.get(path, 0))
        for path in {**new, **old}
        if old.get(path, 0) != new.get(path, 0)
    ]
    changes.sort(key=lambda change: -abs(change.head - change.base))
    return largest_fields(changes, MOST_FIELDS)


def largest_fields(changes: list[FieldChange], most: int) -> list[FieldChange]:
    """The first of them, and as the last of `most` rows the remainder."""
    if len(changes) <= most:
        return changes
    rest = changes[most - 1 :]
    others = FieldChange(
        path=OTHER_FIELDS, base=sum(c.base for c in rest), head=sum(c.head for c in rest)
    )
    return [*changes[: most - 1], others]
