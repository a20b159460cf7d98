"""The gate of one run."""

from functools import partial

from fastapi import APIRouter
from sqlalchemy.orm import Session

from payloadbench.analysis.gate.types import Gate, GateRequest
from payloadbench_api.access.rules import MemberOrKey, RunId
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.gate import service

router = APIRouter(prefix="/runs/{id}/gate", tags=["Gate"])


@router.post("")
async def gate_run(
    run_id: RunId,
    request: GateRequest,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    site: CurrentSite,
) -> Gate:
    """Gate the run against a baseline. While the status is `pending`, send the request again."""

    def plan(session: Session) -> service.GatePlan:
        return service.plan_gate(session, caller, run_id, request, settings.limits)

    return await service.answer_when_ready(db, site, caller, run_id, plan, settings.limits)


@router.get("")
async def get_gate(
    run_id: RunId, caller: MemberOrKey, db: Db, site: CurrentSite, settings: Config
) -> Gate:
    """The gate that was last asked for, with the same baseline and rules."""
    plan = partial(service.stored_plan, run_id=run_id)
    return await service.answer_when_ready(db, site, caller, run_id, plan, settings.limits)
