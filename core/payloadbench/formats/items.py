"""What MessagePack and CBOR share. Their libraries do not tell how a value was written."""

import base64
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from payloadbench.formats.allowance import Allowance
from payloadbench.formats.json import dump as dump_json
from payloadbench.formats.marks import Marks, Slot
from payloadbench.model import times
from payloadbench.model.numbers import Number, narrow_float
from payloadbench.model.paths import MismatchError, key_step
from payloadbench.model.types import Document

Item: TypeAlias = tuple[Document, Marks | None]

# The tag of a point in time, which both formats have. In a document it is RFC 3339 text.
TIME = -1
FLOATS = {2: struct.Struct(">e"), 4: struct.Struct(">f"), 8: struct.Struct(">d")}


class Parser(ABC):
    """Raises `MismatchError` where the bytes are damaged."""

    def __init__(self, data: bytes, allowance: Allowance) -> None:
        self.data, self.view, self.allowance, self.at = data, memoryview(data), allowance, 0

    @abstractmethod
    def item(self) -> Item: ...

    def at_break(self) -> bool:
        """Whether a list or map of no stated length ends here."""
        raise NotImplementedError

    def message(self) -> Item:
        start = self.at
        self.allowance.spend(1, 0)
        value, marks = self.item()
        if marks:
            marks.raw = self.view[start : self.at]
        return value, marks

    def cut_short(self) -> MismatchError:
        return MismatchError(f"it is cut short at byte {len(self.data):,}")

    def take(self, size: int) -> bytes:
        start, self.at = self.at, self.at + size
        if self.at > len(self.data):
            raise self.cut_short()
        return self.data[start : self.at]

    def real(self, size: int) -> float:
        value: float = FLOATS[size].unpack(self.take(size))[0]
        return value if size == 8 else narrow_float(value, size)

    def marks(self, value: Document, start: int, *tags: int, lost: str = "") -> Marks:
        return Marks(value, self.view[start : self.at], tags, lost=lost)

    def _enter(self, count: int | None) -> None:
        if count and count > len(self.data) - self.at:
            raise self.cut_short()
        self.allowance.enter(count or 0)

    def _has_more(self) -> bool:
        if self.at_break():
            return False
        self.allowance.spend(1, 0)
        return True

    def items(self, start: int, count: int | None) -> Item:
        self._enter(count)
        items: list[Document] = []
        inner: dict[Slot, Marks] = {}
        try:
            for _ in iter(self._has_more, False) if count is None else range(count):
                value, marks = self.item()
                if marks:
                    inner[len(items)] = marks
                items.append(value)
        except MismatchError as error:
            raise error.under(f"[{len(items)}]") from None
        self.allowance.depth += 1
        if not inner:
            return items, None
        marks = self.marks(items, start)
        marks.inner = inner
        return items, marks

    def pairs(self, start: int, count: int | None) -> Item:
        self._enter(count)
        pairs: dict[str, Document] = {}
        inner: dict[Slot, Marks] = {}
        keys: dict[str, Marks] = {}
        lost = ""
        for _ in iter(self._has_more, False) if count is None else range(count):
            key_start = self.at
            key, marks = self.item()
            if marks or type(key) is not str:
                marks = marks or self.marks(key, key_start)
                marks.lost = marks.lost or "a marked part of a key" * bool(marks.losses)
                keys[key := self._key_text(key)] = marks
            if key in pairs:
                lost = "an entry whose key, as text, is a later one's"
                inner.pop(key, None)
            try:
                pairs[key], marks = self.item()
            except MismatchError as error:
                raise error.under(key_step(key)) from None
            if marks:
                inner[key] = marks
        self.allowance.depth += 1
        if not (inner or keys or lost):
            return pairs, None
        marks = self.marks(pairs, start, lost=lost)
        marks.inner, marks.keys = inner, keys
        return pairs, marks

    def _key_text(self, key: Document) -> str:
        if type(key) is str:
            return key
        if type(key) is bytes:
            return base64.b64encode(key).decode()
        text = dump_json(key).decode()
        # A key within a key is escaped again, which doubles it at each level.
        self.allowance.spend(0, len(text) * (type(key) in (dict, list)))
        return text


@dataclass(frozen=True)
class Syntax:
    """The `Keeper` of either format."""

    parser: Callable[[bytes, Allowance], Parser]
    dump: Callable[[Document], bytes]
    # What starts a list or a dict of this length.
    head: Callable[[type, int], bytes]
    # A value under a tag, given its plain bytes. Raises ValueError or TypeError if it is unfit.
    tagged: Callable[[int, Document, bytes], bytes]

    def keeps(self, format_: str | None) -> bool:
        return format_ in ("msgpack", "cbor")

    def read_back(self, message: bytes, sent: Document) -> Document:
        return self.parser(message, Allowance()).message()[0]

    def write(self, value: Document, marks: Marks | None, own: bool) -> bytes:
        if marks is None or _kind(value) is not _kind(marks.plain):
            return self.dump(value)
        if own and marks.raw is not None and value is marks.plain:
            return bytes(marks.raw)
        if type(value) is list:
            items = (self.write(item, marks.at(n), own) for n, item in enumerate(value))
            written = self.head(list, len(value)) + b"".join(items)
        elif type(value) is dict:
            written = self.head(dict, len(value)) + b"".join(
                self.key(key, marks, own) + self.write(item, marks.at(key), own)
                for key, item in value.items()
            )
        else:
            written = self.dump(value)
        for tag in reversed(marks.tags):
            with suppress(ValueError, TypeError, OverflowError):
                written = self.tagged(int(tag), value, written) if own or tag == TIME else written
        return written

    def key(self, text: str, parent: Marks, own: bool) -> bytes:
        key = parent.keys.get(text)
        if key and (own or type(key.plain) is bytes):
            return self.write(key.plain, key, own)
        # One that a sweep made up is a number if the real ones are.
        like = key or (text not in parent.plain and next(iter(parent.keys.values()), None))
        with suppress(ValueError, OverflowError):
            if like and type(like.plain) is int and str(int(text)) == text:
                return self.dump(int(text))
        return self.dump(text)


def _kind(value: Document) -> type:
    return float if type(value) in (int, Number) else type(value)


def time_of(text: Document) -> tuple[int, int]:
    """Seconds and nanoseconds, for text that would be read back as it is."""
    seconds, nanos = divmod(int(times.parse_timestamp(text) * times.NANOS), times.NANOS)
    if times.format_timestamp(seconds, nanos) != text:
        raise ValueError(text)
    return seconds, nanos
