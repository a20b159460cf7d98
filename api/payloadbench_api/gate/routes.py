"""The gate of one run."""

from fastapi import APIRouter

from payloadbench.analysis.gate.types import Gate, GateRequest
from payloadbench_api.access.rules import MemberOrKey, RunId
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.gate import service

router = APIRouter(prefix="/runs/{id}/gate", tags=["Gate"])


@router.post("")
def gate_run(
    run_id: RunId,
    request: GateRequest,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    site: CurrentSite,
) -> Gate:
    """Gate the run against a baseline. While the status is `pending`, send the request again."""
    with db.begin() as session:
        plan = service.plan_gate(session, caller, run_id, request, settings.limits)
    return service.answer(db, site, caller, run_id, plan)


@router.get("")
def get_gate(run_id: RunId, caller: MemberOrKey, db: Db, site: CurrentSite) -> Gate:
    """The gate that was last asked for, with the same baseline and rules."""
    with db.begin() as session:
        plan = service.stored_plan(session, run_id)
    return service.answer(db, site, caller, run_id, plan)
