"""The programs and compiled packages that `payloadbench setup --runtime go` has made."""

import hashlib
import json
import os
import re
import subprocess
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from payloadbench import locations
from payloadbench.errors import UnsupportedError
from payloadbench_worker.runtimes.builds import build_folder

# A program's own packages lie under this import path, and in a folder of this name.
GENERATED = "generated"
_IMPORT = re.compile(rf'^\t\w+ "({GENERATED}/\w+)"$', re.MULTILINE)
# A schema may hold its own copy of a type that gRPC links too, such as google.rpc.Status.
_ALLOW_COPIES = "google.golang.org/protobuf/reflect/protoregistry.conflictPolicy=ignore"

_programs: dict[bytes, Path] = {}


def versions() -> dict[str, str]:
    """Of Go and of each module. Empty if Go has not been set up."""
    build = locations.built("go")
    return json.loads((build / "versions.json").read_bytes()) if build else {}


def executable(name: str) -> Path:
    return build_folder("go") / "bin" / name


def run(name: str, arguments: list[str], stdin: bytes = b"", folder: Path | None = None) -> bytes:
    # These live for a moment, and would spend a third of it collecting garbage.
    environment = {"GOGC": "800", "TMPDIR": os.environ.get("TMPDIR", "/tmp")}
    command = [str(executable(name)), *arguments]
    done = subprocess.run(command, input=stdin, cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace").strip()
        cause = output.partition("\n")[0][:300] or f"exit status {done.returncode}"
        raise UnsupportedError(f"The Go code for this schema could not be built: {cause}")
    return done.stdout


def build_program(folder: Path, optimised: bool) -> None:
    """Cases with one schema, and all cases of a compression, have the same program."""
    sources = [(file.relative_to(folder), file.read_text()) for file in folder.rglob("*.go")]
    flags = [] if optimised else ["-N", "-l"]
    digest = hashlib.sha256(repr((build_folder("go"), flags, sorted(sources))).encode()).digest()
    try:
        (folder / "program").hardlink_to(_programs[digest])
    except (KeyError, OSError):
        _compile_and_link(folder, flags)
        _programs[digest] = folder / "program"


def _compile_and_link(folder: Path, flags: list[str]) -> None:
    """Compile and link as `go build` would, which itself needs a cache that it can write to."""
    imports = {
        f"{GENERATED}/{package.name}": {
            path for file in package.glob("*.go") for path in _IMPORT.findall(file.read_text())
        }
        for package in folder.glob(f"{GENERATED}/*")
    }
    ours = "".join(f"packagefile {package}={package}.a\n" for package in imports)
    (folder / "importcfg").write_text(_compiled_packages(build_folder("go")) + ours)
    for package in TopologicalSorter(imports).static_order():
        _compile(folder, package, f"{package}/*.go", flags)
    _compile(folder, "main", "*.go", flags)
    link = ["-importcfg=importcfg", "-s", "-w", f"-X={_ALLOW_COPIES}", "-o=program", "main.a"]
    run("link", link, folder=folder)


def _compile(folder: Path, package: str, pattern: str, flags: list[str]) -> None:
    files = sorted(str(file.relative_to(folder)) for file in folder.glob(pattern))
    options = ["-importcfg=importcfg", "-complete", "-pack", "-dwarf=false", "-nolocalimports"]
    run("compile", [*options, *flags, f"-p={package}", f"-o={package}.a", *files], folder=folder)


@cache
def _compiled_packages(build: Path) -> str:
    root = build / "packages"
    return "".join(
        f"packagefile {archive.relative_to(root).with_suffix('')}={archive}\n"
        for archive in root.rglob("*.a")
    )
