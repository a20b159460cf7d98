"""CPython, in the worker's own environment."""

import marshal
import platform
import sys
import zlib
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path
from typing import ClassVar

import msgpack
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from payloadbench.formats.base import Schema
from payloadbench.locations import runner_sources
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.python.codec import CompressionCodec, FormatCodec
from payloadbench_worker.runtimes.python.registry import CODECS
from payloadbench_worker.runtimes.python.source import module

# CPython specialises a function within its first few calls.
_FORMAT_PACE = Pace(warm_up=0.004, warm_up_cap=0.03, batch=0.004, timed=0.04)
# Compressors make no garbage to wait for, and each has a row for every format.
_COMPRESSION_PACE = Pace(warm_up=0.001, warm_up_cap=0.005, batch=0.002, timed=0.008)


class PythonRuntime(Runtime):
    id = "python"
    language = "python"
    suffix = "py"
    library_counted_as = "installed packages"
    generators: ClassVar[dict[str, Generator | None]] = {
        "protobuf": lambda schema: generators.protoc(schema, "python"),
        "flatbuffers": partial(generators.flatc, language="python"),
    }

    def version(self) -> str:
        return f"{platform.python_implementation()} {platform.python_version()}"

    def codecs(self) -> list[Codec]:
        return [_describe(codec) for codec in CODECS.values()]

    def command(self) -> list[str]:
        return [sys.executable, str(runner_sources("python") / "run_codec.py")]

    def pace(self, codec: Codec) -> Pace:
        return _COMPRESSION_PACE if codec.compression else _FORMAT_PACE

    def generate(self, codec: Codec, schema: Schema) -> Program:
        ours = _find(codec)
        assert isinstance(ours, FormatCodec)
        source = ours.write(schema)
        timed = module(source.text, ours.reader(schema, "read").text())
        whole = module(source.generated, timed, ours.reader(schema, "visit").text())
        # Data, not source: a deep schema would pass the parser's limit on nested brackets.
        files = {"program.py": whole.encode(), "constants": marshal.dumps(source.constants)}
        return Program({n: text.encode() for n, text in source.files.items()} | files, timed)

    def generate_compression(self, codec: Codec, level: int) -> Program:
        ours = _find(codec)
        assert isinstance(ours, CompressionCodec)
        text = ours.template.format(level=level)
        return Program({"program.py": text.encode(), "constants": marshal.dumps({})}, text)

    def compile(self, codec: Codec, folder: Path) -> None:
        code = compile((folder / "program.py").read_bytes(), "program.py", "exec")
        (folder / "code").write_bytes(marshal.dumps(code))

    def stage_values(self, values: bytes) -> bytes:
        # marshal is built in, so a runner needs no second library.
        return marshal.dumps(msgpack.unpackb(values, strict_map_key=False))

    def library_bytes(self, codec: Codec) -> int:
        pending = [codec.library, *(module.partition(".")[0] for module in codec.modules)]
        sizes: dict[str, int] = {}
        for name in pending:
            if name in sys.stdlib_module_names or canonicalize_name(name) in sizes:
                continue
            # A module need not have its package's name.
            with suppress(PackageNotFoundError):
                package = distribution(name)
                files = [file for file in package.files or () if file.suffix != ".pyc"]
                sizes[canonicalize_name(name)] = sum(file.size or 0 for file in files)
                for need in map(Requirement, package.requires or ()):
                    if not need.marker or need.marker.evaluate({"extra": ""}):
                        pending.append(need.name)
        return sum(sizes.values())


RUNTIME = PythonRuntime()


def _find(codec: Codec) -> FormatCodec | CompressionCodec:
    return CODECS[codec.id.partition("/")[2]]


@cache
def _describe(codec: FormatCodec | CompressionCodec) -> Codec:
    library = codec.distribution or codec.modules[0]
    is_format = isinstance(codec, FormatCodec)
    return Codec(
        id=f"python/{codec.name}",
        library=library,
        version=_version(library, codec.distribution),
        format=codec.format if isinstance(codec, FormatCodec) else None,
        compression=None if is_format else codec.name,
        modules=codec.modules,
    )


def _version(library: str, package: str | None) -> str:
    if package is None:
        return zlib.ZLIB_RUNTIME_VERSION if library == "zlib" else platform.python_version()
    try:
        return version(package)
    except PackageNotFoundError:
        return ""
