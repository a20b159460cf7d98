"""The build of the Rust runner: its programs, and every library compiled for release.

With these, a worker runs `rustc` on a new schema's code alone, with no Cargo and no network.
"""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path
from typing import Any

from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup.builds import Build, Part
from payloadbench_cli.setup.commands import run_command
from payloadbench_cli.setup.toolchain import FLATC, Tool
from payloadbench_cli.terminal import step

# Compiled libraries suit one compiler only. Change `rust-version` in Cargo.toml along with this.
RUST = Tool("Rust", ("rust ==1.96.0",), "rustc")
_CARGO = ("--release", "--locked")


def linker() -> str:
    """On Linux, conda-forge's Rust brings its own, so the system need not have one."""
    conda = f"{platform.machine()}-conda-linux-gnu-cc"
    return conda if shutil.which(conda) else "cc"


def environment() -> dict[str, str]:
    """A CARGO_HOME of the user's own can name a mirror, and Cargo.lock vouches for the crates."""
    downloads = locations.cache() / "downloads" / "cargo"
    return {
        "CARGO_HOME": os.environ.get("CARGO_HOME") or str(downloads / "home"),
        "CARGO_TARGET_DIR": str(downloads / "compiled"),
        "CARGO_ENCODED_RUSTFLAGS": f"-Clinker={linker()}",
    }


def _make(output: Path) -> None:
    sources = locations.runner_sources("rust")
    with (
        exclusive(output.with_name("rust-build")) as lock,
        step("Building the Rust runner") as report,
    ):
        # Cargo goes by files' times, and would take another checkout's harness for this one's.
        for action in (["clean", "--package=harness"], ["build"]):
            command = ["cargo", *action, *_CARGO]
            run_command(command, folder=sources, lock=lock, report=report, env=environment())
        made = [
            each for each in _ask("build", *_CARGO, "--message-format=json") if "target" in each
        ]
        libraries = _copy(made, output)
    [metadata] = _ask("metadata", "--locked", "--no-deps", "--format-version=1")
    direct = {each["name"].replace("-", "_") for each in metadata["packages"][0]["dependencies"]}
    versions = dict(each["package_id"].rpartition("#")[2].split("@") for each in made)
    described = {
        "linker": linker(),
        "libraries": {name: libraries[name] for name in sorted({"harness", *direct})},
        "versions": versions | {"rustc": subprocess.getoutput("rustc -V").split()[1]},
    }
    (output / "build.json").write_text(json.dumps(described))


def _copy(made: list[dict[str, Any]], output: Path) -> dict[str, str]:
    """Gives each library's file. Macros have unoptimised copies of some, which come second."""
    libraries: dict[str, str] = {}
    for artifact in sorted(made, key=lambda each: each["profile"]["opt_level"], reverse=True):
        [kind], file = artifact["target"]["kind"][:1], Path(artifact["filenames"][0])
        if kind != "custom-build":
            folder = output / ("bin" if kind == "bin" else "lib")
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, folder)
            libraries.setdefault(artifact["target"]["name"], file.name)
    return libraries


def _ask(*arguments: str) -> list[dict[str, Any]]:
    printed = subprocess.check_output(
        ["cargo", "--quiet", *arguments],
        cwd=locations.runner_sources("rust"),
        env=os.environ | environment(),
    )
    return list(map(json.loads, printed.splitlines()))


RUNNER = Build("rust", ("worker/runners/rust",), _make)
PART = Part((RUST, FLATC), (RUNNER,))
