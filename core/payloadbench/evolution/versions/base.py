"""One version of a schema, with its language's rules of evolution."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

from msgspec.structs import replace

from payloadbench.formats.base import Schema
from payloadbench.model.types import Definition, Field, Model, Record, Scalar, Type, Value


class UnreadableError(Exception):
    """The reader's library refuses the bytes."""


class Version(ABC):
    """Writing and reading ignore `required`, so that each field can be tried on its own."""

    # Whether the wire tells fields, enum values and branches by their number, not their name.
    by_number = True
    number_word = "number"
    a_place = "a number"
    # Why a field that is declared as before arrives wrongly.
    displaced = ""
    # What a removal lacks, where the language has a way to declare one.
    unretired = ""

    def __init__(self, schema: Schema) -> None:
        self.model = schema.model

    @abstractmethod
    def read(self, writer: Self, message: bytes) -> Value:
        """A whole message of `writer`, which may be this version itself."""

    @abstractmethod
    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        """Has `writer` write `value`, and reads it. The tables inside it are empty.

        Both records list only the fields that are being tried.
        """

    def is_table(self, record: Record) -> bool:
        """Whether it can be a message of its own. Other records are tried inside their field."""
        return True

    def requires(self, record: Record, field: Field) -> bool:
        """Whether a reader refuses a record that lacks the field."""
        return field.presence == "required"

    def may_omit(self, record: Record, field: Field) -> bool:
        return not self.requires(record, field)

    def unset(self, record: Record, field: Field) -> Value:
        """The scalar or enum that stands for a field which was not written, if any."""
        return None

    def retires(self, definition: Definition, number: int) -> bool:
        """Whether a field, value or branch that it no longer has was given up in good order."""
        return True

    def is_renamed(self, writer: Self, sent: Record, old: Field, read: Record, new: Field) -> bool:
        """Asked of two fields that each have no namesake in the other record."""
        return old.number == new.number

    def occupants(self, writer: Self, sent: Record, read: Record) -> dict[str, Field]:
        """By the name of the writer's field: the reader's that lies where it is written."""
        at = {field.number: field for field in read.fields} if self.by_number else {}
        return {field.name: at[field.number] for field in sent.fields if field.number in at}

    def head(self, record: Record) -> Field | None:
        """The field that holds the old item, once a list of plain items is one of these."""
        return None

    def refusal(self, writer: Self) -> str | None:
        """Why no message of `writer` is read at all."""
        return None

    def width(self, type_: Type) -> int | None:
        """Its bytes, where a reader takes that many whatever was written."""
        return None

    def nested(self, record: Record, field: Field) -> Record | None:
        """The table that a field of bytes holds as a message of its own."""
        return None

    def scalar_name(self, scalar: Scalar) -> str:
        return scalar.kind


def with_fields(model: Model, change: Callable[[Record], Sequence[Field]]) -> Model:
    definitions = {
        name: replace(found, fields=tuple(change(found))) if isinstance(found, Record) else found
        for name, found in model.definitions.items()
    }
    return Model(model.root, definitions)


def all_optional(record: Record) -> list[Field]:
    return [replace(field, presence="optional") for field in record.fields]
