"""Served for a run's members and for the holders of its share links."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.concurrency import run_in_threadpool

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Analysis
from payloadbench_api.analysis.service import Asked, evidence_for
from payloadbench_api.views import ViewedRun

view_router = APIRouter()


@view_router.get("/analysis")
async def get_analysis(view: ViewedRun, asked: Annotated[Asked, Query()]) -> Analysis:
    """The verdict and its worth, ratios, the end-to-end model, trade-offs and crossovers."""
    return await run_in_threadpool(analyse, await evidence_for(view, asked), asked)
