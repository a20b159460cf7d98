"""Keeps what slow compilers make, so that a known schema is not compiled again.

The sandbox can write nothing that lasts. So a program goes to the worker as an event, and comes
back in the plan of a later run.
"""

import hashlib
import platform
from collections.abc import Iterable
from pathlib import Path

import msgspec

from payloadbench import locations
from payloadbench_worker.conductor.plan import Case
from payloadbench_worker.runtimes.base import Codec, Program, Runtime


def schema_key(runtime_id: str, case: Case) -> str:
    """Finds the programs that a case may need, before any is generated."""
    # msgspec knows a default by its identity, so it encodes a Model's copy differently.
    return _digest(runtime_id, case.bundle.format, repr((case.whole or case).schema.model))


def program_key(runtime: Runtime, codec: Codec, program: Program) -> str:
    """Of all that decides the compiler's output. A build's folder is named after its inputs."""
    tools = (platform.platform(), runtime.version(), str(locations.built(runtime.id)))
    return _digest(tools, codec, program.files)


def pack(folder: Path, sources: Iterable[str]) -> bytes:
    """What the compiler added to the folder."""
    made = set(filter(Path.is_file, folder.rglob("*"))) - {folder / name for name in sources}
    files = [(str(p.relative_to(folder)), p.stat().st_mode, p.read_bytes()) for p in sorted(made)]
    return msgspec.msgpack.encode(files)


def unpack(archive: bytes, folder: Path) -> None:
    for name, mode, content in msgspec.msgpack.decode(archive):
        write_within(folder, name, content).chmod(mode & 0o755)


def write_within(folder: Path, name: str, content: bytes) -> Path:
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"{name} is outside the program's folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()
