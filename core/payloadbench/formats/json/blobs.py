"""Swaps a document's long arrays of numbers for base64, and back."""

import base64
import struct
from collections.abc import Callable
from typing import TypeAlias

from payloadbench.formats.schemaless import branch_of
from payloadbench.model.types import Document, ListOf, MapOf, Model, Nullable, Ref, Scalar, Type

Swap: TypeAlias = Callable[[str, Document], Document]

_CODES = {"int32": "i", "int64": "q", "uint64": "Q", "float32": "f", "float64": "d"}


def pack(code: str, numbers: Document) -> Document:
    return base64.b64encode(struct.pack(f"<{len(numbers)}{code}", *numbers)).decode()


def unpack(code: str, text: Document) -> Document:
    data = base64.b64decode(text)
    return list(struct.unpack(f"<{len(data) // struct.calcsize(f'<{code}')}{code}", data))


def converter(model: Model, swap: Swap) -> Callable[[Document], Document]:
    def convert(type_: Type, value: Document) -> Document:
        match type_:
            case ListOf(Scalar(kind), blob=True) if value is not None:
                return swap(_CODES[kind], value)
            case ListOf(item) if value and not isinstance(item, Scalar):
                return [convert(item, inner) for inner in value]
            case MapOf(_, item) if value:
                return {key: convert(item, inner) for key, inner in value.items()}
            case Nullable(inner):
                return convert(inner, value)
            case Ref() if value and (record := model.record(type_)):
                if record.layout == "choice":
                    return convert(branch_of(record, value).type, value)
                types = {field.key: field.type for field in record.fields}
                return {key: convert(types[key], inner) for key, inner in value.items()}
        return value

    return lambda document: convert(model.root, document)
