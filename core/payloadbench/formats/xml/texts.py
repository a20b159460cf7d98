"""The texts at one place of uploaded XML, and the values that they stand for."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from payloadbench.formats.xml.writer import literal
from payloadbench.model.documents import WIDEST_INTEGERS
from payloadbench.model.numbers import has_more_digits, read_number
from payloadbench.model.types import Document

Kind = Literal["string", "boolean", "integer", "number"]
BLANKS = " \t\r\n"

_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|INF)|NaN")
_BOOLS = {"true": True, "false": False, "1": True, "0": False}
_EXACT_IN_A_DOUBLE = 2**53


@dataclass(eq=False)
class Texts:
    # What a schema says of them, as JSON Schema.
    declared: dict[str, Document] = field(default_factory=dict)
    # By text. `settle` fills them in.
    values: dict[str, Document] = field(default_factory=dict)
    kind: Kind = "string"

    def settle(self, may_be_null: bool) -> None:
        """An empty text among numbers is null, unless null has a spelling of its own."""
        texts = [text for text in self.values if text or not may_be_null]
        self.kind = self.declared.get("type") or _kind_as_written(texts)
        self.values = {text: _value(self.kind, text) for text in self.values}
        if "enum" in self.declared:
            self.values = {text: text.strip(BLANKS) for text in self.values}
        if self.declared.get("format") == "unbounded" and any(map(_is_long, self.values.values())):
            self.kind, self.values = "string", {text: text for text in self.values}

    def value(self, text: str) -> Document:
        return self.values[text] if text in self.values else _value(self.kind, text)

    def text(self, value: Document) -> str:
        if type(value) is str:
            return value
        return "" if value is None else self._spellings.get(repr(value)) or literal(value)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {repr(value): text for text, value in self.values.items()}

    @property
    def are_numbers_kept_as_text(self) -> bool:
        texts = [text.strip(BLANKS) for text in self.values if text]
        is_guessed = self.kind == "string" and not self.declared
        return is_guessed and bool(texts) and all(map(_NUMBER.fullmatch, texts))


def _value(kind: Kind, text: str) -> Document:
    """Text that is not of the kind stays text, and binding says where it is."""
    bare = text.strip(BLANKS)
    if kind == "string":
        return text
    if not bare:
        return None
    if kind == "boolean":
        return _BOOLS.get(bare, text)
    if _INTEGER.fullmatch(bare):
        return int(bare)
    if kind == "number" and _NUMBER.fullmatch(bare):
        with suppress(OverflowError):
            return float(bare) if bare.endswith(("INF", "NaN")) else read_number(bare)
    return text


def _is_long(value: Document) -> bool:
    return has_more_digits(value) or (type(value) is int and abs(value) >= 2**63)


def _kind_as_written(texts: list[str]) -> Kind:
    if not texts:
        return "string"
    if all(text in ("true", "false") for text in texts):
        return "boolean"
    integers: list[int] = []
    fractions: list[float] = []
    for text in texts:
        value = _value("number", text)
        if type(value) not in (int, float) or repr(value) != text:
            return "string"
        (integers if type(value) is int else fractions).append(value)
    if not fractions:
        return "integer" if all(each in WIDEST_INTEGERS for each in integers) else "string"
    # In a field of doubles, nothing would tell 2 from 2.0.
    is_ambiguous = integers and any(each.is_integer() for each in fractions)
    is_wide = any(abs(each) > _EXACT_IN_A_DOUBLE for each in integers)
    return "string" if is_ambiguous or is_wide else "number"
