"""Finding a benchmark's files, and the names that they are uploaded under."""

import glob
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from payloadbench.errors import InputError
from payloadbench.exports.text import printable
from payloadbench.formats.openapi.documents import SUFFIXES, is_spec
from payloadbench.limits import Limits
from payloadbench.payloads.payload import File
from payloadbench.payloads.project_files import project_file
from payloadbench_cli.terminal import warn

_SOURCE_SUFFIXES = (
    ".proto",
    ".fbs",
    ".avsc",
    ".avpr",
    ".avdl",
    ".thrift",
    ".capnp",
    ".xsd",
    ".wsdl",
)
_BUNDLE_SUFFIXES = (".zip", ".desc", ".protoset", ".bfbs")
_BUF_FILES = ("buf.yaml", "buf.work.yaml")


@dataclass(frozen=True)
class Files:
    # Both by upload name.
    payloads: dict[str, Path]
    schemas: dict[str, Path]
    # The paths and globs that matched nothing.
    missing: list[str]

    @property
    def paths(self) -> list[Path]:
        return [*self.payloads.values(), *self.schemas.values()]

    def complete(self) -> "Files":
        if self.missing:
            raise InputError("No such file", f"Nothing to read at {', '.join(self.missing)}.")
        return self


def is_schema(path: Path) -> bool:
    if path.is_dir():
        return bool(_named_in(path, _is_source))
    if path.suffix.lower() in SUFFIXES and path.is_file():
        return path.name.lower().endswith(".schema.json") or is_spec(path.name, path.read_bytes())
    return path.suffix.lower() in (*_SOURCE_SUFFIXES, *_BUNDLE_SUFFIXES)


def find_files(folder: Path, payloads: list[str], schemas: list[str]) -> Files:
    payloads_at = {
        pattern: [file for path in _matches(folder, pattern) for file in _payloads_in(path)]
        for pattern in payloads
    }
    schemas_at = {
        pattern: [file for path in _matches(folder, pattern) for file in _schemas_in(path)]
        for pattern in schemas
    }
    payload_paths, schema_paths = (
        list(dict.fromkeys(path for paths in found.values() for path in paths))
        for found in (payloads_at, schemas_at)
    )
    uses = Counter(path.name for path in payload_paths)
    return Files(
        payloads={
            path.name if uses[path.name] == 1 else name: path
            for name, path in _relative(folder, payload_paths).items()
        },
        schemas=_relative(folder, schema_paths),
        missing=[p for p, paths in (*payloads_at.items(), *schemas_at.items()) if not paths],
    )


def _matches(folder: Path, pattern: str) -> list[Path]:
    # A real name wins, since it may hold brackets.
    exists = (folder / pattern).exists()
    found = [pattern] if exists else sorted(glob.glob(pattern, root_dir=folder, recursive=True))
    return [Path(os.path.normpath(folder / name)) for name in found]


def _payloads_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(p for p in path.iterdir() if p.is_file() and not p.name.startswith("."))
    return list(filter(_is_sample, found))


def _is_sample(path: Path) -> bool:
    with path.open("rb") as file:
        looks_like = project_file(File(path.name, file.read(4096), Limits()))
    if looks_like:
        warn(f"Left out {printable(path.name)}: it looks like {looks_like}.")
    return not looks_like


def _schemas_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return _named_in(path, _is_source) or _named_in(path, lambda n: n.lower().endswith(SUFFIXES))


def _is_source(name: str) -> bool:
    return name.lower().endswith(_SOURCE_SUFFIXES) or name in _BUF_FILES


def _named_in(path: Path, is_wanted: Callable[[str], bool]) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        found += [Path(parent, name) for name in names if is_wanted(name)]
    return sorted(found)


def _relative(folder: Path, paths: list[Path]) -> dict[str, Path]:
    """Folders stay in the names, because imports are resolved by them."""
    if not all(path.is_relative_to(folder) for path in paths):
        folder = Path(os.path.commonpath([path.parent for path in paths]))
    return {path.relative_to(folder).as_posix(): path for path in paths}
