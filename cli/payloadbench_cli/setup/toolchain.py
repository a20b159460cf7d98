"""The programs that Payloadbench needs besides Python, each in a conda prefix of its own."""

import glob
import hashlib
import os
import platform
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.folders import make_public_folder
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup.commands import CommandError, run_command
from payloadbench_cli.terminal import step, warn


@dataclass(frozen=True)
class Tool:
    title: str
    specs: tuple[str, ...]
    program: str
    """The program by which an installation is recognised."""
    optional: bool = False
    off_path: tuple[str, ...] = ()
    """Patterns for where a system's own package puts the program, if not on PATH."""
    version_argument: str = "--version"

    @property
    def prefix(self) -> Path:
        wanted = " ".join([sys.platform, platform.machine(), *self.specs])
        key = hashlib.sha256(wanted.encode()).hexdigest()[:8]
        return locations.toolchain() / f"{self.program}-{key}"

    @property
    def installed(self) -> bool:
        # A conda prefix has its own path written into it, so a moved one is installed again.
        marker = self.prefix / _MARKER
        return marker.is_file() and marker.read_bytes() == bytes(self.prefix)


_MARKER = "installed-at"

POSTGRES = Tool(
    "PostgreSQL",
    ("postgresql 18.*",),
    "initdb",
    off_path=(
        "/usr/lib/postgresql/*/bin",
        "/usr/pgsql-*/bin",
        "/opt/homebrew/opt/postgresql@*/bin",
    ),
)
REDIS = Tool("Redis", ("redis-server 8.*",), "redis-server")
NODE = Tool("Node.js", ("nodejs 24.*",), "node")
# Generated code must match the FlatBuffers libraries of every runner.
FLATC = Tool("the FlatBuffers compiler", ("flatbuffers ==25.2.10",), "flatc")
# Generated code must match libthrift in worker/runners/jvm/libraries.toml.
THRIFT = Tool("the Thrift compiler", ("thrift-compiler 0.22.*",), "thrift")
CAPNP = Tool("the Cap'n Proto compiler", ("capnproto 1.5.*",), "capnp")
BUBBLEWRAP = Tool("bubblewrap", ("bubblewrap 0.11.*",), "bwrap", optional=True)

SANDBOX = (BUBBLEWRAP,) if sys.platform == "linux" else ()


def provide(*tools: Tool) -> None:
    """Put each tool first on this process's PATH, installing it if need be."""
    for tool in tools:
        if folder := _obtain(tool):
            others = [entry for entry in os.get_exec_path() if entry != str(folder)]
            os.environ["PATH"] = os.pathsep.join([str(folder), *others])


def locate(tool: Tool) -> Path | None:
    """Where the tool's program is, without installing anything."""
    if tool.installed and not _system_only():
        return tool.prefix / "bin" / tool.program
    return _on_system(tool)


def _obtain(tool: Tool) -> Path | None:
    """The folder that must join PATH, if any."""
    reason = "PAYLOADBENCH_TOOLCHAIN is `system`"
    if not _system_only():
        try:
            _install(tool)
        except CommandError as error:
            reason = f"it could not be installed from conda-forge ({_last_line(error)})"
        else:
            return tool.prefix / "bin"
    if program := _on_system(tool):
        if not _system_only():
            warn(f"Using {program} for {tool.title}, because {reason}.")
        return None if shutil.which(tool.program) else program.parent
    if tool.optional:
        warn(f"Going on without {tool.title}: {reason}, and `{tool.program}` is not on PATH.")
        return None
    raise PayloadbenchError(
        f"Cannot find {tool.title}",
        f"`{tool.program}` is not on PATH, and {reason}. Install {', '.join(tool.specs)} "
        "yourself, or name a mirror in PAYLOADBENCH_CONDA_CHANNEL.",
    )


def _install(tool: Tool) -> None:
    if tool.installed:
        return
    make_public_folder(locations.toolchain())
    with exclusive(tool.prefix) as lock:
        if tool.installed:
            return
        shutil.rmtree(tool.prefix, ignore_errors=True)
        downloads = locations.cache() / "downloads" / "conda"
        installer = [sys.executable, "-P", "-m", "payloadbench_cli.setup.conda"]
        with step(f"Installing {tool.title}") as report:
            command = [*installer, str(tool.prefix), str(downloads), *tool.specs]
            run_command(command, folder=locations.toolchain(), lock=lock, report=report)
        (tool.prefix / _MARKER).write_bytes(bytes(tool.prefix))


def _on_system(tool: Tool) -> Path | None:
    elsewhere = [path for pattern in tool.off_path for path in sorted(glob.glob(pattern))[::-1]]
    found = shutil.which(tool.program, path=os.pathsep.join([*os.get_exec_path(), *elsewhere]))
    return Path(found) if found else None


def _system_only() -> bool:
    return os.environ.get("PAYLOADBENCH_TOOLCHAIN") == "system"


def _last_line(error: CommandError) -> str:
    return error.detail.rpartition("\n")[2].strip()
