"""Sending files under names that came from users."""

import re
import unicodedata
from typing import Any
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from payloadbench.store.blobs import stream_blob
from payloadbench.store.database import Database

BINARY = "application/octet-stream"
# For a route's `responses`.
BINARY_REPLY: dict[int | str, dict[str, Any]] = {
    200: {"content": {BINARY: {"schema": {"type": "string", "format": "binary"}}}}
}


def safe_file_name(name: str) -> str:
    """Letters, digits and a few harmless signs; never a path, a hidden file or a flag."""
    kept = re.sub(r"[^\w.,+@= -]+", "_", unicodedata.normalize("NFC", name))
    return kept[-80:].lstrip(". -").rstrip(". ") or "file"


def attachment(name: str) -> dict[str, str]:
    """The header that makes a reply a download."""
    safe = safe_file_name(name)
    plain = re.sub(r"[^ -~]", "_", safe)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(safe)}"
    }


def blob_download(
    database: Database, blob_id: str, start: int, end: int, name: str
) -> StreamingResponse:
    headers = {**attachment(name), "Content-Length": str(end - start)}
    chunks = stream_blob(database, blob_id, start, end)
    return StreamingResponse(chunks, headers=headers, media_type=BINARY)
