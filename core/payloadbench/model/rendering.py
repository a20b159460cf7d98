"""Writes decoded values as their canonical JSON: the reverse of binding."""

import base64
import decimal
import json
import math
import re
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TypeAlias

from payloadbench.model import exact, well_known
from payloadbench.model.embedded import Packer, under_value_key
from payloadbench.model.floats import shortest_float32
from payloadbench.model.logical import Decimal, Embedded, Exact, Logical, Named
from payloadbench.model.numbers import read_number
from payloadbench.model.types import (
    Document,
    Enum,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
)

Render: TypeAlias = Callable[[Value], Document]

_BYTES: dict[Logical | None, Render] = {
    "hex": bytes.hex,
    "latin1": lambda data: data.decode("latin-1"),
    "octets": list,
    "uuid": lambda data: str(uuid.UUID(bytes=data)) if len(data) == 16 else data,
}
# The digits of a longer one would not be read back as a number.
_LONGEST_DECIMAL = 160
_JSON_NUMBER = re.compile(r"-?\d[-+.\deE]*")


def render(
    model: Model, values: Sequence[Value], coder: Packer, quote_int64: bool = False
) -> list[Document]:
    """`quote_int64` writes 64-bit integers as strings, as Protobuf's JSON does."""
    return list(map(_Renderer(model, coder, quote_int64).of(model.root), values))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _text(data: bytes) -> Document:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _real(number: float) -> Document:
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def _number(text: str) -> Document:
    with suppress(ValueError, OverflowError):
        return json.loads(text, parse_float=read_number) if _JSON_NUMBER.fullmatch(text) else text
    return text


def _decimal(data: bytes, scale: int) -> Document:
    if len(data) > _LONGEST_DECIMAL:
        return data
    return f"{decimal.Decimal(f'{int.from_bytes(data, signed=True)}e-{scale}'):f}"


def _key(key: Document) -> str:
    return str(key).lower() if type(key) is bool else str(key)


def _enum(enum: Enum) -> Render:
    names = {member.number: member.key for member in reversed(enum.members)}

    def flags(number: int) -> Document:
        bits = [member for member in enum.members if member.number & number]
        is_covered = bits and sum(member.number for member in bits) == number
        return " ".join(member.key for member in bits) if is_covered else number

    if enum.null:
        return lambda _: None
    return flags if enum.flags else lambda number: names.get(number, number)


class _Renderer:
    def __init__(self, model: Model, packer: Packer, quote_int64: bool) -> None:
        self.model = model
        self.packer = packer
        self.quote_int64 = quote_int64
        self.of = cache(self._make)

    def _make(self, type_: Type) -> Render:
        match type_:
            case Scalar():
                return self._scalar(type_)
            case Nullable(inner):
                present = self.of(inner)
                return lambda value: None if value is None else present(value)
            case ListOf(item):
                each = self.of(item)
                entry = self.model.record(item)
                if (
                    entry
                    and entry.layout == "entry"
                    and not self.model.record(entry.fields[0].type)
                ):
                    return lambda items: self._entries(entry, items)
                return lambda items: list(map(each, items))
            case MapOf(key_type, value_type):
                key, value = self.of(key_type), self.of(value_type)
                return lambda entries: {_key(key(k)): value(v) for k, v in entries.items()}
        definition = self.model.definitions[type_.name]
        return _enum(definition) if isinstance(definition, Enum) else self._record(definition)

    def _scalar(self, scalar: Scalar) -> Render:
        match scalar.logical:
            case Embedded(name):
                return lambda data: self._unpacked(name, data) if data else []
            case Exact() as form:
                return partial(exact.restore, form)
            case Named(name):
                return self.of(Ref(name))
            case Decimal(spelling="base64"):
                return _base64
            case Decimal(spelling="latin1"):
                return _BYTES["latin1"]
            case Decimal(scale):
                return lambda data: _decimal(data, scale)
            case "unsigned":
                return lambda number: number % 2**64
            case "number":
                return _number
        match scalar.kind:
            case "bytes":
                return _text if scalar.logical == "text" else _BYTES.get(scalar.logical, _base64)
            case "float32":
                return lambda number: _real(shortest_float32(number))
            case "float64":
                return _real
            case "int64" | "uint64" if self.quote_int64:
                return str
        return lambda value: value

    def _unpacked(self, name: str, data: bytes) -> Document:
        return self.of(Ref(name))(self.packer.decode([data], name)[0])

    def _entries(self, entry: Record, items: list[Value]) -> Document:
        key, value = entry.fields
        names = (self.of(key.type)(item.get("key", self.model.default(key))) for item in items)
        return {
            _key(name): self._bare(Record(entry.name, (value,)), item)
            for name, item in zip(names, items, strict=True)
        }

    def _bare(self, record: Record, value: Value) -> Document:
        for field in record.fields:
            if field.name in value:
                return self.of(field.type)(value[field.name])
        lone = record.fields[0]
        default = self.model.default(lone) if lone.presence == "implicit" else None
        return None if default is None else self.of(lone.type)(default)

    def _record(self, record: Record) -> Render:
        if record.layout in ("wrapper", "choice"):
            return lambda value: self._bare(record, value)
        if record.logical == "any":
            return lambda value: self._any(record, value)
        if form := record.logical:
            return lambda value: (
                self._table(record, value)
                if (text := well_known.render(form, value)) is None
                else text
            )
        return lambda value: self._table(record, value)

    def _any(self, record: Record, value: Value) -> Document:
        url = value.get("type_url", "")
        content = self.model.definitions.get(url.rpartition("/")[2])
        if not isinstance(content, Record):
            return self._table(record, value)
        document = self._unpacked(content.name, value.get("value", b""))
        return {"@type": url} | ({"value": document} if under_value_key(content) else document)

    def _table(self, record: Record, value: Value) -> Document:
        document = {}
        for field in record.fields:
            if field.name not in value:
                continue
            item = self.of(field.type)(value[field.name])
            if field.tag_key and item:
                is_list = isinstance(field.type, ListOf)
                pairs = [
                    next(iter(u.items()), ("NONE", None)) for u in (item if is_list else [item])
                ]
                tags, items = map(list, zip(*pairs, strict=True))
                document[field.tag_key], item = (tags, items) if is_list else (tags[0], items[0])
            document[field.key] = item
        return document
