"""MessagePack, with the document's keys, the narrowest integers, and 64-bit floats."""

from collections.abc import Callable

import msgspec

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.schemaless import DocumentCoder
from payloadbench.model.documents import Survey, narrow_integer
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS


def _substitute(survey: Survey) -> Callable[[Document], Document] | None:
    return narrow_integer if survey.has_wide_integers else None


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(msgspec.msgpack.encode, msgspec.msgpack.decode)


FORMATS = (Format("msgpack", FORMAT_LABELS["msgpack"], _coder, substitute=_substitute),)
