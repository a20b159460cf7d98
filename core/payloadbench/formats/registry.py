"""Every format, in the order in which results are listed."""

from payloadbench.formats import (
    avro,
    capnproto,
    cbor,
    flatbuffers,
    json,
    msgpack,
    protobuf,
    thrift,
    xml,
)
from payloadbench.formats.base import Coder, Format, Language, Schema
from payloadbench.formats.openapi import LANGUAGE as OPENAPI
from payloadbench.formats.xml.specs import LANGUAGE as XSD
from payloadbench.results import FORMAT_LABELS

_PACKAGES = (json, protobuf, avro, thrift, flatbuffers, capnproto, msgpack, cbor, xml)
_ALL: dict[str, Format] = {found.id: found for package in _PACKAGES for found in package.FORMATS}

FORMATS = {id_: _ALL[id_] for id_ in FORMAT_LABELS if id_ in _ALL}
# When schemas come in several languages, the rest are derived from the first of these.
LANGUAGES: dict[str, Language] = {f.language.id: f.language for f in _ALL.values() if f.language}
# These give types, but no bytes to pack them in.
DESCRIPTIONS = {XSD.id: XSD, OPENAPI.id: OPENAPI}
LANGUAGES |= DESCRIPTIONS
# Measured only when a payload has a long array of numbers.
BLOB_FORMATS = ("protobuf-bytes", "json-base64")


def first_format(language: Language) -> Format:
    return next(f for f in FORMATS.values() if f.language is language)


def coder_for(language: Language, schema: Schema) -> Coder:
    """The coder of the language's first format."""
    if language.id in DESCRIPTIONS:
        return FORMATS["json"].coder(schema)
    return first_format(language).coder(schema)
