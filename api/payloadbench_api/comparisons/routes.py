"""Two runs, or several, side by side."""

from fastapi import APIRouter

from payloadbench.analysis.comparison.types import Comparison, Comparisons
from payloadbench_api.access.rules import MemberOrKey
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.comparisons.service import compare_views
from payloadbench_api.context import Db
from payloadbench_api.views import ViewedComparison, open_comparison

router = APIRouter(tags=["Comparisons"])
view_router = APIRouter()


@router.get("/compare")
def compare_runs(
    base: str, head: str, caller: MemberOrKey, db: Db, site: CurrentSite
) -> Comparison:
    """Payloads pair by name, or as they are when each run has one. A side may be null."""
    return compare_views(open_comparison([base, head], caller, db, site)).comparisons[0]


@view_router.get("")
def get_comparisons(compared: ViewedComparison) -> Comparisons:
    """Each later run against the first. Timings get a verdict once measured together."""
    return compare_views(compared)
