"""Served for a run's members and for the holders of its share links."""

from typing import Annotated

from fastapi import APIRouter, Query

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Analysis, Question
from payloadbench_api.views import ViewedRun

view_router = APIRouter()


@view_router.get("/analysis")
def get_analysis(view: ViewedRun, question: Annotated[Question, Query()]) -> Analysis:
    """The verdict, ratios to the baseline, the end-to-end model, trade-offs and crossovers."""
    return analyse(view.run(), question)
