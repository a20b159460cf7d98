"""Getting a gate's inputs ready. The answer itself is always `analysis.gate.decide.gate`'s."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.gate.decide import Baseline, gate
from payloadbench.analysis.gate.types import Gate, GateRequest
from payloadbench.limits import Limits
from payloadbench.results import RunOptions
from payloadbench.store.database import Database
from payloadbench.store.errors import NotFoundError
from payloadbench.store.runs import get_run
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.together import current_encoding, latest_together, start_together
from payloadbench_api.access.callers import Caller
from payloadbench_api.access.site import Site
from payloadbench_api.comparisons.service import side_of, wait_for_readers, with_deliveries
from payloadbench_api.gate.baselines import branch_baseline, describe
from payloadbench_api.views import ComparisonView, member_view


class GatePlan(BaseModel):
    """Stored on the run, so that its page shows the very gate that CI got."""

    request: GateRequest
    base: str | None
    note: str
    # For each run's id, that of the run which holds its sizes as this version encodes them.
    encodings: dict[str, str] = {}


def plan_gate(
    session: Session, caller: Caller, head_id: str, request: GateRequest, limits: Limits
) -> GatePlan:
    head = get_run(session, head_id)
    plan = GatePlan.model_validate(head.gate) if head.gate else None
    # A client that polls keeps its baseline, though the branch moves on meanwhile.
    if not (plan and plan.request == request and _has_base(session, caller, plan)):
        plan = _new_plan(session, caller, head, request)
    if plan.base:
        # Sorted, because each gets locked.
        pair = sorted({plan.base, head_id})
        plan.encodings = {run_id: current_encoding(session, run_id, limits).id for run_id in pair}
        if request.rules.needs_measuring:
            _measure_together(session, pair, RunOptions.model_validate(head.options), limits)
    if request.remember and head.gate != plan.model_dump():
        head.gate = plan.model_dump()
        head.version = RunRow.version + 1
    return plan


def stored_plan(session: Session, run_id: str) -> GatePlan:
    stored = get_run(session, run_id).gate
    if stored is None:
        raise NotFoundError("This run has not been gated.")
    return GatePlan.model_validate(stored)


async def answer_when_ready(
    db: Database,
    site: Site,
    caller: Caller,
    head_id: str,
    find_plan: Callable[[Session], GatePlan],
    limits: Limits,
) -> Gate:
    def planned() -> tuple[GatePlan, ComparisonView | None]:
        with db.begin() as session:
            plan = find_plan(session)
            if plan.request.rules.breaking == "off" or not _has_base(session, caller, plan):
                return plan, None
        views = [member_view(each, db, site) for each in (plan.base, head_id) if each]
        return plan, ComparisonView(views, limits)

    plan, pair = await run_in_threadpool(planned)
    if pair:
        await wait_for_readers(pair, seconds=10)
    return await run_in_threadpool(answer, db, site, caller, head_id, plan, pair)


def answer(
    db: Database,
    site: Site,
    caller: Caller,
    head_id: str,
    plan: GatePlan,
    pair: ComparisonView | None = None,
) -> Gate:
    def side(run_id: str) -> Side:
        found = side_of(view := member_view(plan.encodings.get(run_id, run_id), db, site))
        if found.run.status == "done" and (options := plan.request.rules.delivery_options):
            found = with_deliveries(found, view, options)
        return replace(found, run=found.run.model_copy(update={"id": run_id}))

    rules = plan.request.rules
    if plan.base is None:
        asked_for = plan.request.base_branch is not None
        return gate(side(head_id), Baseline(None, plan.note, required=asked_for), rules)
    with db.begin() as session:
        reachable = _has_base(session, caller, plan)
        measured = reachable and rules.needs_measuring
        together = latest_together(session, [plan.base, head_id]) if measured else None
    if not reachable:
        gone = "No baseline: it has been deleted, or is in a project that you are not in."
        return gate(side(head_id), Baseline(None, gone), rules)
    note = plan.note
    if plan.encodings[plan.base] != plan.base:
        note += " An older version had encoded it, so it was encoded again."
    head, base = side(head_id), side(plan.base)
    # Asked after the runs were read, or one that has just finished would pass unchecked.
    head = replace(head, compatibility=pair.compatibilities()[0] if pair else None)
    return gate(head, Baseline(base, note), rules, together)


def _new_plan(session: Session, caller: Caller, head: RunRow, request: GateRequest) -> GatePlan:
    base, note = None, "Only budgets apply: this run is not compared with another."
    if request.base:
        caller.check_runs(session, [request.base])
        base = get_run(session, request.base)
        note = f"The baseline is {describe(base)}, as asked."
    elif request.base_branch:
        base, note = branch_baseline(session, head, request.base_branch, request.merge_base)
    return GatePlan(request=request, base=base.id if base else None, note=note)


def _has_base(session: Session, caller: Caller, plan: GatePlan) -> bool:
    return plan.base is not None and caller.reaches_run(session, plan.base)


def _measure_together(session: Session, pair: list[str], head: RunOptions, limits: Limits) -> None:
    """Only once: to measure until it passes would be no gate."""
    if len(pair) < 2 or any(get_run(session, run_id).status != "done" for run_id in pair):
        return
    latest = latest_together(session, pair)
    if latest is None or latest.profile == "quick":
        profile = head.profile if head.profile == "thorough" else "standard"
        start_together(session, pair, limits, profile, head.codecs)
