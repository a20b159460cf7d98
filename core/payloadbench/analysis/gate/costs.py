"""The checks on time and memory. They rest only on figures that were measured together."""

from collections.abc import Collection, Iterator
from typing import Literal

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.types import MeasurementChange
from payloadbench.analysis.gate.types import Check, Rules, Status
from payloadbench.run import Together

Cost = Literal["time", "memory"]

_METRICS: dict[Cost, tuple[str, ...]] = {
    "time": ("decode_read", "decode_read_some", "build_encode"),
    "memory": ("memory_retained", "memory_allocated"),
}


def cost_checks(
    changes: list[MeasurementChange],
    formats: Collection[str],
    rules: Rules,
    together: Together | None,
) -> Iterator[Check]:
    limits: dict[Cost, float | None] = {
        "time": rules.max_time_growth,
        "memory": rules.max_memory_growth,
    }
    for kind, limit in limits.items():
        if limit is None:
            continue
        judged = [
            change
            for change in changes
            if change.standing and change.metric in _METRICS[kind] and change.format in formats
        ]
        if not judged:
            message = f"could not be checked: {_why_not(together)}"
            yield Check(kind=kind, status="error", subject=kind.capitalize(), message=message)
        yield from (_check(kind, change, limit) for change in judged)


def _why_not(together: Together | None) -> str:
    if together is None:
        return "the two runs were not measured together"
    if together.error:
        return together.error.detail.rstrip(".")
    if together.status != "done":
        return f"measuring the two runs together was {together.status}"
    return "no codec of the gated formats measured both runs"


def _check(kind: Cost, change: MeasurementChange, limit: float) -> Check:
    base, head = (wording.amount(value or 0, change.unit) for value in (change.base, change.head))
    # A ratio is missing only where the base is zero.
    growth = float("inf") if change.ratio is None else change.ratio - 1
    status: Status = "pass"
    if change.standing == "estimate":
        status, finding = "error", "too few rounds to judge"
    elif change.finding == "inconclusive" and change.high and (change.high - 1) * 100 > limit:
        finding = (
            f"no clear difference, but it may be up to {wording.percent(change.high - 1)} more"
        )
    elif change.standing == "tie":
        finding = "no clear difference"
    elif change.standing == "better":
        finding = f"{wording.percent(growth)} less"
    else:
        status = "fail" if growth * 100 > limit else "pass"
        share = "" if change.ratio is None else f"{wording.percent(growth)} more, "
        finding = f"{share}{'over' if status == 'fail' else 'within'} the limit of {limit:g}%"
    return Check(
        kind=kind,
        status=status,
        subject=f"{wording.point_label(change.payload, change.items)} with {change.codec}, "
        f"{wording.metric_label(change.metric)},",
        message=f"went from {base} to {head}: {finding}",
    )
