"""The build of the JVM runner: `classes`, the jars in `lib`, `protoc` and `android`."""

import platform
import shutil
import sys
import tomllib
from itertools import chain
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup import maven
from payloadbench_cli.setup.builds import Build, Part
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.setup.toolchain import FLATC, THRIFT, Tool
from payloadbench_cli.terminal import step

JDK = Tool("the JDK and Maven", ("openjdk 21.*", "maven 3.9.*"), "javac")
_INTERNAL_PACKAGES = ("java.management/sun.management", "jdk.compiler/com.sun.tools.javac.api")
_ANDROID = "clients/android"


def _make(output: Path) -> None:
    sources = locations.runner_sources("jvm")
    pinned = tomllib.loads((sources / "libraries.toml").read_text())
    jars = dict.fromkeys(chain.from_iterable(pinned["libraries"].values()))
    maven.fetch([*jars, f"{pinned['protoc']}:exe:{_classifier()}"], output / "lib")
    [protoc] = output.glob("lib/protoc-*.exe")
    protoc.rename(output / "protoc").chmod(0o755)
    shutil.copyfile(sources / "libraries.toml", output / "libraries.toml")
    # Copied, since the sandbox in which a run's project is made sees only builds.
    shutil.copytree(locations.sources() / _ANDROID, output / "android")
    shared = Path("payloadbench", "codec")
    shutil.copytree(sources / "src" / shared, output / "android/library/src/main/java" / shared)
    command = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", "lib/*", "-d", "classes"]
    command += [f"--add-exports={package}=ALL-UNNAMED" for package in _INTERNAL_PACKAGES]
    command += map(str, sorted(sources.glob("src/**/*.java")))
    with exclusive(output.with_name("javac")) as lock, step("Building the JVM runner") as report:
        run_command(command, folder=output, lock=lock, report=report)


def _classifier() -> str:
    system = "osx" if sys.platform == "darwin" else "linux"
    return f"{system}-{'aarch_64' if platform.machine() in ('arm64', 'aarch64') else 'x86_64'}"


RUNNER = Build("jvm", ("worker/runners/jvm", _ANDROID), _make)
PART = Part((JDK, THRIFT, FLATC), (RUNNER,))
