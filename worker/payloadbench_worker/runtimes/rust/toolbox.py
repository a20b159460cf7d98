"""The programs and compiled libraries that `payloadbench setup --runtime rust` has made."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from payloadbench import locations
from payloadbench.errors import UnsupportedError
from payloadbench_worker.runtimes.builds import build_folder

_MOST_SECONDS = 120


class _Described(msgspec.Struct):
    linker: str
    # Each crate's compiled file.
    libraries: dict[str, str]
    versions: dict[str, str]


def versions() -> dict[str, str]:
    """Of rustc and of each crate. Empty if Rust has not been set up."""
    build = locations.built("rust")
    return _described(build).versions if build else {}


def executable(name: str) -> Path:
    return build_folder("rust") / "bin" / name


def generate(generator: str, compiled_schema: bytes) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        _run([str(executable("generate")), generator], Path(folder), compiled_schema)
        return {file.name: file.read_text() for file in Path(folder).rglob("*.rs")}


def build_program(folder: Path, optimised: bool) -> None:
    """Compiles as `cargo build --release` would, which itself needs a folder to write to."""
    build = build_folder("rust")
    described = _described(build)
    command = [
        *("rustc", "main.rs", "-o", "program.so", "--crate-type=cdylib", "--edition=2021"),
        *("--cap-lints=allow", "--error-format=short", "-Cstrip=symbols", "-Cdebug-assertions=no"),
        f"-Copt-level={3 if optimised else 0}",
        f"-Clinker={described.linker}",
        f"-Ldependency={build / 'lib'}",
        *(f"--extern={name}={build / 'lib' / file}" for name, file in described.libraries.items()),
    ]
    _run(command, folder)


@cache
def _described(build: Path) -> _Described:
    return msgspec.json.decode((build / "build.json").read_bytes(), type=_Described)


def _run(command: list[str], folder: Path, stdin: bytes = b"") -> None:
    try:
        done = subprocess.run(
            command, input=stdin, cwd=folder, capture_output=True, timeout=_MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        cause = f"it took more than {_MOST_SECONDS} seconds"
    else:
        if not done.returncode:
            return
        lines = done.stderr.decode(errors="replace").split("\n")
        telling = (line for line in lines if line and not line.startswith("thread 'main'"))
        cause = next(telling, f"exit status {done.returncode}")[:300]
    raise UnsupportedError(f"The Rust code for this schema could not be built: {cause}")
