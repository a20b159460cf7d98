"""Comparing runs, from no more than their reader may see."""

import asyncio
import time
from dataclasses import replace

from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.comparison.compare import compare_all
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.types import Comparisons
from payloadbench.delivery.types import Deliveries, DeliveryOptions
from payloadbench.store.errors import BusyError, ConflictError
from payloadbench_api.errands import answered
from payloadbench_api.views import ComparisonView, RunView


def side_of(view: RunView) -> Side:
    # Only figures that were measured together are tested, so a run's own samples are no use.
    return Side(view.run(samples=False), view.breakdowns(), view.schemas(), view.uploaded_formats())


def with_deliveries(side: Side, view: RunView, options: DeliveryOptions) -> Side:
    try:
        return replace(side, deliveries=view.deliveries(options))
    except BusyError:
        return replace(side, deliveries=None)
    except ConflictError:
        # Its reason may quote the upload, and a share's reader gets this too.
        failed = Deliveries(notes=["Deliveries could not be measured. Try again, or rerun."])
        return replace(side, deliveries=failed)


def _compared_side(view: RunView) -> Side:
    side = side_of(view)
    has_many = any(size.messages > 1 for size in side.run.sizes)
    return with_deliveries(side, view, DeliveryOptions()) if has_many else side


def compare_views(compared: ComparisonView) -> Comparisons:
    # A run compared with itself would have its samples tested against themselves.
    distinct = len({view.id for view in compared.views}) > 1
    base, *heads = map(_compared_side, compared.views)
    found = compared.compatibilities()
    heads = [replace(head, compatibility=each) for head, each in zip(heads, found, strict=True)]
    return compare_all([base, *heads], compared.together() if distinct else None, compared.pairs)


async def wait_for_readers(compared: ComparisonView, seconds: float) -> None:
    """A worker seldom needs a second, so that one request is usually enough."""

    def is_settled() -> bool | None:
        return all(not f or f.status != "pending" for f in compared.compatibilities()) or None

    await answered(compared.views[0].db, is_settled, seconds)


async def compare_when_ready(compared: ComparisonView, seconds: float = 3) -> Comparisons:
    deadline = time.monotonic() + seconds
    await wait_for_readers(compared, seconds)
    while True:
        found = await run_in_threadpool(compare_views, compared)
        if time.monotonic() > deadline or not any(c.deliveries_pending for c in found.comparisons):
            return found
        await asyncio.sleep(1)
