"""MessagePack, with the document's keys, the narrowest integers, and 64-bit floats."""

from collections.abc import Callable

import msgpack
import msgspec

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.items import FLOATS, TIME, Syntax, time_of
from payloadbench.formats.msgpack.reading import MessagePackParser
from payloadbench.formats.schemaless import DocumentCoder
from payloadbench.model.documents import Survey, narrow_integer
from payloadbench.model.numbers import Number
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS


def _number(number: Number) -> Document:
    return msgspec.Raw(b"\xca" + FLOATS[4].pack(number)) if number.size in (2, 4) else float(number)


dump = msgspec.msgpack.Encoder(enc_hook=_number).encode


def _head(kind: type, length: int) -> bytes:
    packer = msgpack.Packer()
    head: bytes = (packer.pack_array_header if kind is list else packer.pack_map_header)(length)
    return head


def _tagged(code: int, value: Document, plain: bytes) -> bytes:
    if code == TIME and type(value) is str:
        value = msgpack.Timestamp(*time_of(value)).to_bytes()
    return dump(msgspec.msgpack.Ext(code, value))


def _substitute(survey: Survey) -> Callable[[Document], Document] | None:
    return narrow_integer if survey.has_wide_integers else None


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(dump, msgspec.msgpack.decode)


SYNTAX = Syntax(MessagePackParser, dump, _head, _tagged)
FORMATS = (
    Format("msgpack", FORMAT_LABELS["msgpack"], _coder, substitute=_substitute, keeper=SYNTAX),
)
