"""JSON: the document minified, in UTF-8, with numbers at their shortest."""

import math
from collections.abc import Callable

import msgspec

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.json.blobs import converter, pack, unpack
from payloadbench.formats.schemaless import DocumentCoder, bytes_as_text
from payloadbench.model.documents import Survey
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS


def _nearest(leaf: Document) -> Document:
    return None if type(leaf) is float and not math.isfinite(leaf) else bytes_as_text(leaf)


def _substitute(survey: Survey) -> Callable[[Document], Document] | None:
    return _nearest if survey.has_bytes or survey.has_non_finite else None


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(msgspec.json.encode, msgspec.json.decode)


def _base64_coder(schema: Schema) -> Coder:
    packed, unpacked = converter(schema.model, pack), converter(schema.model, unpack)
    return DocumentCoder(
        lambda document: msgspec.json.encode(packed(document)),
        lambda message: unpacked(msgspec.json.decode(message)),
    )


FORMATS = (
    Format("json", FORMAT_LABELS["json"], _coder, substitute=_substitute),
    Format("json-base64", FORMAT_LABELS["json-base64"], _base64_coder, substitute=_substitute),
)
