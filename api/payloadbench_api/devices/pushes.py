"""Taking devices' results, and renaming or removing a device."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from fastapi.responses import PlainTextResponse
from google.protobuf import json_format
from starlette.concurrency import run_in_threadpool

from payloadbench import locations
from payloadbench.devices.reading import PROTOBUF, is_json, read_push
from payloadbench.devices.results_pb2 import Receipt
from payloadbench.results import Environment
from payloadbench.store.database import Database
from payloadbench.store.devices import pushes
from payloadbench_api.access.rules import PUBLIC, OwnedRunId
from payloadbench_api.context import Db
from payloadbench_api.devices.rules import Measurer, RunMeasurer
from payloadbench_api.schemas import Body, Label

router = APIRouter(tags=["Devices"])

EnvironmentId = Annotated[str, Path(alias="environment")]

_FORMS: dict[str, Any] = {
    "content": {
        "application/json": {"schema": {"type": "object"}},
        PROTOBUF: {"schema": {"type": "string", "format": "binary"}},
    }
}


class DeviceChange(Body):
    label: Label


@router.post(
    "/runs/{id}/device-results",
    status_code=201,
    response_class=Response,
    responses={201: _FORMS, 200: _FORMS | {"description": "It had been stored before."}},
    openapi_extra={"requestBody": _FORMS | {"required": True}},
)
async def push_device_results(request: Request, measurer: RunMeasurer, db: Db) -> Response:
    """Takes a `Push` of `/results.proto`, as protobuf or JSON, and answers with a `Receipt`.

    It is stored once for each `pushId`. If any part is refused, nothing is stored.
    """
    body = await request.body()
    as_json = is_json(body, request.headers.get("content-type", "").lower())
    receipt = await run_in_threadpool(_store, db, measurer, body, as_json)
    status = 200 if receipt.repeated else 201
    if not as_json:
        return Response(receipt.SerializeToString(), status, media_type=PROTOBUF)
    text = json_format.MessageToJson(receipt, always_print_fields_with_no_presence=True)
    return Response(text, status, media_type="application/json")


@router.patch("/runs/{id}/devices/{environment}")
def rename_device(
    run_id: OwnedRunId, environment_id: EnvironmentId, body: DeviceChange, db: Db
) -> Environment:
    with db.begin() as session:
        return pushes.rename_device(session, run_id, environment_id, body.label)


@router.delete("/runs/{id}/devices/{environment}", status_code=204)
def remove_device(run_id: OwnedRunId, environment_id: EnvironmentId, db: Db) -> None:
    """With all its results."""
    with db.begin() as session:
        pushes.remove_device(session, run_id, environment_id)


@router.get("/results.proto", dependencies=[PUBLIC], response_class=PlainTextResponse)
def get_results_proto() -> str:
    """The schema of a push."""
    return (locations.protos() / "results.proto").read_text(encoding="utf-8")


def _store(db: Database, measurer: Measurer, body: bytes, as_json: bool) -> Receipt:
    push = read_push(body, as_json)
    with db.begin() as session:
        return pushes.store_push(session, measurer.run_id, push, measurer.link_id)
