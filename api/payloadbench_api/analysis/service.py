"""Gathering what an analysis draws on. Workers may still have to work some of it out."""

from dataclasses import replace

from pydantic import Field
from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.focus import focus_on
from payloadbench.analysis.question import Question
from payloadbench.run import ACTIVE, Run
from payloadbench.store.errors import BusyError, ConflictError
from payloadbench.tuning.types import Sending
from payloadbench_api.errands import answered
from payloadbench_api.views import RunView


class Asked(Question):
    wait: float = Field(
        default=10,
        ge=0,
        description="Seconds to wait, once the run has ended, for figures that are worked out on "
        "request; 60 at most are used.",
    )


async def evidence_for(view: RunView, asked: Asked, *, delivered: bool = False) -> Evidence:
    """With `delivered`, each piece of advice is also weighed as the question sends it."""
    run = await run_in_threadpool(view.run)
    found = Evidence(run)

    def whole() -> Evidence | None:
        nonlocal found
        found = _gather(view, run, asked)
        if found.deliveries:
            found = _with_types(view, found, asked, delivered)
        return None if found.pending else found

    await answered(view.db, whole, 0 if run.status in ACTIVE else asked.wait)
    return found


def _gather(view: RunView, run: Run, question: Question) -> Evidence:
    found = Evidence(run)
    if not run.sizes:
        return found
    try:
        deliveries = view.deliveries(question.delivery_options)
    except (BusyError, ConflictError):
        # Its reason may quote the upload, and a share's reader gets these notes too.
        return replace(found, notes=["Deliveries could not be measured. Try again, or rerun."])
    return replace(found, deliveries=deliveries, pending=deliveries is None)


def _with_types(view: RunView, found: Evidence, question: Question, delivered: bool) -> Evidence:
    options = question.delivery_options
    try:
        found = replace(found, advice=view.advice())
        tuned = view.tuned_sizes(options) if found.advice else None
        found = replace(found, tuned=tuned or {}, pending=tuned is None)
        if delivered and found.advice:
            sending = Sending.of(focus_on(found, question).way, options)
            advice = view.advice(sending)
            found = replace(found, advice=advice, sending=sending) if advice else found
            found = replace(found, pending=found.pending or advice is None)
    except (BusyError, ConflictError):
        return replace(found, notes=["Types that fit the data could not all be tried."])
    return found
