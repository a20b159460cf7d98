"""An uploaded sample, before and after it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from payloadbench.formats.base import Decoded
from payloadbench.limits import Limits
from payloadbench.model.documents import Survey
from payloadbench.model.types import Document
from payloadbench.payloads.text import looks_like_text, preview

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines", ".ldjson")
_SUFFIXES = {
    "json": (".json", ".jsonc", ".json5", ".geojson", ".har", *LINES_SUFFIXES),
    "msgpack": (".msgpack", ".mpk", ".mp", ".msgp"),
    "cbor": (".cbor", ".cborseq"),
}


@dataclass
class File:
    name: str
    data: bytes
    limits: Limits
    uploaded_bytes: int = 0
    # For a capture: its kind, and a file for each body.
    capture: str = ""
    bodies: Sequence["File"] = ()
    # For a body: its type, and the capture's line on which it starts, if it stands there as text.
    media_type: str = ""
    line: int = 0
    # The compressor that a body travelled with.
    compression: str | None = None

    def __post_init__(self) -> None:
        self.start, self.is_text = preview(self.data).lstrip(), looks_like_text(self.data)
        self.starts_as_json = self.start.startswith(("[", "{", "//", "/*"))
        name = self.name.lower().removesuffix(".gz")
        self.named = next((id_ for id_, ends in _SUFFIXES.items() if name.endswith(ends)), None)


@dataclass
class Payload:
    name: str
    # What it was read as, such as "JSON Lines".
    kind: str
    documents: list[Document]
    # The format that the upload is in, and the compressor that its messages travelled with.
    format: str | None = None
    compression: str | None = None
    uploaded_bytes: int = 0
    notes: list[str] = field(default_factory=list)
    # The line on which each message starts, in a text of several.
    lines: list[int] = field(default_factory=list)
    # For a binary payload: its own format, and its size without framing or compression.
    own_format: str | None = None
    own_bytes: int | None = None
    decoded: Decoded | None = None
    generated: bool = False
    survey: Survey = field(default_factory=Survey)

    def where(self, index: int) -> str:
        """The file and, if it has several messages, which one."""
        if len(self.documents) == 1:
            return self.name
        if self.lines:
            return f"{self.name}, line {self.lines[index]}"
        return f"{self.name}, message {index + 1}"
