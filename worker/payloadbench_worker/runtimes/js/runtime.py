"""Node, as the conductor sees it."""

import json
import shutil
import subprocess
from functools import cache, partial
from typing import ClassVar

from payloadbench import locations
from payloadbench.formats.base import Schema
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.js.catalog import CODECS
from payloadbench_worker.runtimes.js.program import compression_program
from payloadbench_worker.runtimes.js.staging import stage

# The C library behind each, as `process.versions` names it.
_COMPRESSIONS = {"gzip": "zlib", "zstd": "zstd", "brotli": "brotli"}


class NodeRuntime(Runtime):
    id = "node"
    language = "javascript"
    suffix = "js"
    programs = ("node",)
    library_counted_as = "a minified bundle for browsers"
    generators: ClassVar[dict[str, Generator | None]] = {
        "protobuf-es": None,
        "flatbuffers": partial(generators.flatc, language="ts"),
    }

    def version(self) -> str | None:
        node = _node_versions().get("node")
        return f"Node {node}" if node and locations.built("js") else None

    def codecs(self) -> list[Codec]:
        node, packages = _node_versions(), package_versions()
        formats = [
            Codec(f"node/{name}", package, packages.get(package, ""), entry.format)
            if (package := entry.package)
            else Codec(f"node/{name}", "JSON (V8)", node.get("v8", ""), entry.format)
            for name, entry in CODECS.items()
        ]
        return formats + [
            Codec(f"node/{name}", f"node:zlib ({part})", node.get(part, ""), compression=name)
            for name, part in _COMPRESSIONS.items()
        ]

    def command(self) -> list[str]:
        return [*settled_node(), "--expose-gc", str(build_folder("js") / "runner.cjs")]

    def pace(self, codec: Codec) -> Pace:
        if codec.compression:
            # The work is done in C, so there is little to compile.
            return Pace(warm_up=0.005, warm_up_cap=0.03, batch=0.003, timed=0.02)
        # Timings rest on a plateau while V8 compiles and grows its heap, which looks steady.
        return Pace(warm_up=0.1, warm_up_cap=0.5, batch=0.005, timed=0.04, rewarm=0.02)

    def generate(self, codec: Codec, schema: Schema) -> Program:
        return CODECS[codec.id.removeprefix("node/")].generate(schema)

    def generate_compression(self, codec: Codec, level: int) -> Program:
        assert codec.compression is not None
        return compression_program(codec.compression, level)

    def stage_values(self, values: bytes) -> bytes:
        return stage(values)

    def library_bytes(self, codec: Codec) -> int:
        if CODECS[codec.name].package is None:
            return 0
        return (build_folder("js") / "browser" / f"{codec.name}.js").stat().st_size


RUNTIME = NodeRuntime()


def settled_node() -> list[str]:
    """Node with the heaps of a long-running process."""
    return [
        # glibc would give buffers' memory back, and some batches would pay to fetch it again.
        *("env", f"MALLOC_MMAP_THRESHOLD_={30 << 20}", f"MALLOC_TRIM_THRESHOLD_={256 << 20}"),
        shutil.which("node") or "node",
        # V8 would grow its young generation in steps, with slow plateaus between.
        "--min-semi-space-size=16",
    ]


def package_versions() -> dict[str, str]:
    folder = locations.built("js")
    return json.loads((folder / "versions.json").read_bytes()) if folder else {}


@cache
def _node_versions() -> dict[str, str]:
    command = ["node", "--print", "JSON.stringify(process.versions)"]
    try:
        printed = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return {}
    versions: dict[str, str] = json.loads(printed)
    return versions
