"""Comparing runs, from no more than their reader may see."""

from dataclasses import replace

from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.comparison.compare import compare_all
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.types import Comparisons
from payloadbench_api.errands import answered
from payloadbench_api.views import ComparisonView, RunView


def side_of(view: RunView) -> Side:
    # Only figures that were measured together are tested, so a run's own samples are no use.
    return Side(view.run(samples=False), view.breakdowns(), view.schemas(), view.uploaded_formats())


def compare_views(compared: ComparisonView) -> Comparisons:
    # A run compared with itself would have its samples tested against themselves.
    distinct = len({view.id for view in compared.views}) > 1
    base, *heads = map(side_of, compared.views)
    found = compared.compatibilities()
    heads = [replace(head, compatibility=each) for head, each in zip(heads, found, strict=True)]
    return compare_all([base, *heads], compared.together() if distinct else None)


async def wait_for_readers(compared: ComparisonView, seconds: float) -> None:
    """A worker seldom needs a second, so that one request is usually enough."""

    def is_settled() -> bool | None:
        return all(not f or f.status != "pending" for f in compared.compatibilities()) or None

    await answered(is_settled, seconds)


async def compare_when_ready(compared: ComparisonView, seconds: float = 3) -> Comparisons:
    await wait_for_readers(compared, seconds)
    return await run_in_threadpool(compare_views, compared)
