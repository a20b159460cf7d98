"""The table is served for a run's members and for the holders of its share links."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from payloadbench.analysis.endpoints import Endpoints
from payloadbench.analysis.types import Question
from payloadbench.store import parts, runs
from payloadbench_api.access.rules import RunId
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Db
from payloadbench_api.endpoints.service import run_and_table
from payloadbench_api.schemas import Body, Label
from payloadbench_api.views import ViewedRun, member_view

router = APIRouter(tags=["Runs"])
view_router = APIRouter()


class Picked(Body):
    runs: list[Label] = Field(min_length=1, description="The ids of the endpoints' runs.")
    profile: Literal["quick", "standard", "thorough"] | None = Field(
        None, description="Default: the run's, or `standard` if that is `size`."
    )


@view_router.get("/endpoints")
def list_endpoints(view: ViewedRun, question: Annotated[Question, Query()]) -> Endpoints:
    """A split run's parts, each with the steps that its verdict advises and what they save."""
    return run_and_table(view, question)[1]


@router.post("/runs/{id}/endpoints/timings", status_code=202)
def time_endpoints(run_id: RunId, picked: Picked, db: Db, site: CurrentSite) -> Endpoints:
    """Measure these endpoints' time and memory too. One that has its timings keeps them."""
    with db.begin() as session:
        run = runs.get_run(session, run_id, lock=True)
        parts.time_parts(session, run, picked.runs, picked.profile)
    return run_and_table(member_view(run_id, db, site), Question())[1]
