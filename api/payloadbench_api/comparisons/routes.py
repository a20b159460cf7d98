"""Two runs, or several, side by side."""

from dataclasses import replace

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.comparison.types import Comparison, Comparisons
from payloadbench_api.access.rules import MemberOrKey
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.comparisons.service import compare_when_ready
from payloadbench_api.context import Config, Db
from payloadbench_api.views import ViewedComparison, open_comparison

router = APIRouter(tags=["Comparisons"])
view_router = APIRouter()


@router.get("/compare")
async def compare_runs(
    base: str, head: str, caller: MemberOrKey, db: Db, site: CurrentSite, settings: Config
) -> Comparison:
    """Payloads pair by name, or as they are when each run has one. A side may be null."""
    compared = await run_in_threadpool(open_comparison, [base, head], caller, db, site)
    return (await compare_when_ready(replace(compared, limits=settings.limits))).comparisons[0]


@view_router.get("")
async def get_comparisons(compared: ViewedComparison) -> Comparisons:
    """Each later run against the first. Timings get a verdict once measured together."""
    return await compare_when_ready(compared)
