"""Served for a run's members and for the holders of its share links."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from payloadbench.delivery.types import Deliveries, DeliveryOptions, Way
from payloadbench.store.deliveries import deliveries_of
from payloadbench.store.errors import NotFoundError
from payloadbench_api.downloads import BINARY_REPLY, blob_download
from payloadbench_api.errands import PENDING_REPLY, Wait, answered, pending
from payloadbench_api.runs.results import FormatInPath, find_encoding
from payloadbench_api.views import ViewedRun

view_router = APIRouter()


class _Asked(DeliveryOptions):
    wait: float = Field(0, ge=0, description="Seconds to wait for the answer; 60 at most are used.")


@view_router.get("/deliveries", responses=PENDING_REPLY)
async def list_deliveries(view: ViewedRun, asked: Annotated[_Asked, Query()]) -> Deliveries:
    """Each format one by one, with a dictionary, in a stream and in Kafka's batches."""
    options = DeliveryOptions(**asked.model_dump(exclude={"wait"}))
    return await answered(view.db, lambda: view.deliveries(options), asked.wait) or pending()


@view_router.get(
    "/dictionaries/{format}", response_class=Response, responses=BINARY_REPLY | PENDING_REPLY
)
async def download_dictionary(
    view: ViewedRun,
    format_id: FormatInPath,
    payload: Annotated[str | None, Query(description="Its name. Default: the first.")] = None,
    items: Annotated[int | None, Query(description="The sweep point.")] = None,
    wait: Wait = 0,
) -> Response:
    """The zstd dictionary that was measured. It holds pieces of the sample."""
    view.require("data")

    def download() -> Response | None:
        with view.db.begin() as session:
            found = deliveries_of(session, view.id, DeliveryOptions())
            if found is None:
                return None
            row = find_encoding(session, view.id, format_id, payload, items)
        for each in found.dictionaries:
            if (each.payload, each.items, each.format) == (row.payload, row.items, format_id):
                return blob_download(view.db, each.file, 0, each.bytes, f"{format_id}.zstd-dict")
        way = Way("dictionary", None, "zstd")
        raise NotFoundError(found.why_not(row.payload, row.items, format_id, way))

    return await answered(view.db, download, wait) or pending()
