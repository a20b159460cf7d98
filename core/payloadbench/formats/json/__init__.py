"""JSON: the document minified, in UTF-8, with numbers at their shortest."""

import math
from collections.abc import Callable
from functools import partial

import msgspec

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.json.blobs import converter, pack, unpack
from payloadbench.formats.schemaless import DocumentCoder, bytes_as_text
from payloadbench.model.documents import Survey
from payloadbench.model.numbers import Number, read_number
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS


def _number(number: Number) -> Document:
    return float(number.text) if number.size in (2, 4) else msgspec.Raw(number.text)


dump = msgspec.json.Encoder(enc_hook=_number).encode


def _loader(schema: Schema) -> Callable[[bytes], Document]:
    hook = partial(read_number, every_digit=True) if schema.has_numbers else None
    return msgspec.json.Decoder(float_hook=hook).decode


def _nearest(leaf: Document) -> Document:
    return None if isinstance(leaf, float) and not math.isfinite(leaf) else bytes_as_text(leaf)


def _substitute(survey: Survey) -> Callable[[Document], Document] | None:
    return _nearest if survey.has_bytes or survey.has_non_finite else None


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(dump, _loader(schema))


def _base64_coder(schema: Schema) -> Coder:
    packed, unpacked = converter(schema.model, pack), converter(schema.model, unpack)
    load = _loader(schema)
    return DocumentCoder(lambda value: dump(packed(value)), lambda data: unpacked(load(data)))


FORMATS = (
    Format("json", FORMAT_LABELS["json"], _coder, substitute=_substitute),
    Format("json-base64", FORMAT_LABELS["json-base64"], _base64_coder, substitute=_substitute),
)
