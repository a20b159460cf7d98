"""These live under a comparison, whose runs are given as `?run=A&run=B`."""

from typing import Literal

from fastapi import APIRouter

from payloadbench.run import Together
from payloadbench.store import together
from payloadbench.store.errors import NotFoundError
from payloadbench_api.access.rules import MemberOrKey, RunIds
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.runs.schemas import Codecs
from payloadbench_api.runs.service import check_codecs
from payloadbench_api.schemas import Body
from payloadbench_api.views import ViewedComparison, open_comparison

router = APIRouter(prefix="/comparisons/together", tags=["Comparisons"])
view_router = APIRouter(prefix="/together")


class TogetherOptions(Body):
    profile: Literal["quick", "standard", "thorough"] = "standard"
    codecs: Codecs = []


@view_router.get("")
def get_together(compared: ViewedComparison) -> Together:
    """The progress and results of the latest time that these runs were measured together."""
    found = compared.together()
    if found is None:
        raise NotFoundError("These runs have not been measured together.")
    return found


@router.post("", status_code=202)
def measure_together(
    run_ids: RunIds,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    site: CurrentSite,
    body: TogetherOptions | None = None,
) -> Together:
    """Measure the runs' inputs again, interleaved on one worker, so that timings compare."""
    options = body or TogetherOptions()
    with db.begin() as session:
        check_codecs(session, options.codecs)
        together.start_together(session, run_ids, settings.limits, options.profile, options.codecs)
    return get_together(open_comparison(run_ids, caller, db, site))


@router.post("/cancel")
def cancel_together(run_ids: RunIds, caller: MemberOrKey, db: Db, site: CurrentSite) -> Together:
    with db.begin() as session:
        together.cancel_together(session, run_ids)
    return get_together(open_comparison(run_ids, caller, db, site))
