"""Reading a run and what stands behind it. These routes also serve share links."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from payloadbench.payloads.archives import is_zip
from payloadbench.payloads.captures import starts_as_capture
from payloadbench.payloads.text import preview
from payloadbench.run import Breakdown, Run, SchemaFiles
from payloadbench.store import encodings, reports, runs, shares
from payloadbench.store.blobs import read_blob
from payloadbench.store.errors import NotFoundError
from payloadbench.store.family import parts_of
from payloadbench.store.runs import InputFile
from payloadbench.store.tables.results import EncodingRow
from payloadbench_api.downloads import BINARY, BINARY_REPLY, attachment, blob_download
from payloadbench_api.problems import ForbiddenError
from payloadbench_api.runs.archives import zip_download
from payloadbench_api.runs.schemas import Timed
from payloadbench_api.runs.waiting import RunWatcher
from payloadbench_api.schemas import Page
from payloadbench_api.views import RunView, ViewedRun

router = APIRouter()

FormatInPath = Annotated[str, Path(alias="format")]
Index = Annotated[int, Path(ge=0)]

_TEXT_SUFFIXES = {"json": ".json", "json-base64": ".base64.json", "xml": ".xml"}


@router.get("")
async def get_run(
    request: Request,
    view: ViewedRun,
    watcher: RunWatcher,
    wait: Annotated[
        float, Query(ge=0, description="Seconds to wait for the run to end; 60 at most are used.")
    ] = 0,
    after: Annotated[
        int | None, Query(description="Make `wait` return once `version` differs from this.")
    ] = None,
    samples: Annotated[bool, Query(description="Fill in each measurement's `samples`.")] = False,
) -> Run:
    """Results appear as they are ready."""
    if wait:
        await watcher.wait(view.id, min(wait, 60), after)
        if token := request.path_params.get("token"):
            await run_in_threadpool(_check_not_revoked, view, token)
    return await run_in_threadpool(view.run, samples=samples)


@router.get("/breakdowns")
def get_breakdowns(
    view: ViewedRun,
    payload: str | None = None,
    items: int | None = None,
    format_id: Annotated[str | None, Query(alias="format")] = None,
) -> Page[Breakdown]:
    """Where the bytes go, by field path. Each breakdown adds up to its measured size."""
    view.require("structure")
    return Page(
        items=[
            found
            for found in view.breakdowns()
            if payload in (None, found.payload)
            and items in (None, found.items)
            and format_id in (None, found.format)
        ]
    )


@router.get("/timed")
def get_timed(
    view: ViewedRun, codec: str, format_id: Annotated[str | None, Query(alias="format")] = None
) -> Timed:
    """The code that was timed, the library's version and the raw samples."""
    run = view.run()
    of_codec = [found for found in run.measurements if found.codec == codec]
    format_id = format_id or next((found.format for found in of_codec), "")
    measurements = [found for found in of_codec if found.format == format_id]
    if not measurements:
        raise NotFoundError(f"The run has no such measurements of {codec!r}.")
    with view.db.begin() as session:
        code = reports.timed_code(session, view.id, codec, format_id)
    used = {found.environment for found in measurements}
    return Timed(
        codec=codec,
        format=format_id,
        code=code if view.redactor.shows_structure else {},
        environments=[each for each in run.environments if each.id in used],
        measurements=measurements,
    )


@router.get("/schemas/{format}")
def get_schema(view: ViewedRun, format_id: FormatInPath) -> SchemaFiles:
    view.require("structure")
    schemas = view.schemas()
    if format_id not in schemas:
        others = f" It has one for {', '.join(schemas)}." if schemas else ""
        raise NotFoundError(f"The run has no schema for {format_id!r}.{others}")
    return schemas[format_id]


