"""Go, as the conductor sees it."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from payloadbench.formats.base import Schema
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.go import capnp, toolbox
from payloadbench_worker.runtimes.go.catalog import CODECS
from payloadbench_worker.runtimes.go.program import compression_program, format_program
from payloadbench_worker.runtimes.go.transports import TRANSPORTS


class GoRuntime(Runtime):
    id = "go"
    language = "go"
    library_counted_as = "growth of a stripped executable"
    generators: ClassVar[dict[str, Generator | None]] = {
        "protobuf": generators.go,
        "vtprotobuf": partial(generators.go, vt=True),
        "flatbuffers": partial(generators.flatc, language="go"),
        "capnp": lambda schema: capnp.generate(schema.compiled),
    }

    def version(self) -> str | None:
        found = _version_of("go")
        return f"Go {found}" if found else None

    def codecs(self) -> list[Codec]:
        formats = [
            Codec(f"go/{name}", entry.library, _version_of(entry.library), entry.format)
            for name, entry in CODECS.items()
        ]
        gzip = Codec("go/gzip", "compress/gzip", _version_of("go"), compression="gzip")
        transports = [
            Codec(
                f"go/{name}",
                transport.library,
                _version_of(transport.library),
                CODECS[transport.codec].format,
                transport=transport.label,
            )
            for name, transport in TRANSPORTS.items()
        ]
        return [*formats, gzip, *transports]

    def command(self) -> list[str]:
        return [str(toolbox.executable("runner"))]

    def pace(self, codec: Codec) -> Pace:
        if codec.compression:
            return Pace(warm_up=0.004, warm_up_cap=0.015, batch=0.003, timed=0.015)
        # Nothing is compiled at run time, but the heap must reach its size and be collected.
        # A batch goes round the heap several times, since the first time it is in no cache.
        return Pace(warm_up=0.025, warm_up_cap=0.1, batch=0.03, timed=0.09, apart=8)

    def generate(self, codec: Codec, schema: Schema) -> Program:
        name = codec.id.removeprefix("go/")
        if transport := TRANSPORTS.get(name):
            source = CODECS[transport.codec].write(schema)
            return format_program(source, transport.code(source.built))
        return format_program(CODECS[name].write(schema))

    def generate_compression(self, codec: Codec, level: int) -> Program:
        assert codec.compression
        return compression_program(codec.compression, level)

    def compile(self, codec: Codec, folder: Path) -> None:
        toolbox.build_program(folder, self.optimised)

    def library_bytes(self, codec: Codec) -> int:
        library = codec.name.partition("-")[0]
        full, empty = (toolbox.executable(f"weigh-{name}").stat() for name in (library, "nothing"))
        return full.st_size - empty.st_size


RUNTIME = GoRuntime()


def _version_of(library: str) -> str:
    versions = toolbox.versions()
    # The standard library's packages have Go's own version.
    found = versions.get(library) or versions.get("go", "")
    return found.removeprefix("go").removeprefix("v").removesuffix("+incompatible")
