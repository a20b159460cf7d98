"""Runs the libraries' own code generators on a run's schema, as a project's build would."""

import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from payloadbench import locations
from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.bundled import WELL_KNOWN_FOLDER, bundled_files, bundled_text
from payloadbench.formats.protobuf.options import without_options
from payloadbench.formats.protobuf.outline import outline
from payloadbench.model.names import snake_case
from payloadbench_worker.runtimes.go.protobuf.generated import run_generator
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.toolbox import Files

# Never a flag, and never outside its folder.
_PLAIN_PATH = re.compile(r"\w[\w.+ -]*(/\w[\w.+ -]*)*")
# Stands for the module that the code will live in.
_GO_MODULE = "example.com/schema"


def protoc(schema: Schema, *languages: str, options: str = "") -> Files:
    """It writes archives, so that no path from the schema is made on disk."""
    outputs = [f"--{language}_out={options}:{language}.zip" for language in languages]
    arguments = ["--descriptor_set_in=schema.binpb", *outputs, *_own_files(schema)]
    files: Files = {}
    with TemporaryDirectory() as scratch:
        Path(scratch, "schema.binpb").write_bytes(schema.compiled)
        _run("protoc", [*_protoc(languages[0]), *arguments], Path(scratch))
        for language in languages:
            with zipfile.ZipFile(Path(scratch, f"{language}.zip")) as archive:
                files |= {name: archive.read(name).decode() for name in archive.namelist()}
    return files


def wire(schema: Schema, language: str) -> Files:
    own = _own_files(schema)
    imported = {each.name for each in FileDescriptorSet.FromString(schema.compiled).file}
    # Wire has its own copies of the well-known types, bar FieldMask in older versions.
    bundled = {
        name: bundled_text(name)
        for name in imported & bundled_files().keys()
        if not name.startswith(WELL_KNOWN_FOLDER) or name.endswith("/field_mask.proto")
    }

    def run(source: Path, output: Path) -> None:
        toolbox.wire([f"--proto_path={source}", f"--{language}_out={output}", *own])

    texts = {name: schema.files[name] for name in own}
    if missing := {path for text in texts.values() for path in outline(text).imports} - imported:
        texts = {name: without_options(text, missing) for name, text in texts.items()}
    return toolbox.generated(bundled | texts, run)


def go(schema: Schema, vt: bool = False) -> Files:
    files = FileDescriptorSet.FromString(schema.compiled)
    for file in files.file:
        if not file.options.go_package:
            folder = snake_case(file.package, "pb").replace("_", "")
            file.options.go_package = f"{_GO_MODULE}/{folder}"
    return run_generator(files, _own_files(schema), vt).files


def flatc(schema: Schema, language: str) -> Files:
    _check_paths(schema.model.definitions)

    def run(source: Path, output: Path) -> None:
        source.mkdir(exist_ok=True)
        (source / "schema.bfbs").write_bytes(schema.compiled)
        _run("flatc", ["flatc", f"--{language}", "-o", str(output), "schema.bfbs"], source)

    return toolbox.generated({}, run)


def _own_files(schema: Schema) -> list[str]:
    """The schema's files that no library has compiled already."""
    names = [each.name for each in FileDescriptorSet.FromString(schema.compiled).file]
    own = [name for name in names if name in schema.files]
    _check_paths(own)
    return own


def _check_paths(paths: Iterable[str]) -> None:
    for path in paths:
        if not _PLAIN_PATH.fullmatch(path):
            name = PurePosixPath(path).name
            raise UnsupportedError(f"Code generators cannot take the name {name!r}. Rename it.")


def _protoc(language: str) -> list[str]:
    if language == "python":
        return [sys.executable, "-m", "grpc_tools.protoc"]
    jvm = locations.built("jvm")
    return [str(jvm / "protoc") if jvm else shutil.which("protoc") or "protoc"]


def _run(name: str, command: Sequence[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    except FileNotFoundError:
        raise UnsupportedError(f"The worker has no {name}.") from None
    if done.returncode:
        reason = " ".join((done.stderr or done.stdout).split())[:400]
        raise UnsupportedError(f"{name} could not generate code for this schema: {reason}")
