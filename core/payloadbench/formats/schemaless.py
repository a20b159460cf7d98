"""What the formats without a schema share."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from payloadbench.model.numbers import Number
from payloadbench.model.types import Document, Field, Record, Value

_BRANCHES = {
    bool: "bool_value",
    int: "int_value",
    float: "double_value",
    Number: "double_value",
    str: "string_value",
    list: "list_value",
    dict: "object_value",
}


@dataclass(frozen=True)
class DocumentCoder:
    """A `Coder` whose values are the documents themselves."""

    dump: Callable[[Document], bytes]
    load: Callable[[bytes], Document]

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        return list(map(self.dump, values))

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        return list(map(self.load, messages))


def bytes_as_text(leaf: Document) -> Document:
    return base64.b64encode(leaf).decode() if type(leaf) is bytes else leaf


def branch_of(choice: Record, value: Document) -> Field:
    """The branch of a described choice that holds `value`."""
    fields = {field.name: field for field in choice.fields}
    return fields.get(_BRANCHES[type(value)]) or fields["double_value"]