@router.get("/schemas/{format}/download", response_class=Response, responses=BINARY_REPLY)
def download_schema(view: ViewedRun, format_id: FormatInPath) -> Response:
    """The schema's one file, or a zip of them all."""
    files = get_schema(view, format_id).files
    if len(files) == 1:
        [(path, text)] = files.items()
        return Response(text, headers=attachment(PurePosixPath(path).name), media_type=BINARY)
    return zip_download(files, f"{format_id}-schema.zip")


@router.get("/encoded/{format}", response_class=Response, responses=BINARY_REPLY)
def download_encoded(
    view: ViewedRun,
    format_id: FormatInPath,
    payload: Annotated[str | None, Query(description="Its name. Default: the first.")] = None,
    items: Annotated[int | None, Query(description="The sweep point. Default: the first.")] = None,
    message: Annotated[int, Query(ge=0, description="Counted from 0.")] = 0,
) -> Response:
    """The bytes that were measured, for one message."""
    view.require("data")
    with view.db.begin() as session:
        encoding = find_encoding(session, view.id, format_id, payload, items)
        spans = encodings.message_spans(encoding)
    if message >= len(spans):
        raise NotFoundError(f"{encoding.payload} has {len(spans):,} messages, counted from 0.")
    name = PurePosixPath(encoding.payload).stem
    name += "" if encoding.items is None else f"-{encoding.items}-items"
    name += f"-message-{message}" if len(spans) > 1 else ""
    name += _TEXT_SUFFIXES.get(format_id, f".{format_id}.bin")
    return blob_download(view.db, encoding.messages_blob, *spans[message], name)


@router.get("/files/{index}", response_class=Response, responses=BINARY_REPLY)
def download_file(view: ViewedRun, index: Index) -> Response:
    """An upload as it was sent. `index` is its place in the run's `files`, from 0."""
    # A schema upload too: a zip may hold more than schemas.
    view.require("data")
    with view.db.begin() as session:
        files = runs.input_files(session, view.id)
        if index >= len(files):
            raise NotFoundError(f"The run has {len(files)} files, counted from 0.")
        file = files[index]
        if view.shared_url and _may_hold_headers(session, view.id, file):
            raise ForbiddenError(
                "A link never includes a capture",
                "It may hold cookies and tokens. The link does include its bodies, as encoded.",
            )
    return blob_download(view.db, file.blob.id, 0, file.blob.size, PurePosixPath(file.name).name)


def _may_hold_headers(session: Session, run_id: str, file: InputFile) -> bool:
    start = read_blob(session, file.blob.id, 0)
    run = runs.get_run(session, run_id)
    # What is in an archive is known only once a worker has read it as one run.
    unknown = not run.payloads or run.options.get("split")
    suspect = unknown or any(info["kind"].endswith("capture") for info in run.payloads)
    is_packed = file.kind == "payload" and (is_zip(start) or start.startswith(b"\x1f\x8b"))
    return bool(is_packed and suspect) or starts_as_capture(preview(start))


def _check_not_revoked(view: RunView, token: str) -> None:
    with view.db.begin() as session:
        shares.get_share(session, token)


def find_encoding(
    session: Session, run_id: str, format_id: str, payload: str | None, items: int | None
) -> EncodingRow:
    # The first payload and point are the run's first, even if this format was skipped there.
    parts = (part for part in parts_of(session, run_id) if part.encoder_version)
    run_id = next((p.id for p in parts if payload in (None, p.payloads[0]["name"])), run_id)
    rows = encodings.encodings_of(session, run_id)
    if payload is None:
        payload = next((info["name"] for info in runs.get_run(session, run_id).payloads), None)
    rows = [row for row in rows if row.payload == payload]
    if items is None and rows:
        items = min((row.items for row in rows), key=lambda count: count or 0)
    for row in rows:
        if row.format == format_id and row.items == items:
            return row
    raise NotFoundError(
        f"The run has no such bytes in {format_id!r}. "
        "Its `sizes` list what it has, and its `skipped` says what was left out and why."
    )
