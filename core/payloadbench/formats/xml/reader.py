"""Reads XML back into documents."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from lxml import etree

from payloadbench.formats.xml.mapping import type_label
from payloadbench.model.numbers import read_number
from payloadbench.model.types import Document, ListOf, MapOf, Model, Nullable, Record, Scalar, Type

_Read: TypeAlias = Callable[[Any], Document]


def _number(element: Any) -> int | float:
    text = element.text
    if text.lstrip("-").isdigit():
        return int(text)
    return read_number(text) if len(text) > len("-INF") else float(text)


def _nullable(read: _Read) -> _Read:
    return lambda element: None if element.get("nil") else read(element)


class Reader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.of = cache(self._make)
        self.parser = etree.XMLParser(huge_tree=True, resolve_entities=False)

    def read(self, message: bytes) -> Document:
        return self.of(self.model.root)(etree.fromstring(message, self.parser))

    def _make(self, type_: Type) -> _Read:
        match type_:
            case Nullable(inner):
                return _nullable(self.of(inner))
            case ListOf(item):
                read = self.of(item)
                return lambda element: list(map(read, element))
            case MapOf(_, item):
                read = self.of(item)
                return lambda element: {child.get("key"): read(child) for child in element}
            case Scalar("string"):
                return lambda element: element.text or ""
            case Scalar("bool"):
                return lambda element: element.text == "true"
        record = self.model.record(type_)
        if record is None:
            return _number
        if record.layout == "table":
            return self._table(record)
        branches = {type_label(field): field.type for field in record.fields}
        return lambda element: self.of(branches[element.get("type")])(element)

    def _table(self, record: Record) -> _Read:
        types = {
            field.key: field.type if field.presence == "required" else Nullable(field.type)
            for field in record.fields
        }
        reader = cache(lambda key: self.of(types[key]))

        def read(element: Any) -> Document:
            document = {}
            for child in element:
                key = child.get("key", child.tag)
                document[key] = reader(key)(child)
            return document

        return read
