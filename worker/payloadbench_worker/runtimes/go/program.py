"""Puts a program's files together."""

from dataclasses import dataclass, field

from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.go.syntax import source_file
from payloadbench_worker.runtimes.routines import render


@dataclass(frozen=True)
class Source:
    """A format's code, before it has a `main`."""

    # The types that `build` takes and gives, and that `decode` gives.
    value: str
    built: str
    decoded: str
    timed: list[str]
    visit: str
    # Other packages that were generated: their import paths by name, and their files by path.
    packages: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


def format_program(source: Source, connect: str = "") -> Program:
    """`connect` is a transport's code."""
    functions = ["build", "encode", "decode", "read", "visit", *(["connect"] if connect else [])]
    members = ", ".join(f"{name.capitalize()}: {name}" for name in functions)
    codec = f"harness.Codec[{source.value}, {source.built}, {source.decoded}]{{{members}}}"
    timed = "\n\n".join(filter(None, [connect, *source.timed]))
    return _program(timed, [source.visit, _main(timed, codec)], source.packages, source.files)


def compression_program(name: str, level: int) -> Program:
    timed = render("go", f"{name}.go", level=level)
    compressor = "harness.Compressor{Compress: compress, Decompress: decompress}"
    return _program(timed, [_main(timed, compressor)], {}, {})


def _main(timed: str, program: str) -> str:
    return render("go", "main.go", program=program, sets_up="\nfunc setUp() {" in timed)


def _program(
    timed: str, untimed: list[str], packages: dict[str, str], others: dict[str, str]
) -> Program:
    shown = source_file(timed, packages)
    files = {"timed.go": shown, "main.go": source_file("\n\n".join(untimed), packages), **others}
    return Program({path: text.encode() for path, text in files.items()}, shown)
