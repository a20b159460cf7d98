"""The JavaScript codecs. Each has a file of its name in worker/runners/js/src/codecs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.codecs import (
    avsc,
    fast_xml_parser,
    flatbuffers,
    protobuf_es,
    protobufjs,
    schemaless,
)


@dataclass(frozen=True)
class Entry:
    format: str
    # Its npm package, or None for what the language provides.
    package: str | None
    generate: Callable[[Schema], Program]


CODECS = {
    "json": Entry("json", None, partial(schemaless.generate, "json")),
    "protobufjs": Entry("protobuf", "protobufjs", protobufjs.generate),
    "protobuf-es": Entry("protobuf", "@bufbuild/protobuf", protobuf_es.generate),
    "flatbuffers": Entry("flatbuffers", "flatbuffers", flatbuffers.generate),
    "msgpackr": Entry("msgpack", "msgpackr", partial(schemaless.generate_binary, "msgpackr")),
    "cbor-x": Entry("cbor", "cbor-x", partial(schemaless.generate_binary, "cbor-x")),
    "fast-xml-parser": Entry("xml", "fast-xml-parser", fast_xml_parser.generate),
    "avsc": Entry("avro", "avsc", avsc.generate),
    "protobufjs-bytes": Entry("protobuf-bytes", "protobufjs", protobufjs.generate),
    "json-base64": Entry("json-base64", None, partial(schemaless.generate, "json")),
}
