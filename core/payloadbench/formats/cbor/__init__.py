"""CBOR, with the document's keys, definite lengths, and 64-bit floats."""

import cbor2

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.schemaless import DocumentCoder
from payloadbench.results import FORMAT_LABELS


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(cbor2.dumps, cbor2.loads)


FORMATS = (Format("cbor", FORMAT_LABELS["cbor"], _coder),)
