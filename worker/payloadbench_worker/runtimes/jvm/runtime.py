"""The JVM, as the conductor sees it."""

import re
import resource
import subprocess
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import ClassVar

from payloadbench import locations
from payloadbench.formats.base import Schema
from payloadbench.limits import MIB
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.catalog import CODECS, write_program
from payloadbench_worker.runtimes.jvm.installation import class_path, jars, java
from payloadbench_worker.runtimes.jvm.program import gzip_program

_OPTIONS = (
    # A hot method waits for its compiled form. Warm-up then depends on the work done and not on
    # the machine's load, and no runner compiles while another is timed.
    "-Xbatch",
    # Touching a page for the first time would otherwise be charged to whatever is being timed.
    *("-Xms48m", "-XX:NewSize=32m", "-XX:+AlwaysPreTouch"),
    # A full collection leaves nothing dead behind, so what remains is what is held.
    "-XX:MarkSweepAlwaysCompactCount=1",
    "--add-exports=java.management/sun.management=ALL-UNNAMED",
    # The JVM's own messages would go to stdout, among the replies.
    *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
)


def _as_measured(name: str, schema: Schema) -> toolbox.Files:
    return CODECS[name].write(schema, "schema").generated


class JvmRuntime(Runtime):
    id = "jvm"
    language = "java"
    library_counted_as = "jars, before any shrinking"
    generators: ClassVar[dict[str, Generator | None]] = {
        "protobuf": lambda schema: generators.protoc(schema, "java"),
        "protobuf-lite": lambda schema: generators.protoc(schema, "java", options="lite"),
        "wire": partial(generators.wire, language="java"),
        # A plugin of the compiler writes their serializers, as bytecode.
        **dict.fromkeys(("kotlinx-json", "kotlinx-protobuf")),
        "flatbuffers": partial(generators.flatc, language="java"),
        **{
            name: partial(_as_measured, name)
            for name in ("avro", "thrift-compact", "thrift-binary")
        },
    }

    def version(self) -> str | None:
        return f"Java {number}" if (number := _java_version()) else None

    def codecs(self) -> list[Codec]:
        found = []
        for name, entry in CODECS.items():
            needed = jars(entry.library)
            files = tuple(jar.file_name for jar in needed)
            own = needed[0]
            codec = Codec(f"jvm/{name}", own.artifact, own.version, entry.format, None, files)
            found.append(replace(codec, slow_to_compile=entry.has_kotlin))
        return [*found, Codec("jvm/gzip", "java.util.zip", _java_version(), compression="gzip")]

    def command(self) -> list[str]:
        main = ["payloadbench.runner.Main", str(build_folder("jvm") / "lib")]
        return [*java(), *_OPTIONS, *_heap_cap(), "-cp", class_path(), *main]

    def pace(self, codec: Codec) -> Pace:
        if codec.compression:
            # The work is done in C, so there is little to compile.
            return Pace(warm_up=0.005, warm_up_cap=0.05, batch=0.003, timed=0.015)
        return Pace(warm_up=0.05, warm_up_cap=1.0, batch=0.005, timed=0.04, rewarm=0.02)

    def generate(self, codec: Codec, schema: Schema) -> Program:
        return write_program(codec.id.removeprefix("jvm/"), schema)

    def generate_compression(self, codec: Codec, level: int) -> Program:
        return gzip_program(level)

    def compile(self, codec: Codec, folder: Path) -> None:
        libraries = [] if codec.compression else [CODECS[codec.id.removeprefix("jvm/")].library]
        sources = sorted(folder.rglob("*.java"))
        if kotlin := next(folder.rglob("*.kt"), None):
            toolbox.kotlinc(libraries, kotlin, sources, folder / "classes")
        else:
            toolbox.javac(libraries, sources, folder / "classes")

    def library_bytes(self, codec: Codec) -> int:
        return sum((build_folder("jvm") / "lib" / jar).stat().st_size for jar in codec.modules)


RUNTIME = JvmRuntime()


def _heap_cap() -> list[str]:
    """Under the worker's memory cap, so that too large a case ends in an error, not a crash."""
    cap = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return [] if cap == resource.RLIM_INFINITY else [f"-Xmx{max(64, cap * 3 // 4 // MIB - 128)}m"]


def _java_version() -> str:
    """Empty where the runner is not set up, and then no JVM is started to find that out."""
    return _version_of(java()[0]) if locations.built("jvm") else ""


@cache
def _version_of(program: str) -> str:
    try:
        printed = subprocess.run([program, "--full-version"], capture_output=True, text=True).stdout
    except OSError:
        return ""
    return found[0] if (found := re.search(r"\d+(\.\d+)*", printed)) else ""
