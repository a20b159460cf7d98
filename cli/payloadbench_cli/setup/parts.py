"""What each part of Payloadbench needs before it can start."""

import compileall
import importlib.util
import os
from dataclasses import dataclass

from payloadbench_cli.folders import prepare_home
from payloadbench_cli.setup import builds, npm, toolchain
from payloadbench_cli.setup.builds import Build
from payloadbench_cli.setup.toolchain import Tool


@dataclass(frozen=True)
class Part:
    tools: tuple[Tool, ...]
    builds: tuple[Build, ...] = ()


DATABASE = Part((toolchain.POSTGRES,))
BROKER = Part((toolchain.REDIS,))
ENCODERS = Part((toolchain.FLATC,))
SANDBOX = Part(toolchain.SANDBOX)
WEB = Part((toolchain.NODE,), (npm.WEB,))

RUNTIMES = {"node": Part((toolchain.NODE,), (npm.JS_RUNNER,))}
"""The runtimes that need more than Python."""


def worker_parts() -> list[Part]:
    return [ENCODERS, SANDBOX, *RUNTIMES.values()]


def server_parts() -> list[Part]:
    """The embedded servers that no URL replaces."""
    embedded = {"DATABASE_URL": DATABASE, "REDIS_URL": BROKER}
    return [part for setting, part in embedded.items() if not os.environ.get(setting)]


def all_parts() -> list[Part]:
    return [*server_parts(), *worker_parts(), WEB]


def set_up(*parts: Part) -> None:
    """Install and build whatever `parts` lack, and put their programs on PATH."""
    prepare_home()
    toolchain.provide(*dict.fromkeys(tool for part in parts for tool in part.tools))
    builds.provide(*(build for part in parts for build in part.builds))
    if SANDBOX in parts:
        _compile_sandboxed_code()


def _compile_sandboxed_code() -> None:
    """A sandbox cannot write bytecode, so each child would compile its imports afresh."""
    for package in ("payloadbench", "payloadbench_worker"):
        spec = importlib.util.find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or ():
            if os.access(folder, os.W_OK):
                compileall.compile_dir(folder, quiet=2)
