"""What `payloadbench setup --runtime jvm` has put on this machine."""

import shutil
import tomllib
from dataclasses import dataclass

from payloadbench import locations
from payloadbench_worker.runtimes.builds import build_folder


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str

    @property
    def coordinate(self) -> str:
        return f"{self.group}:{self.artifact}:{self.version}"

    @property
    def file_name(self) -> str:
        return f"{self.artifact}-{self.version}.jar"


def jars(library: str) -> list[Jar]:
    """A list of `libraries.toml`: the library's own jar, then those that it needs."""
    folder = locations.built("jvm") or locations.runner_sources("jvm")
    pinned = tomllib.loads((folder / "libraries.toml").read_text())["libraries"]
    return [Jar(*coordinate.split(":")) for coordinate in pinned[library]]


def class_path(*libraries: str) -> str:
    """The runner's own classes, and these libraries."""
    folder = build_folder("jvm")
    files = [folder / "lib" / jar.file_name for library in libraries for jar in jars(library)]
    return ":".join(map(str, [folder / "classes", *files]))


def java() -> list[str]:
    """Starts a JVM that has no threads at work beside the program's, and writes no files."""
    return [shutil.which("java") or "java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m"]
