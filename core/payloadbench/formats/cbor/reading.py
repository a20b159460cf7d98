"""Reads uploaded CBOR, with marks for what a document has no place for."""

from bisect import bisect
from contextlib import suppress
from dataclasses import replace

from payloadbench.formats.allowance import Allowance
from payloadbench.formats.cbor.tags import EPOCH_TIME, MEANINGS
from payloadbench.formats.items import TIME, Item, Parser
from payloadbench.formats.marks import Marks
from payloadbench.model.documents import levels
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Document

UNSIGNED, NEGATIVE, BYTES, TEXT, LIST, MAP, TAG, SIMPLE = range(8)
WIDTHS = {24: 1, 25: 2, 26: 4, 27: 8}
INDEFINITE, BREAK = 31, 0xFF

_CONSTANTS = {20: False, 21: True, 22: None}
_UNDEFINED = 23
_STRING_REFERENCE, _SHAREABLE, _REFERENCE, _NAMESPACE = 25, 28, 29, 256
# A string gets a number only if a reference to it would be shorter.
_NUMBERS, _SHORTEST = (24, 2**8, 2**16, 2**32), (3, 4, 5, 7, 11)


class CborParser(Parser):
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        super().__init__(data, allowance)
        # None stands for a value that has not ended yet.
        self.shared: list[Item | None] = []
        self.strings: list[list[Item | None]] = []

    def message(self) -> Item:
        self.shared = []
        return super().message()

    def marks(self, value: Document, start: int, *tags: int, lost: str = "") -> Marks:
        marks = super().marks(value, start, *tags, lost=lost)
        # References count from the start of the message, so its parts cannot stand alone.
        return replace(marks, raw=None) if self.shared or self.strings else marks

    def at_break(self) -> bool:
        found = self.take(1)[0] == BREAK
        self.at -= not found
        return found

    def item(self) -> Item:
        start = self.at
        if start >= len(self.data):
            raise self.cut_short()
        major, number, self.at = self.data[start] >> 5, self.data[start] & 31, start + 1
        if number in WIDTHS:
            if major == SIMPLE and number > 24:
                return self.real(WIDTHS[number]), None
            number = int.from_bytes(self.take(WIDTHS[number]))
        elif number == INDEFINITE and BYTES <= major <= MAP:
            return self._indefinite(start, major)
        elif number > 24:
            raise MismatchError(f"byte {start:,} starts no value")
        if major in (TEXT, BYTES):
            return self._string(major, number), None
        if major <= NEGATIVE:
            return -1 - number if major else number, None
        if major <= MAP:
            return (self.items if major == LIST else self.pairs)(start, number)
        return self._tagged(start, number) if major == TAG else self._simple(start, number)

    def _string(self, major: int, size: int) -> str | bytes:
        data = self.take(size)
        try:
            value = data.decode() if major == TEXT else data
        except UnicodeDecodeError:
            raise MismatchError(f"the text at byte {self.at - size:,} is not UTF-8") from None
        if self.strings:
            self.allowance.spend(0, size)
            if size >= _SHORTEST[bisect(_NUMBERS, len(self.strings[-1]))]:
                self.strings[-1].append((value, None))
        return value

    def _indefinite(self, start: int, major: int) -> Item:
        if major >= LIST:
            return (self.items if major == LIST else self.pairs)(start, None)
        chunks, outer, self.strings = [], self.strings, []
        while not self.at_break():
            if self.data[self.at] >> 5 != major or self.data[self.at] & 31 == INDEFINITE:
                raise MismatchError(f"byte {self.at:,} starts no part of the string before it")
            chunks.append(self.item()[0])
        self.strings = outer
        return "".join(chunks) if major == TEXT else b"".join(chunks), None

    def _simple(self, start: int, number: int) -> Item:
        if self.at - start > 1 and number < 32:
            raise MismatchError(f"byte {start:,} starts no value")
        if number in _CONSTANTS:
            return _CONSTANTS[number], None
        value, lost = (None, "undefined") if number == _UNDEFINED else (number, "a simple value")
        # It refers to nothing, so its bytes always stand alone.
        return value, Parser.marks(self, value, start, lost=lost)

    def _tagged(self, start: int, tag: int) -> Item:
        self.allowance.enter(0)
        place = len(self.shared)
        self.shared += [None] * (tag == _SHAREABLE)
        self.strings += [[]] * (tag == _NAMESPACE)
        value, inner = self.item()
        self.allowance.depth += 1
        if tag == _REFERENCE:
            value, inner = self._referred(self.shared, value)
        elif tag == _STRING_REFERENCE and self.strings:
            return self._referred(self.strings[-1], value)
        marks = self.marks(value, start)
        if inner:
            marks = replace(inner, raw=marks.raw)
        if tag == _SHAREABLE:
            self.shared[place] = value, inner
        elif tag == _NAMESPACE:
            self.strings.pop()
        elif tag != _REFERENCE:
            _interpret(tag, marks)
        return marks.plain, marks

    def _referred(self, earlier: list[Item | None], index: Document) -> Item:
        if type(index) is not int or not 0 <= index < len(earlier):
            raise MismatchError("a reference leads to no earlier value")
        if (found := earlier[index]) is None:
            raise CycleError("a value holds itself, which a document cannot")
        # A reference counts as what it stands for, or a few could expand without end.
        for level in levels(found[:1]):
            texts = [t for v in level for t in (v if type(v) is dict else [v])]
            self.allowance.spend(0, sum(len(t) for t in texts if type(t) in (str, bytes)))
            self.allowance.spend(sum(len(v) for v in level if type(v) in (dict, list)), 0)
        return found


class CycleError(MismatchError):
    """Valid CBOR that no other format can hold."""


def _interpret(tag: int, marks: Marks) -> None:
    meaning = MEANINGS.get(tag)
    if meaning and type(marks.plain) in meaning.content:
        with suppress(ValueError, TypeError, ArithmeticError):
            if (value := meaning.read(marks.plain)) is not marks.plain:
                marks.plain, marks.tags, marks.inner = value, (), {}
            marks.tags = (TIME if tag == EPOCH_TIME else tag, *marks.tags)
            return
    marks.tags, marks.lost = (tag, *marks.tags), f"tag {tag}"
