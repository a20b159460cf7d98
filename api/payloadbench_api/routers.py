"""Every route of the API, and where it is served."""

from fastapi import APIRouter, Depends

from payloadbench_api.accounts import administration
from payloadbench_api.accounts import routes as accounts
from payloadbench_api.advice import routes as advice
from payloadbench_api.analysis import routes as analysis
from payloadbench_api.comparisons import routes as comparisons
from payloadbench_api.deliveries import routes as deliveries
from payloadbench_api.devices import android, downloads, links, pushes
from payloadbench_api.endpoints import routes as endpoints
from payloadbench_api.examples import routes as examples
from payloadbench_api.exports import routes as exports
from payloadbench_api.gate import routes as gate
from payloadbench_api.history import routes as history
from payloadbench_api.imports import routes as imports
from payloadbench_api.operations import routes as operations
from payloadbench_api.projects import routes as projects
from payloadbench_api.reference import routes as reference
from payloadbench_api.runs import generated_code, results
from payloadbench_api.runs import routes as runs
from payloadbench_api.shares import routes as shares
from payloadbench_api.together import routes as together
from payloadbench_api.views import open_run, open_runs, open_share

# Their routes take `ViewedRun`, and are served under /runs/{id} and /shared/{token}.
RUN_VIEWS: list[APIRouter] = [
    results.router,
    analysis.view_router,
    deliveries.view_router,
    advice.view_router,
    exports.run_router,
    endpoints.view_router,
]

# Their routes take `ViewedComparison`, and are served under /comparisons and
# /shared/{token}/comparisons.
COMPARISON_VIEWS: list[APIRouter] = [
    comparisons.view_router,
    exports.comparison_router,
    together.view_router,
]

# Their routes have whole paths, and each takes a rule from `access.rules`.
OTHERS: list[APIRouter] = [
    examples.router,
    endpoints.router,
    generated_code.router,
    advice.router,
    comparisons.router,
    together.router,
    gate.router,
    history.router,
    imports.router,
    shares.router,
    links.router,
    downloads.router,
    pushes.router,
    android.router,
    projects.router,
    accounts.router,
    administration.router,
    operations.router,
    reference.router,
]


def all_routes() -> APIRouter:
    api = APIRouter()
    api.include_router(runs.router)
    for routers, prefix, opener, tag in (
        (RUN_VIEWS, "/runs/{id}", open_run, "Runs"),
        (COMPARISON_VIEWS, "/comparisons", open_runs, "Comparisons"),
        (RUN_VIEWS, "/shared/{token}", open_share, "Share links"),
        (COMPARISON_VIEWS, "/shared/{token}/comparisons", open_share, "Share links"),
    ):
        for router in routers:
            api.include_router(router, prefix=prefix, dependencies=[Depends(opener)], tags=[tag])
    for router in OTHERS:
        api.include_router(router)
    return api
