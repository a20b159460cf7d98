"""Puts the API together. Serve it with `uvicorn --factory payloadbench_api.main:create_app`."""

import gc
from functools import cache
from importlib.metadata import version

from fastapi import Depends, FastAPI

from payloadbench.logs import configure_logs
from payloadbench.settings import Settings
from payloadbench.store.broker import open_broker, send_wakes
from payloadbench.store.database import connect
from payloadbench_api.access.site import refuse_foreign
from payloadbench_api.context import PREFIX
from payloadbench_api.middleware import CapBody, Observe
from payloadbench_api.problems import answer_with_problems
from payloadbench_api.reference.document import build_document, route_rules
from payloadbench_api.routers import all_routes
from payloadbench_api.runs.waiting import Watcher


def create_app() -> FastAPI:
    settings = Settings()
    configure_logs(settings)
    app = connected_app(settings)
    # A large run is many thousands of objects, and collecting among them took most of its time.
    gc.freeze()
    gc.set_threshold(50_000)
    return app


def connected_app(settings: Settings) -> FastAPI:
    app = unconnected_app()
    app.state.settings = settings
    app.state.database = connect(settings)
    app.state.broker = open_broker(settings.redis_url)
    app.state.watcher = Watcher(app.state.database)
    send_wakes(app.state.database, app.state.broker)
    return app


def unconnected_app() -> FastAPI:
    """Enough to describe the API, without a database or a broker."""
    app = FastAPI(
        title="Payloadbench",
        version=version("payloadbench"),
        description="Compare wire formats on your own data. In server mode, send a project's key "
        "as `Authorization: Bearer KEY`. Errors are `application/problem+json`.",
        openapi_url=None,
        # A redirect would name the API's own address, which only `web` can reach.
        redirect_slashes=False,
    )
    app.include_router(all_routes(), prefix=PREFIX, dependencies=[Depends(refuse_foreign)])
    app.add_middleware(CapBody)
    app.add_middleware(Observe)
    answer_with_problems(app)
    # Fails now if a route has no access rule.
    list(route_rules(app))
    app.openapi = cache(lambda: build_document(app))  # type: ignore[method-assign]
    return app
