"""An uploaded sample, before and after it is read."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from payloadbench.errors import InputError
from payloadbench.formats.allowance import Allowance
from payloadbench.formats.base import Decoded
from payloadbench.formats.marks import Marks
from payloadbench.formats.xml.markup import Markup, Source
from payloadbench.limits import Limits
from payloadbench.model.documents import Survey, levels
from payloadbench.model.types import Document
from payloadbench.payloads.text import looks_like_text, preview

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines", ".ldjson")
_MOST_NOTES = 5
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
    # Whether the run has a schema, and whether one has decimals, to which every digit matters.
    has_schema: bool = False
    has_decimals: bool = False
    # For a capture: its kind, and a file for each body.
    capture: str = ""
    bodies: Sequence["File"] = ()
    endpoints: int = 0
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
        if self.media_type:
            self.named = next((id_ for id_ in _SUFFIXES if id_ in self.media_type), None)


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
    # Runs beside `documents`, if the upload holds more than they do.
    marks: Marks | None = None
    # For XML: its messages until they have documents, and then its own text.
    sources: list[Source] = field(default_factory=list)
    markup: Markup | None = None
    generated: bool = False
    survey: Survey = field(default_factory=Survey)

    def where(self, index: int) -> str:
        """The file and, if it has several messages, which one."""
        if len(self.documents) == 1:
            return self.name
        if self.lines:
            return f"{self.name}, line {self.lines[index]}"
        return f"{self.name}, message {index + 1}"


# sure: no later reader is tried. likely: its error is worth reporting. maybe: it is only tried.
Claim: TypeAlias = Literal["sure", "likely", "maybe", None]


class Reader(NamedTuple):
    claim: Callable[[File], Claim]
    read: Callable[[File], Payload | None]


def merged(file: File, parts: Iterable[Payload]) -> Payload:
    """One payload of the messages of several, which must be in one format."""
    found: list[Payload] = []
    spend = Allowance(file.name, file.limits).spend
    for part in parts:
        spend(sum(map(len, levels(part.documents))), 0)
        found.append(part)
        if part.format != found[0].format:
            detail = f"{file.name} has messages in more than one format."
            raise InputError("Mixed formats", detail, file=file.name)
    first = found[0]
    if len(found) == 1:
        return first
    documents = [document for part in found for document in part.documents]
    marks = (p.marks and p.marks.inner.get(n) for p in found for n in range(len(p.documents)))
    notes = list(dict.fromkeys(note for part in found for note in part.notes))[:_MOST_NOTES]
    whole = replace(first, documents=documents, notes=notes, lines=[], own_format=None)
    whole.marks = Marks.of_messages(documents, marks)
    whole.sources = [source for part in found for source in part.sources]
    whole.compression = next((part.compression for part in found if part.compression), None)
    if first.decoded:
        decoded = [part.decoded or first.decoded for part in found]
        # An empty one is encoded from its document.
        encoded = [m for each in decoded for m in each.encoded or [b""] * len(each.documents)]
        unknown: Counter[str] = Counter()
        for each in decoded:
            unknown.update(each.unknown)
        whole.decoded = Decoded(
            first.decoded.format, documents, encoded if any(encoded) else None, unknown
        )
    return whole
