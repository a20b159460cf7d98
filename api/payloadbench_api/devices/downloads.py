"""What a device measures: a run's messages and schemas, and for a browser the code as well."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from payloadbench.devices.kit import Kit
from payloadbench.results import Fidelity, Levels, Result
from payloadbench.run import SchemaFiles
from payloadbench.store import encodings
from payloadbench.store.devices import kits
from payloadbench.store.devices.readiness import require_encodable, require_encoded
from payloadbench.store.errors import NotFoundError
from payloadbench.store.runs import get_run
from payloadbench.store.tables.blobs import BlobRow
from payloadbench_api.context import Db
from payloadbench_api.devices.bodies import framed, timed_body
from payloadbench_api.devices.rules import RunMeasurer
from payloadbench_api.downloads import BINARY, BINARY_REPLY, blob_download
from payloadbench_api.runs.results import FormatInPath, find_encoding

router = APIRouter(prefix="/runs/{id}", tags=["Devices"])

# Whatever stands between us and the device must neither keep these bytes nor recompress them.
_UNTOUCHED = {"Cache-Control": "no-store, no-transform"}


class TestCase(Result):
    payload: str
    items: int | None
    format: str
    messages: int
    bytes: int
    sha256: str = Field(description="Of the messages end to end.")
    fidelity: Fidelity


class TestData(Result):
    name: str
    levels: Levels
    cases: list[TestCase]
    schemas: dict[str, SchemaFiles] = Field(description="By format.")


class KitState(Result):
    kit: Kit | None = Field(description="Null while a worker is making it.")


@dataclass(frozen=True)
class Chosen:
    blob_id: str
    spans: list[tuple[int, int]]
    gzip_level: int


def _chosen(
    measurer: RunMeasurer,
    format_id: FormatInPath,
    db: Db,
    payload: Annotated[str | None, Query(description="Its name. Default: the first.")] = None,
    items: Annotated[int | None, Query(description="The sweep point. Default: the first.")] = None,
) -> Chosen:
    with db.begin() as session:
        run = get_run(session, measurer.run_id)
        row = find_encoding(session, run.id, format_id, payload, items)
        return Chosen(
            row.messages_blob, encodings.message_spans(row), run.options["levels"]["gzip"]
        )


ChosenCase = Annotated[Chosen, Depends(_chosen)]


@router.get("/test-data")
def get_test_data(measurer: RunMeasurer, db: Db) -> TestData:
    """Each payload at each sweep point in each format, and the schemas that decode them."""
    with db.begin() as session:
        run = get_run(session, measurer.run_id)
        require_encoded(run)
        cases = [
            TestCase.model_validate(row.size | {"sha256": row.messages_blob})
            for row in encodings.encodings_of(session, run.id)
        ]
        schemas = encodings.schema_files(session, run.id)
    return TestData(name=run.name, levels=run.options["levels"], cases=cases, schemas=schemas)


@router.get("/test-data/{format}/message", response_class=Response, responses=BINARY_REPLY)
def get_test_message(
    case: ChosenCase,
    db: Db,
    index: Annotated[int, Query(ge=0, description="Counted from 0.")] = 0,
    gzip: Annotated[bool, Query(description="Send it with `Content-Encoding: gzip`.")] = False,
) -> Response:
    """One message, never cached or changed on the way: the request of `request_to_model`.

    Discard the first request for each address, which also loads and compresses the message.
    """
    if index >= len(case.spans):
        raise NotFoundError(f"The payload has {len(case.spans):,} messages, counted from 0.")
    body = timed_body(db, case.blob_id, case.spans[index], case.gzip_level if gzip else None)
    encoding = {"Content-Encoding": "gzip"} if gzip else {}
    return Response(body, headers=_UNTOUCHED | encoding, media_type=BINARY)


@router.get("/test-data/{format}/messages", response_class=Response, responses=BINARY_REPLY)
def get_test_messages(case: ChosenCase, db: Db) -> Response:
    """Every message, each preceded by its length in four bytes, little endian."""
    length = {"Content-Length": str(case.spans[-1][1] + 4 * len(case.spans))}
    body = framed(db, case.blob_id, case.spans)
    return StreamingResponse(body, headers=_UNTOUCHED | length, media_type=BINARY)


@router.get("/browser-kit")
def get_browser_kit(measurer: RunMeasurer, db: Db) -> KitState:
    """The libraries and generated code that the device page runs. A device link has it made."""
    with db.begin() as session:
        require_encodable(get_run(session, measurer.run_id))
        return KitState(kit=kits.browser_kit(session, measurer.run_id))


@router.get("/browser-kit/{file}", response_class=Response, responses=BINARY_REPLY)
def get_browser_kit_file(measurer: RunMeasurer, file: str, db: Db) -> Response:
    with db.begin() as session:
        if not any(file in kit.files() for kit in kits.kits_of(session, measurer.run_id)):
            raise NotFoundError("The run's kit has no such file.")
        size = session.get_one(BlobRow, file).size
    return blob_download(db, file, 0, size, file)
