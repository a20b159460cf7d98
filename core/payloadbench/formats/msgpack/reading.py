"""Reads uploaded MessagePack, with marks for what a document has no place for."""

from contextlib import suppress

import msgpack

from payloadbench.formats.items import TIME, Item, Parser
from payloadbench.model.paths import MismatchError
from payloadbench.model.times import format_timestamp

_CONSTANTS = {0xC0: None, 0xC2: False, 0xC3: True}
# By first byte: what follows, and the width of its length or of itself.
_SIZED = {
    first + n: (kind, width)
    for first, kind, widths in (
        (0xC4, "bytes", (1, 2, 4)),
        (0xC7, "extension", (1, 2, 4)),
        (0xCA, "float", (4, 8)),
        (0xCC, "unsigned", (1, 2, 4, 8)),
        (0xD0, "signed", (1, 2, 4, 8)),
        (0xD4, "fixed extension", (1, 2, 4, 8, 16)),
        (0xD9, "text", (1, 2, 4)),
        (0xDC, "list", (2, 4)),
        (0xDE, "map", (2, 4)),
    )
    for n, width in enumerate(widths)
}


class MessagePackParser(Parser):
    def item(self) -> Item:
        start = self.at
        if start >= len(self.data):
            raise self.cut_short()
        first, self.at = self.data[start], start + 1
        if 0xA0 <= first < 0xC0:
            return self._text(start, first & 31)
        if first < 0x80 or first >= 0xE0:
            return first - 256 * (first >= 0xE0), None
        if first < 0xA0:
            return (self.pairs if first < 0x90 else self.items)(start, first & 15)
        if first in _SIZED:
            return self._sized(start, *_SIZED[first])
        if first not in _CONSTANTS:
            raise MismatchError(f"byte {start:,} starts no value")
        return _CONSTANTS[first], None

    def _sized(self, start: int, kind: str, width: int) -> Item:
        if kind == "float":
            return self.real(width), None
        if kind == "fixed extension":
            return self._extension(start, width)
        number = int.from_bytes(self.take(width), signed=kind == "signed")
        match kind:
            case "text":
                return self._text(start, number)
            case "bytes":
                return self.take(number), None
            case "list" | "map":
                return (self.items if kind == "list" else self.pairs)(start, number)
        return self._extension(start, number) if kind == "extension" else (number, None)

    def _text(self, start: int, size: int) -> Item:
        data = self.take(size)
        try:
            return data.decode(), None
        except UnicodeDecodeError:
            # The format's first edition had one type for text and bytes.
            return data, self.marks(data, start)

    def _extension(self, start: int, size: int) -> Item:
        code, data = int.from_bytes(self.take(1), signed=True), self.take(size)
        if code == TIME:
            with suppress(ValueError, OverflowError):
                time = msgpack.Timestamp.from_bytes(data)
                text = format_timestamp(time.seconds, time.nanoseconds)
                return text, self.marks(text, start, TIME)
        return data, self.marks(data, start, code, lost=f"extension type {code}")
