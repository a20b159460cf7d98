"""Writes documents as XML."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias
from xml.sax.saxutils import escape

from payloadbench.formats.schemaless import branch_of
from payloadbench.formats.xml.mapping import ENTRY, ITEM, ROOT, element_name, type_label
from payloadbench.model.types import Document, ListOf, MapOf, Model, Nullable, Record, Scalar, Type

# Takes the start tag's content, the element's name and the value.
_Write: TypeAlias = Callable[[str, str, Document], str]

# A parser turns these into spaces or line feeds unless they are escaped.
_IN_TEXT = {"\r": "&#13;"}
_IN_ATTRIBUTES = {**_IN_TEXT, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
_WORDS = {"nan": "NaN", "inf": "INF", "-inf": "-INF", "True": "true", "False": "false"}


def _entry(key: str) -> str:
    return f'{ENTRY} key="{escape(key, _IN_ATTRIBUTES)}"'


def literal(value: Document) -> str:
    text = repr(value)
    return _WORDS.get(text, text)


class Writer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.of = cache(self._element)

    def write(self, document: Document) -> bytes:
        return self.of(self.model.root)(ROOT, ROOT, document).encode()

    def _element(self, type_: Type) -> _Write:
        if isinstance(type_, Nullable):
            return self.of(type_.inner)
        record = self.model.record(type_)
        if record and record.layout == "choice":
            return self._choice(record)
        content = self._fields(record) if record else self._content(type_)

        def write(start: str, name: str, value: Document) -> str:
            if value is None:
                return f'<{start} nil="true"/>'
            text = content(value)
            return f"<{start}>{text}</{name}>" if text else f"<{start}/>"

        return write

    def _choice(self, choice: Record) -> _Write:
        def write(start: str, name: str, value: Document) -> str:
            if value is None:
                return f'<{start} nil="true"/>'
            branch = branch_of(choice, value)
            return self.of(branch.type)(f'{start} type="{type_label(branch)}"', name, value)

        return write

    def _content(self, type_: Type) -> Callable[[Document], str]:
        match type_:
            case ListOf(item):
                write = self.of(item)
                return lambda items: "".join([write(ITEM, ITEM, value) for value in items])
            case MapOf(_, item):
                write = self.of(item)
                return lambda pairs: "".join([write(_entry(k), ENTRY, v) for k, v in pairs.items()])
            case Scalar("string"):
                return lambda text: escape(text, _IN_TEXT)
        return literal

    def _fields(self, record: Record) -> Callable[[Document], str]:
        types = {field.key: field.type for field in record.fields}

        @cache
        def plan(key: str) -> tuple[_Write, str, str]:
            name = element_name(key)
            return self.of(types[key]), name or _entry(key), name or ENTRY

        def content(document: Document) -> str:
            parts = []
            for key, value in document.items():
                write, start, name = plan(key)
                parts.append(write(start, name, value))
            return "".join(parts)

        return content
