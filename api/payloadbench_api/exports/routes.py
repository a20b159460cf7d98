"""Served for members and for the holders of share links."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from payloadbench.exports.files import (
    MEDIA_TYPES,
    Export,
    Kind,
    export_comparisons,
    export_endpoints,
    export_run,
)
from payloadbench_api.analysis.service import Asked, evidence_for
from payloadbench_api.comparisons.service import compare_when_ready
from payloadbench_api.downloads import attachment
from payloadbench_api.endpoints.service import run_and_table
from payloadbench_api.views import ViewedComparison, ViewedRun

run_router = APIRouter()
comparison_router = APIRouter()

_FILE_REPLY: dict[int | str, dict[str, Any]] = {
    200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}
}


@run_router.get("/exports/{kind}", response_class=Response, responses=_FILE_REPLY)
async def export_one_run(view: ViewedRun, kind: Kind, asked: Annotated[Asked, Query()]) -> Response:
    """The parameters choose the verdict and the charts. CSV and JSON hold every figure."""
    evidence = await evidence_for(view, asked, delivered=True)
    if evidence.run.options.split:
        return _download(
            export_endpoints(*await run_in_threadpool(run_and_table, view, asked), kind)
        )
    return _download(await run_in_threadpool(export_run, evidence, asked, kind))


@comparison_router.get("/exports/{kind}", response_class=Response, responses=_FILE_REPLY)
async def export_compared_runs(compared: ViewedComparison, kind: Kind) -> Response:
    # A file cannot ask again, so it waits longer.
    found = await compare_when_ready(compared, seconds=30)
    return _download(await run_in_threadpool(export_comparisons, found, kind))


def _download(export: Export) -> Response:
    return Response(export.text, media_type=export.media_type, headers=attachment(export.name))
