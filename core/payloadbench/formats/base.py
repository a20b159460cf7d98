"""What a format and a schema language provide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from msgspec import Struct

from payloadbench.formats.marks import Keeper
from payloadbench.limits import Limits
from payloadbench.model.documents import Survey
from payloadbench.model.read_paths import ReadPath
from payloadbench.model.types import Document, Model, Value

Origin = Literal["uploaded", "derived", "inferred"]


class Schema(Struct, frozen=True):
    """A format's own schema, and the Model that mirrors it construct for construct.

    Formats without a schema language get no files, and a Model inferred from the documents. Their
    values are the documents themselves: keyed by `Field.key`, with nulls, and with bare choices.
    """

    model: Model
    origin: Origin
    # By import path. Bundled files that the schema imports are left out.
    files: dict[str, str] = {}
    # The language's compiled form: a FileDescriptorSet with its imports, a .bfbs, Avro's JSON
    # as one text, or Cap'n Proto's CodeGeneratorRequest.
    compiled: bytes = b""
    # Types that a payload could be, the likeliest first. `model.root` starts as the first.
    roots: tuple[str, ...] = ()
    # The root that the schema itself declares, as `root_type` does.
    declared_root: str | None = None
    notes: tuple[str, ...] = ()
    # Other names for roots, such as an API's operations.
    aliases: dict[str, str] = {}
    # Without a language: whether the documents hold a `Number`, and whether the messages were
    # written with an upload's `Marks`, which neither the coder nor a codec's program knows.
    has_numbers: bool = False
    has_marks: bool = False
    # Changed for this run alone, by hand or by advice. `origin` is that of what it started from.
    edited: bool = False
    # What the run's partial read takes, if it has one.
    read_paths: tuple[ReadPath, ...] = ()


class Coder(Protocol):
    """The reference encoder and decoder of one format for one schema.

    `root` names another record of the Model to use instead of its root. Both methods raise
    `UnsupportedError` at a limit of the format.
    """

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]: ...

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]: ...


@dataclass(frozen=True)
class Decoded:
    """A payload that was written in a schema language's own binary or text form."""

    format: str
    # Each message's canonical JSON.
    documents: list[Document]
    # Each message re-encoded in `format`, where encoding its document would not give that.
    encoded: list[bytes] | None = None
    # Paths of what `encoded` holds and the documents do not, with how often each occurs.
    unknown: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The compressor that the framing names.
    compression: str | None = None
    # Its structs differ in size from the schema's, so it is another version's or another type.
    is_resized: bool = False


@dataclass(frozen=True)
class Language:
    id: str
    label: str
    # Lower case, with the dot.
    suffixes: tuple[str, ...]
    # Compiles uploaded files, by path. Text arrives as UTF-8 with LF and no byte order mark.
    # Raises `InputError` with file and line.
    read: Callable[[Mapping[str, bytes]], Schema]
    # Writes and compiles a schema for a Model that came from elsewhere.
    derive: Callable[[Model], Schema]
    # Reads a payload (name, content) as the schema's root. Raises `InputError` if it is not one.
    read_payload: Callable[[str, bytes, Schema, Limits], Decoded]


@dataclass(frozen=True)
class Format:
    id: str
    label: str
    coder: Callable[[Schema], Coder]
    language: Language | None = None
    # Without a language: for documents that hold something the format cannot, gives the function
    # that turns each key and scalar into the nearest thing that it can.
    substitute: Callable[[Survey], Callable[[Document], Document] | None] = lambda survey: None
    keeper: Keeper | None = None
    # Makes its messages from those of its language's first format, and loses nothing in doing so.
    repack: Callable[[Sequence[bytes]], list[bytes]] | None = None
