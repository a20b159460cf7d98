"""The system's Ruby and its gems, as the conductor sees them."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar

from payloadbench import locations
from payloadbench.formats.base import Schema
from payloadbench_worker.adoption import generators
from payloadbench_worker.runtimes.base import Codec, Generator, Pace, Program, Runtime
from payloadbench_worker.runtimes.routines import render
from payloadbench_worker.runtimes.ruby.documents import document_program
from payloadbench_worker.runtimes.ruby.program import FILE
from payloadbench_worker.runtimes.ruby.protobuf import protobuf_program
from payloadbench_worker.runtimes.ruby.staging import stage


@dataclass(frozen=True)
class _Library:
    gem: str
    # What `require` calls it.
    feature: str
    # None for a compression.
    format: str | None


_LIBRARIES = {
    "json": _Library("json", "json", "json"),
    "oj": _Library("oj", "oj", "json"),
    "yajl": _Library("yajl-ruby", "yajl", "json"),
    "protobuf": _Library("google-protobuf", "google/protobuf", "protobuf"),
    "msgpack": _Library("msgpack", "msgpack", "msgpack"),
    "gzip": _Library("zlib", "zlib", None),
}


class RubyRuntime(Runtime):
    id = "ruby"
    language = "ruby"
    suffix = "rb"
    programs = ("ruby",)
    library_counted_as = "files loaded beyond the standard library"
    generators: ClassVar[dict[str, Generator | None]] = {
        "protobuf": lambda schema: generators.protoc(schema, "ruby")
    }

    def version(self) -> str | None:
        found = _versions().get("ruby")
        return f"Ruby {found}" if found else None

    def codecs(self) -> list[Codec]:
        versions = _versions()
        return [
            Codec(
                id=f"ruby/{name}",
                library=library.gem,
                version=versions.get(library.gem, ""),
                format=library.format,
                compression=None if library.format else name,
                modules=(library.feature,),
            )
            for name, library in _LIBRARIES.items()
        ]

    def command(self) -> list[str]:
        return [shutil.which("ruby") or "ruby", str(locations.build_link("ruby") / "run_codec.rb")]

    def pace(self, codec: Codec) -> Pace:
        if codec.compression:
            return Pace(warm_up=0.002, warm_up_cap=0.01, batch=0.003, timed=0.012)
        # The heap takes a few collections to reach its size, and each of them takes milliseconds.
        return Pace(warm_up=0.12, warm_up_cap=0.3, batch=0.015, timed=0.12, apart=3)

    def generate(self, codec: Codec, schema: Schema) -> Program:
        if codec.format == "protobuf":
            return protobuf_program(schema, codec.version)
        return document_program(codec.id.removeprefix("ruby/"), schema)

    def generate_compression(self, codec: Codec, level: int) -> Program:
        text = render("ruby", "gzip.rb", level=level) + "\n"
        return Program({FILE: text.encode()}, text)

    def stage_values(self, values: bytes) -> bytes:
        return stage(values)

    def library_bytes(self, codec: Codec) -> int:
        script = locations.build_link("ruby") / "weigh.rb"
        return int(subprocess.check_output(["ruby", script, *codec.modules]))


RUNTIME = RubyRuntime()


def _versions() -> dict[str, str]:
    """Of Ruby and the gems, or nothing unless `payloadbench setup` has enabled Ruby."""
    folder = locations.built("ruby")
    return _ask_ruby(folder) if folder else {}


@cache
def _ask_ruby(folder: Path) -> dict[str, str]:
    command = ["ruby", str(folder / "versions.rb"), *(each.gem for each in _LIBRARIES.values())]
    try:
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return {}
    return dict(line.split() for line in printed.splitlines())
