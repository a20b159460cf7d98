"""Reading a multipart form as it arrives. Files go, compressed, to a temporary file."""

import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import IO, Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool

from payloadbench.errors import InputError
from payloadbench.limits import Limits
from payloadbench.run import InputKind
from payloadbench.store.blobs import BlobWriter
from payloadbench.store.runs import InputFile
from payloadbench_api.context import Config
from payloadbench_api.problems import invalid_fields
from payloadbench_api.runs.file_names import clean_name
from payloadbench_api.schemas import one_line

Fields = TypeVar("Fields", bound=BaseModel)

_FILE_FIELDS: dict[str, InputKind] = {"payload": "payload", "schema": "schema", "edit": "edit"}
_MAX_FIELD_BYTES = 256 * 1024
_MAX_PARTS = 10_000
_EXAMPLE = "For example: curl -F payload=@order.json -F schema=@order.proto"


@dataclass
class Form:
    files: list[InputFile] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=dict)

    def fields(self, model: type[Fields]) -> Fields:
        """An empty field means its default, as when a browser sends an untouched input."""
        values: dict[str, Any] = {}
        for name, texts in self.texts.items():
            known = model.model_fields.get(name)
            if name == "drop_schema":
                values[name] = texts
            elif name in ("codecs", "sweep", "maps", "records", "hosts", "routes", "skip", "time"):
                values[name] = ",".join(texts)
            elif known and not texts[-1].strip():
                values[name] = known.default
            else:
                values[name] = texts[-1].strip()
        try:
            return model.model_validate(values)
        except ValidationError as error:
            raise invalid_fields(error.errors()) from error


async def _receive(request: Request, settings: Config) -> AsyncIterator[Form]:
    limits = settings.limits
    media_type, parameters = parse_options_header(request.headers.get("content-type"))
    if media_type.lower() != b"multipart/form-data":
        async for chunk in request.stream():
            if chunk:
                raise InputError("The body is not multipart/form-data", _EXAMPLE)
        yield Form()
        return
    request.state.streams_body = True
    declared = int(request.headers.get("content-length", 0))
    limits.check("max_request_bytes", declared, "The size of the request")
    with tempfile.TemporaryFile() as spool:
        try:
            reader = _FormReader(parameters.get(b"boundary", b""), spool, limits)
            async for chunk in request.stream():
                await run_in_threadpool(reader.feed, chunk)
        except FormParserError as error:
            raise InputError("The multipart body is broken", one_line(str(error))) from error
        if not reader.complete:
            raise InputError("The multipart body is broken", "It ends before its last boundary.")
        yield reader.form


# List it after the route's rule, so that nothing is read from a stranger.
ReceivedForm = Annotated[Form, Depends(_receive)]


class _FormReader:
    """Refuses what is over a limit as soon as that much has been read."""

    def __init__(self, boundary: bytes, spool: IO[bytes], limits: Limits) -> None:
        self.form = Form()
        self.complete = False
        self._spool, self._limits = spool, limits
        self._request_bytes = self._schema_bytes = self._field_bytes = self._parts = 0
        self._header_name, self._header_value = bytearray(), bytearray()
        self._disposition: dict[bytes, bytes] = {}
        self._text = bytearray()
        self._file: tuple[InputKind, str, BlobWriter] | None = None
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, a, b: self._header_name.extend(data[a:b]),
                "on_header_value": lambda data, a, b: self._header_value.extend(data[a:b]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": lambda data, a, b: self._take(data[a:b]),
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        )

    def feed(self, chunk: bytes) -> None:
        self._request_bytes += len(chunk)
        self._limits.check("max_request_bytes", self._request_bytes, "The size of the request")
        self._parser.write(chunk)

    def _parameter(self, name: bytes) -> str:
        return self._disposition.get(name, b"").decode(errors="replace")

    def _end_header(self) -> None:
        if self._header_name.lower() == b"content-disposition":
            self._disposition = parse_options_header(bytes(self._header_value))[1]
        self._header_name.clear()
        self._header_value.clear()

    def _begin_part(self) -> None:
        self._parts += 1
        if self._parts > _MAX_PARTS + self._limits.max_schema_files:
            raise InputError("The form has too many parts", "Send each field once.")
        name = self._parameter(b"name")
        if kind := _FILE_FIELDS.get(name):
            file_name = clean_name(self._parameter(b"filename"), kind)
            self._file = (kind, file_name, BlobWriter(self._spool))
        elif self._parameter(b"filename"):
            raise InputError(
                f"The field {name[:50]!r} takes no file",
                f"Send files as payload or schema. {_EXAMPLE}",
            )

    def _take(self, data: bytes) -> None:
        if self._file is None:
            self._field_bytes += len(data)
            if self._field_bytes > _MAX_FIELD_BYTES:
                detail = f"Those that are not files may hold {_MAX_FIELD_BYTES:,} bytes together."
                raise InputError("The form's fields are too long", detail)
            self._text += data
            return
        kind, name, writer = self._file
        if kind == "payload":
            self._limits.check("max_payload_bytes", writer.size + len(data), f"The size of {name}")
        else:
            self._schema_bytes += len(data)
            self._limits.check("max_schema_bytes", self._schema_bytes, "The size of the schemas")
        writer.write(data)

    def _end_part(self) -> None:
        if self._file is None:
            text = self._text.decode(errors="replace")
            self.form.texts.setdefault(self._parameter(b"name"), []).append(text)
        # A browser sends a nameless, empty part for a file input that was left alone.
        elif self._parameter(b"filename") or self._file[2].size:
            kind, name, writer = self._file
            self.form.files.append(InputFile(kind, name, writer.finish()))
            check_file_counts(self.form.files, self._limits)
        self._file, self._disposition, self._text = None, {}, bytearray()

    def _end(self) -> None:
        self.complete = True


def check_file_counts(files: list[InputFile], limits: Limits) -> None:
    payloads = sum(file.kind == "payload" for file in files)
    limits.check("max_payloads", payloads, "The number of payloads")
    limits.check("max_schema_files", len(files) - payloads, "The number of schema files")


def form_body(model: type[BaseModel], *, required: bool) -> dict[str, Any]:
    """A route's `openapi_extra`, since FastAPI cannot see what a streamed form holds."""
    schema = model.model_json_schema()
    files = {"type": "array", "items": {"type": "string", "format": "binary"}}
    schema["properties"] = {
        "payload": {**files, "description": "A repeated name gets a suffix."},
        "schema": {**files, "description": "Files or a zip. A name may hold its import path."},
        "edit": {
            **files,
            "description": "A schema file that takes the place of the one with its path, uploaded "
            "or not, in its own language alone. The other formats' schemas stay as they are.",
        },
        **schema["properties"],
    }
    content = {"multipart/form-data": {"schema": schema}}
    return {"requestBody": {"required": required, "content": content}}
