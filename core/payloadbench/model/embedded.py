"""Messages carried as bytes inside other messages: Protobuf's Any, and nested FlatBuffers."""

from collections.abc import Sequence
from typing import Protocol

from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.logical import Embedded
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Document, Model, Record, Ref, Scalar, Type, Value


class Packer(Protocol):
    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]: ...

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]: ...


def packer_of(packer: Packer | None) -> Packer:
    assert packer, "a Model with embedded messages needs its format's coder"
    return packer


def embedded_record(type_: Type) -> Ref | None:
    logical = type_.logical if isinstance(type_, Scalar) else None
    return Ref(logical.record) if isinstance(logical, Embedded) else None


def is_unpacked(nested: Ref, value: Document) -> bool:
    """Whether a document gives an embedded message's content, and not its bytes."""
    return type(value) is dict or nested == DYNAMIC


def any_record(url: Document, model: Model) -> Record:
    record = model.definitions.get(url.rpartition("/")[2]) if type(url) is str else None
    if not isinstance(record, Record):
        wanted = "the URL of a message type among the uploaded schemas"
        raise MismatchError.expected(wanted, url).under(".@type")
    return record


def under_value_key(record: Record) -> bool:
    """Whether an Any holds this record under "value", because it is not written as an object."""
    return record.logical is not None or record.layout != "table"


def open_any(document: dict[str, Document], model: Model) -> tuple[Ref, Document]:
    """The type that an Any names, and the document of its content."""
    record = any_record(document.get("@type"), model)
    content = {key: value for key, value in document.items() if key != "@type"}
    if under_value_key(record) and list(content) == ["value"]:
        return Ref(record.name), content["value"]
    return Ref(record.name), content
