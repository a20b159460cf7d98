"""The build of the JVM runner: `classes`, the jars in `lib`, and `protoc`."""

import platform
import shutil
import sys
import tomllib
from itertools import chain
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup import maven
from payloadbench_cli.setup.builds import Build
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.setup.toolchain import Tool
from payloadbench_cli.terminal import step

JDK = Tool("the JDK and Maven", ("openjdk 21.*", "maven 3.9.*"), "javac")


def _make(output: Path) -> None:
    sources = locations.runner_sources("jvm")
    pinned = tomllib.loads((sources / "libraries.toml").read_text())
    jars = dict.fromkeys(chain.from_iterable(pinned["libraries"].values()))
    maven.fetch([*jars, f"{pinned['protoc']}:exe:{_classifier()}"], output / "lib")
    [protoc] = output.glob("lib/protoc-*.exe")
    protoc.rename(output / "protoc").chmod(0o755)
    shutil.copyfile(sources / "libraries.toml", output / "libraries.toml")
    command = ["javac", "-encoding", "UTF-8", "-proc:none", "-cp", "lib/*", "-d", "classes"]
    command += ["--add-exports", "java.management/sun.management=ALL-UNNAMED"]
    command += map(str, sorted(sources.glob("src/**/*.java")))
    with exclusive(output.with_name("javac")) as lock, step("Building the JVM runner") as report:
        run_command(command, folder=output, lock=lock, report=report)


def _classifier() -> str:
    system = "osx" if sys.platform == "darwin" else "linux"
    return f"{system}-{'aarch_64' if platform.machine() in ('arm64', 'aarch64') else 'x86_64'}"


RUNNER = Build("jvm", ("worker/runners/jvm",), _make)
