"""A run's Protobuf schema as code. It shows the schema, so share links have none of it."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy.orm import Session

from payloadbench.results import Result
from payloadbench.run import ACTIVE
from payloadbench.store import encodings
from payloadbench.store import generated_code as store
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.generated_code import TARGETS, Target
from payloadbench.store.runs import get_run
from payloadbench.store.tables.runs import RunRow
from payloadbench_api.access.rules import RunId
from payloadbench_api.context import Db
from payloadbench_api.downloads import BINARY_REPLY
from payloadbench_api.runs.archives import zip_download
from payloadbench_api.schemas import Page

router = APIRouter(prefix="/runs/{id}/generated-code", tags=["Runs"])


class GeneratedCode(Result):
    target: Target
    label: str
    status: Literal["unavailable", "available", "generating", "ready", "failed"]
    reason: str | None = Field(default=None, description="Why it is unavailable, or failed.")


@router.get("")
def list_generated_code(run_id: RunId, db: Db) -> Page[GeneratedCode]:
    """Each language in which the run's Protobuf schema can be had."""
    with db.begin() as session:
        makers = store.makers_of(session, run_id)
        return Page(items=[_state(session, target, makers.get(target)) for target in TARGETS])


@router.post("/{target}", status_code=202)
def request_generated_code(run_id: RunId, target: Target, db: Db) -> GeneratedCode:
    """Have a worker generate the code, unless that is done or under way."""
    with db.begin() as session:
        run = get_run(session, run_id, lock=True)
        if not encodings.has_schema(session, run_id, "protobuf"):
            raise NotFoundError("The run has no Protobuf schema.")
        state = _state(session, target, store.makers_of(session, run_id).get(target))
        if state.status in ("generating", "ready"):
            return state
        route = store.route_for(session, target)
        if route is None:
            raise ConflictError("No worker can generate this code", _advice(target))
        store.order_code(session, run, target, route)
    return GeneratedCode(target=target, label=state.label, status="generating")


@router.get("/{target}/download", response_class=Response, responses=BINARY_REPLY)
def download_generated_code(run_id: RunId, target: Target, db: Db) -> Response:
    """A zip of the source files, once they are ready."""
    with db.begin() as session:
        maker = store.makers_of(session, run_id).get(target)
        files = store.load_code(session, maker) if maker else {}
    if not files:
        raise NotFoundError("This code is not ready. Request it, and wait until it is.")
    return zip_download(files, f"protobuf-{target}.zip")


def _state(session: Session, target: Target, maker: RunRow | None) -> GeneratedCode:
    state = GeneratedCode(target=target, label=TARGETS[target][0], status="available")
    if maker is None:
        if store.route_for(session, target) is None:
            state.status, state.reason = "unavailable", _advice(target)
    elif maker.status in ACTIVE:
        state.status = "generating"
    elif maker.error or maker.skipped:
        state.status = "failed"
        state.reason = maker.error["detail"] if maker.error else maker.skipped[0]["reason"]
    else:
        state.status = "ready"
    return state


def _advice(target: Target) -> str:
    runtime = TARGETS[target][1][0]
    if runtime == "python":
        return "No worker is up."
    return f"It needs a worker on which `payloadbench setup --runtime {runtime}` has been run."
