"""The runs that share a name, as a series for each branch."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import Field

from payloadbench.analysis.comparison.pairing import pair_names
from payloadbench.evolution.types import Compatibility
from payloadbench.results import Result


class HistorySize(Result):
    payload: str
    items: int | None
    format: str
    bytes: int
    compressed: dict[str, int]
    change: int | None = Field(default=None, description="Bytes, since the branch's run before.")


class HistoryPoint(Result):
    run: str
    created_at: datetime
    branch: str | None
    commit: str | None
    sizes: list[HistorySize]
    changed: bool = False
    compatibility: Compatibility | None = Field(
        default=None,
        description="With the branch's run before, if an uploaded schema changed. "
        "Only a comparison has its `languages`.",
    )


class History(Result):
    project: str
    name: str
    branches: list[str] = Field(description="All that have a run of this name.")
    points: list[HistoryPoint] = Field(description="Oldest first.")


class Series(Result):
    project: str
    name: str
    runs: int
    latest_at: datetime


def mark_changes(points: Iterable[HistoryPoint]) -> list[HistoryPoint]:
    """Set each point, oldest first, against the one before it on its own branch."""
    latest: dict[str | None, HistoryPoint] = {}
    marked = []
    for point in points:
        previous = latest.get(point.branch)
        marked.append(_against(point, previous) if previous else point)
        latest[point.branch] = point
    return marked


def _against(point: HistoryPoint, previous: HistoryPoint) -> HistoryPoint:
    renamed = pair_names(
        [size.payload for size in previous.sizes], [size.payload for size in point.sizes]
    )
    before = {(renamed[old.payload], old.items, old.format): old.bytes for old in previous.sizes}
    sizes = []
    for size in point.sizes:
        old = before.get((size.payload, size.items, size.format))
        sizes.append(size.model_copy(update={"change": None if old is None else size.bytes - old}))
    return point.model_copy(update={"sizes": sizes, "changed": any(s.change for s in sizes)})
