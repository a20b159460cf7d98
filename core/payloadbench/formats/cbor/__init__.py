"""CBOR, with the document's keys, definite lengths, and 64-bit floats."""

from functools import partial

import cbor2

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.cbor.reading import LIST, MAP, TAG, CborParser
from payloadbench.formats.cbor.tags import EPOCH_TIME, MEANINGS
from payloadbench.formats.items import FLOATS, TIME, Syntax
from payloadbench.formats.schemaless import DocumentCoder
from payloadbench.model.numbers import Number
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS

_FLOAT_HEADS = {2: b"\xf9", 4: b"\xfa", 8: b"\xfb"}


def _number(encoder: cbor2.CBOREncoder, number: Number) -> None:
    encoder.write(_FLOAT_HEADS[number.size or 8] + FLOATS[number.size or 8].pack(number))


dump = partial(cbor2.dumps, encoders={Number: _number})


def _head(major: int, number: int) -> bytes:
    unsigned = cbor2.dumps(number)
    return bytes([major << 5 | unsigned[0]]) + unsigned[1:]


def _tagged(tag: int, value: Document, plain: bytes) -> bytes:
    tag = EPOCH_TIME if tag == TIME else tag
    content = MEANINGS[tag].write(value) if tag in MEANINGS else value
    return _head(TAG, tag) + (plain if content is value else dump(content))


def _coder(schema: Schema) -> Coder:
    # The library takes over twice as long when it is given encoders.
    return DocumentCoder(dump if schema.has_numbers else cbor2.dumps, cbor2.loads)


SYNTAX = Syntax(CborParser, dump, lambda kind, n: _head(LIST if kind is list else MAP, n), _tagged)
FORMATS = (Format("cbor", FORMAT_LABELS["cbor"], _coder, keeper=SYNTAX),)
