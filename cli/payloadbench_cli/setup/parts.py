"""What each part of Payloadbench needs before it can start."""

import compileall
import importlib.util
import os

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench.runtimes import REGISTERED
from payloadbench_cli.folders import prepare_home
from payloadbench_cli.setup import builds, npm, toolchain
from payloadbench_cli.setup.builds import Part as Part

DATABASE = Part((toolchain.POSTGRES,))
BROKER = Part((toolchain.REDIS,))
ENCODERS = Part((toolchain.FLATC, toolchain.CAPNP))
SANDBOX = Part(toolchain.SANDBOX)
WEB = Part((toolchain.NODE,), (npm.WEB,))


def _runtimes(*, optional: bool) -> dict[str, Part]:
    return {
        name: importlib.import_module(f"{__package__}.{runtime.setup}").PART
        for name, runtime in REGISTERED.items()
        if runtime.setup and runtime.optional == optional
    }


RUNTIMES = _runtimes(optional=False)
"""The runtimes that need more than Python."""

OPTIONAL_RUNTIMES = _runtimes(optional=True)
"""Set up only when asked for. Each has a build of its own name."""


def optional_runtime(name: str) -> Part:
    if name not in OPTIONAL_RUNTIMES:
        raise PayloadbenchError(
            "No such runtime",
            f"`{name}` is not an optional runtime. Choose from: {', '.join(OPTIONAL_RUNTIMES)}.",
        )
    return OPTIONAL_RUNTIMES[name]


def enabled_runtimes() -> list[str]:
    """Those that this home has been set up with, and those in PAYLOADBENCH_RUNTIMES."""
    named = os.environ.get("PAYLOADBENCH_RUNTIMES", "").replace(",", " ").split()
    linked = [name for name in OPTIONAL_RUNTIMES if locations.build_link(name).is_symlink()]
    return list(dict.fromkeys(linked + named))


def remove_runtime(name: str) -> None:
    for build in optional_runtime(name).builds:
        locations.build_link(build.name).unlink(missing_ok=True)


def worker_parts() -> list[Part]:
    return [ENCODERS, SANDBOX, *RUNTIMES.values(), *map(optional_runtime, enabled_runtimes())]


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
