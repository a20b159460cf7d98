"""Builds, kept in the cache under the hash of their inputs."""

import os
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.folders import point_link
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup import inputs
from payloadbench_cli.setup.toolchain import Tool

_KEEP_UNUSED_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Build:
    name: str
    """What `locations.built` calls it."""
    inputs: tuple[str, ...]
    """Files and folders under `locations.sources()`."""
    make: Callable[[Path], None]
    """Creates the given folder, holding all that is needed at run time."""

    @property
    def folder(self) -> Path:
        return locations.cache() / "builds" / f"{self.name}-{inputs.digest(self.inputs)}"


@dataclass(frozen=True)
class Part:
    tools: tuple[Tool, ...]
    builds: tuple[Build, ...] = ()


def provide(*builds: Build) -> None:
    """Make each build unless the cache has it, and record it as the one that this home uses."""
    for build in builds:
        folder = build.folder
        if not folder.is_dir():
            folder = _make(build)
        with suppress(OSError):  # The cache of a Docker image is read-only.
            os.utime(folder)
        point_link(locations.build_link(build.name), folder)


def _make(build: Build) -> Path:
    draft = build.folder.with_name(f"draft-{build.name}")
    with exclusive(draft):
        folder = build.folder
        if folder.is_dir():
            return folder
        shutil.rmtree(draft, ignore_errors=True)
        build.make(draft)
        if build.folder != folder:
            # The sources changed meanwhile, so no hash can vouch for this build.
            folder = folder.with_name(f"{build.name}-{uuid.uuid4().hex}")
        draft.rename(folder)
        for other in folder.parent.glob(f"{build.name}-*"):
            if other != folder and time.time() - other.stat().st_mtime > _KEEP_UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return folder
