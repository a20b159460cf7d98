"""The source files that go into a build."""

import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from payloadbench import locations

_PRODUCTS = {"node_modules", "dist", "target", "__pycache__", "next-env.d.ts"}


def digest(inputs: Iterable[str]) -> str:
    """A short hash of the names and contents of `inputs`, which are paths under the sources."""
    # Builds hold native code, and a home on a network disk may serve several kinds of machine.
    hashed = hashlib.sha256(f"{sys.platform} {platform.machine()}".encode())
    for name in _files(inputs):
        hashed.update(bytes(name) + b"\0")
        hashed.update(hashlib.sha256((locations.sources() / name).read_bytes()).digest())
    return hashed.hexdigest()[:16]


def copy(inputs: Iterable[str], destination: Path) -> None:
    for name in _files(inputs):
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(locations.sources() / name, destination / name)


def remove_copy(folder: Path) -> None:
    """Remove copied sources and their products, but keep the npm packages installed there."""
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.name == "node_modules":
            continue
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _files(inputs: Iterable[str]) -> Iterator[Path]:
    root = locations.sources()
    for name in inputs:
        if (root / name).is_file():
            yield Path(name)
        for folder, folders, files in os.walk(root / name):
            folders[:] = sorted(filter(_is_source, folders))
            for file in sorted(filter(_is_source, files)):
                yield Path(folder, file).relative_to(root)


def _is_source(name: str) -> bool:
    return not (name in _PRODUCTS or name.startswith(".") or name.endswith(".tsbuildinfo"))
