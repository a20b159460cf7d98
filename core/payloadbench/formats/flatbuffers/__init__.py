"""FlatBuffers: flatc compiles the schemas, and the coder writes what flatc would."""

from payloadbench.formats.base import Format, Language
from payloadbench.formats.flatbuffers.coder import FlatBuffersCoder
from payloadbench.formats.flatbuffers.deriving import derive
from payloadbench.formats.flatbuffers.payloads import read_payload
from payloadbench.formats.flatbuffers.reading import read

LANGUAGE = Language("flatbuffers", "FlatBuffers", (".fbs", ".bfbs"), read, derive, read_payload)

FORMATS: tuple[Format, ...] = (Format("flatbuffers", "FlatBuffers", FlatBuffersCoder, LANGUAGE),)
