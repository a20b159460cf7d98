"""The JVM's codecs, by name. Adding one is a line here, and its jars in `libraries.toml`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.jvm.codecs import avro, databind, msgpack, thrift, xml
from payloadbench_worker.runtimes.jvm.codecs.flatbuffers import codec as flatbuffers
from payloadbench_worker.runtimes.jvm.codecs.kotlinx import json as kotlinx_json
from payloadbench_worker.runtimes.jvm.codecs.kotlinx import protobuf as kotlinx_protobuf
from payloadbench_worker.runtimes.jvm.codecs.protobuf import google, wire
from payloadbench_worker.runtimes.jvm.program import Parts, assemble, package_of


@dataclass(frozen=True)
class Entry:
    format: str
    # Its list in `libraries.toml`.
    library: str
    # Takes the schema and the Java package to write for.
    write: Callable[[Schema, str], Parts]
    has_kotlin: bool = False


CODECS = {
    "jackson": Entry("json", "jackson", databind.JACKSON.write),
    "jackson-jr": Entry("json", "jackson-jr", databind.JACKSON_JR.write),
    "moshi": Entry("json", "moshi", databind.MOSHI.write),
    "gson": Entry("json", "gson", databind.GSON.write),
    "kotlinx-json": Entry("json", "kotlinx-json", kotlinx_json.write, has_kotlin=True),
    "protobuf": Entry("protobuf", "protobuf", partial(google.write, lite=False)),
    "protobuf-lite": Entry("protobuf", "protobuf-lite", partial(google.write, lite=True)),
    "wire": Entry("protobuf", "wire", wire.write),
    "kotlinx-protobuf": Entry(
        "protobuf", "kotlinx-protobuf", kotlinx_protobuf.write, has_kotlin=True
    ),
    "flatbuffers": Entry("flatbuffers", "flatbuffers", flatbuffers.write),
    "msgpack": Entry("msgpack", "msgpack", msgpack.write),
    "xml": Entry("xml", "xml", xml.write),
    "avro": Entry("avro", "avro", avro.write),
    "thrift-compact": Entry("thrift-compact", "thrift", partial(thrift.write, protocol="Compact")),
    "thrift-binary": Entry("thrift-binary", "thrift", partial(thrift.write, protocol="Binary")),
}


def write_program(name: str, schema: Schema) -> Program:
    """Sources alone. Raises `UnsupportedError` at a limit of the library."""
    package = package_of(name)
    return assemble(package, CODECS[name].write(schema, package))
