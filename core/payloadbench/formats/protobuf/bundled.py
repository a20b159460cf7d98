"""The .proto files that every schema may import: the well-known types and Google's common ones."""

from functools import cache
from importlib import resources
from pathlib import Path

from google.api import annotations_pb2

WELL_KNOWN_FOLDER = "google/protobuf/"
_COMMON_FOLDERS = ("api", "rpc", "type", "longrunning", "logging/type", "cloud")


@cache
def bundled_files() -> dict[str, Path]:
    """Each file on disk, by import path."""
    well_known = Path(str(resources.files("grpc_tools"))) / "_proto"
    common = Path(annotations_pb2.__file__).parents[2]
    files = {path.relative_to(well_known).as_posix(): path for path in well_known.rglob("*.proto")}
    for folder in _COMMON_FOLDERS:
        for path in (common / "google" / folder).rglob("*.proto"):
            # The Python package renames operations.proto, which nobody imports by that name.
            name = path.relative_to(common).as_posix().replace("_proto.proto", ".proto")
            files[name] = path
    return files


@cache
def bundled_text(path: str) -> str:
    return bundled_files()[path].read_text(encoding="utf-8")
