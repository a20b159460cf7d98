"""Rust, as the conductor sees it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from payloadbench.formats.base import Schema
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.rust import toolbox
from payloadbench_worker.runtimes.rust.avro import avro_source
from payloadbench_worker.runtimes.rust.capnp import capnp_source
from payloadbench_worker.runtimes.rust.documents import document_source
from payloadbench_worker.runtimes.rust.flatbuffers import flatbuffers_source
from payloadbench_worker.runtimes.rust.program import Source, compression_program, format_program
from payloadbench_worker.runtimes.rust.protobuf import protobuf_source


class _Entry(NamedTuple):
    format: str
    crate: str
    write: Callable[[Schema], Source]


def _document(format_: str, crate: str) -> _Entry:
    return _Entry(format_, crate, partial(document_source, crate))


def _flatbuffers(*, verified: bool) -> _Entry:
    return _Entry("flatbuffers", "flatbuffers", partial(flatbuffers_source, verified=verified))


CODECS = {
    "serde-json": _document("json", "serde_json"),
    "simd-json": _document("json", "simd-json"),
    "prost": _Entry("protobuf", "prost", protobuf_source),
    "flatbuffers": _flatbuffers(verified=True),
    "flatbuffers-unchecked": _flatbuffers(verified=False),
    "capnp": _Entry("capnproto", "capnp", partial(capnp_source, packed=False)),
    "capnp-packed": _Entry("capnproto-packed", "capnp", partial(capnp_source, packed=True)),
    "rmp-serde": _document("msgpack", "rmp-serde"),
    "ciborium": _document("cbor", "ciborium"),
    "apache-avro": _Entry("avro", "apache-avro", avro_source),
    "prost-bytes": _Entry("protobuf-bytes", "prost", protobuf_source),
}


class RustRuntime(Runtime):
    id = "rust"
    language = "rust"
    suffix = "rs"
    programs = ("rustc",)
    compilers_at_once = min(os.cpu_count() or 1, 4)
    library_counted_as = "growth of a stripped executable"
    generators: ClassVar[dict[str, Generator | None]] = {
        "prost": lambda schema: toolbox.generate("prost", schema.compiled),
        "flatbuffers": partial(generators.flatc, language="rust"),
        "flatbuffers-unchecked": partial(generators.flatc, language="rust"),
        "capnp": lambda schema: toolbox.generate("capnp", schema.compiled),
        "capnp-packed": lambda schema: toolbox.generate("capnp", schema.compiled),
    }

    def version(self) -> str | None:
        found = toolbox.versions().get("rustc")
        return f"Rust {found}" if found else None

    def codecs(self) -> list[Codec]:
        version, codec = toolbox.versions().get, partial(Codec, slow_to_compile=True)
        formats = [
            codec(f"rust/{name}", entry.crate, version(entry.crate, ""), entry.format)
            for name, entry in CODECS.items()
        ]
        return [*formats, codec("rust/gzip", "flate2", version("flate2", ""), compression="gzip")]

    def command(self) -> list[str]:
        return [str(toolbox.executable("runner"))]

    def pace(self, codec: Codec) -> Pace:
        # There is no compiler to warm up and no collector to wait for.
        return Pace(warm_up=0.004, warm_up_cap=0.02, batch=0.003, timed=0.024)

    def generate(self, codec: Codec, schema: Schema) -> Program:
        return format_program(CODECS[codec.name].write(schema))

    def generate_compression(self, codec: Codec, level: int) -> Program:
        return compression_program(codec.name, level)

    def compile(self, codec: Codec, folder: Path) -> None:
        toolbox.build_program(folder, self.optimised)

    def library_bytes(self, codec: Codec) -> int:
        full, empty = (
            toolbox.executable(f"weigh-{it}").stat() for it in (codec.library, "nothing")
        )
        return full.st_size - empty.st_size


RUNTIME = RustRuntime()
