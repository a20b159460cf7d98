"""A run's Protobuf schema as code. It shows the schema, so share links have none of it."""

import json
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy.orm import Session

from payloadbench.results import Result
from payloadbench.store import encodings
from payloadbench.store.blobs import read_blob
from payloadbench.store.errands import add_errand, errands_of
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.generated_code import KEPT_FOR, TARGETS, Target, route_for
from payloadbench.store.runs import get_run
from payloadbench_api.access.rules import ReadRunId, RunId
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
        return Page(items=[_state(session, run_id, target) for target in TARGETS])


@router.post("/{target}", status_code=202)
def request_generated_code(run_id: ReadRunId, target: Target, db: Db) -> GeneratedCode:
    """Have a worker generate the code, unless that is done or under way."""
    with db.begin() as session:
        get_run(session, run_id, lock=True)
        if not encodings.has_schema(session, run_id, "protobuf"):
            raise NotFoundError("The run has no Protobuf schema.")
        state = _state(session, run_id, target)
        if state.status in ("generating", "ready"):
            return state
        route = route_for(session, target)
        if route is None:
            raise ConflictError("No worker can generate this code", _advice(target))
        add_errand(session, "code", [run_id], KEPT_FOR, target, route)
    return GeneratedCode(target=target, label=state.label, status="generating")


@router.get("/{target}/download", response_class=Response, responses=BINARY_REPLY)
def download_generated_code(run_id: RunId, target: Target, db: Db) -> Response:
    """A zip of the source files, once they are ready."""
    with db.begin() as session:
        errands = errands_of(session, "code", [run_id], target)
        if not errands or errands[0].result is None:
            raise NotFoundError("This code is not ready. Request it, and wait until it is.")
        files = json.loads(read_blob(session, errands[0].result["file"]))
    return zip_download(files, f"protobuf-{target}.zip")


def _state(session: Session, run_id: str, target: Target) -> GeneratedCode:
    state = GeneratedCode(target=target, label=TARGETS[target][0], status="available")
    if not (errands := errands_of(session, "code", [run_id], target)):
        if route_for(session, target) is None:
            state.status, state.reason = "unavailable", _advice(target)
    elif errands[0].error:
        state.status, state.reason = "failed", errands[0].error["detail"]
    else:
        state.status = "ready" if errands[0].result else "generating"
    return state


def _advice(target: Target) -> str:
    runtime = TARGETS[target][1][0]
    if runtime == "python":
        return "No worker is up."
    return f"It needs a worker on which `payloadbench setup --runtime {runtime}` has been run."
