"""An import has two steps: send the file for a preview, then send back the rows to keep."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from payloadbench.imports.types import Import, Imported, Preview
from payloadbench_api.access.rules import RunId
from payloadbench_api.context import Config, Db
from payloadbench_api.downloads import BINARY_REPLY
from payloadbench_api.imports import service

router = APIRouter(prefix="/runs/{id}/imports", tags=["Devices"])


@router.post("/preview", openapi_extra={"requestBody": {**BINARY_REPLY[200], "required": True}})
async def preview_import(request: Request, run_id: RunId, db: Db, settings: Config) -> Preview:
    """The body is a harness's result file, whose kind is detected. Nothing is stored."""
    # With every sample in it, such a file is often over the usual cap on bodies.
    request.state.streams_body = True
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        settings.limits.check("max_payload_bytes", len(content), "The size of the result file")
    return await run_in_threadpool(service.preview_file, db, run_id, bytes(content))


@router.post("", status_code=201)
def import_results(run_id: RunId, imported: Import, db: Db) -> Imported:
    """Stores all the rows or none, as a device's results. The project remembers their mappings."""
    with db.begin() as session:
        return service.store_import(session, run_id, imported)
