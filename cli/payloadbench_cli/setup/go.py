"""The build of the Go runner: its programs, Go's compiler and linker, and compiled packages.

With these, a worker builds a program for a new schema with no network and no writable cache.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup.builds import Build, Part
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.setup.toolchain import Tool
from payloadbench_cli.terminal import step

GO = Tool(
    "Go", ("go-nocgo 1.26.*",), "go", off_path=("/usr/local/go/bin",), version_argument="version"
)


def environment() -> dict[str, str]:
    """Modules come from wherever GOPROXY says, and go.sum vouches for them."""
    downloads = locations.cache() / "downloads" / "go"
    return {
        "GOMODCACHE": str(downloads / "modules"),
        "GOCACHE": str(downloads / "compiled"),
        "GOFLAGS": "-mod=readonly -modcacherw -trimpath -buildvcs=false",
        "GOTOOLCHAIN": "local",
        "GOWORK": "off",
        "GOROOT": "",
        "CGO_ENABLED": "0",
    }


def _make(output: Path) -> None:
    sources = locations.runner_sources("go")
    with exclusive(output.with_name("go-build")) as lock, step("Building the Go runner") as report:
        command = ["go", "build", "-v", "-ldflags=-s -w", "-o", f"{output}/bin/", "./...", "tool"]
        run_command(command, folder=sources, lock=lock, report=report, env=environment())
        command = ["go", "build", "-v", "./..."]
        run_command(command, folder=sources, lock=lock, report=report, env=environment())
        _copy_packages(output)
    version, tools = _ask("env", "GOVERSION", "GOTOOLDIR")
    for tool in ("compile", "link"):
        shutil.copy(Path(tools, tool), output / "bin")
    modules = _ask("list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Version}}{{end}}", "./...")
    versions = dict(line.split() for line in modules if not line.endswith(" "))
    (output / "versions.json").write_text(json.dumps({"go": version, **versions}))


def _copy_packages(output: Path) -> None:
    for line in _ask("list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./..."):
        package, _, archive = line.partition(" ")
        if archive:
            copy = output / "packages" / f"{package}.a"
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(archive, copy)


def _ask(*arguments: str) -> list[str]:
    printed = subprocess.check_output(
        ["go", *arguments],
        cwd=locations.runner_sources("go"),
        env=os.environ | environment(),
        text=True,
    )
    return list(filter(None, printed.splitlines()))


RUNNER = Build("go", ("worker/runners/go",), _make)
PART = Part((GO,), (RUNNER,))
