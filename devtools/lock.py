"""`./run lock`: pin every Python package, with hashes and without download addresses."""

import json
import re
import subprocess
import tomllib
from collections.abc import Iterator

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from devtools import ROOT

_LOCKS = {
    "runtime.txt": [],
    "dev.txt": ["--extra=dev", "--constraints=requirements/runtime.txt"],
}


def lock(upgrade: bool) -> None:
    for name, options in _LOCKS.items():
        command = [
            *("uv", "pip", "compile", "pyproject.toml", "requirements/bootstrap.in", "--quiet"),
            *("--universal", "--python-version=3.11", "--generate-hashes", "--no-annotate"),
            "--custom-compile-command=./run lock",
            f"--output-file=requirements/{name}",
            *options,
            *(["--upgrade"] if upgrade else []),
        ]
        subprocess.run(command, cwd=ROOT, check=True)


def faults() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    runtime, dev = project["dependencies"], project["optional-dependencies"]["dev"]
    found = [*_unmet(runtime, "runtime.txt"), *_unmet([*runtime, *dev], "dev.txt")]
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    if any("://" in package.get("resolved", "") for package in packages.values()):
        found.append("package-lock.json holds download addresses. Run `npm install` at the root.")
    return found


def _unmet(requirements: list[str], lock_name: str) -> Iterator[str]:
    text = (ROOT / "requirements" / lock_name).read_text()
    pinned = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", text))
    for requirement in map(Requirement, requirements):
        version = pinned.get(canonicalize_name(requirement.name))
        if version is None or version not in requirement.specifier:
            yield f"requirements/{lock_name} does not meet {requirement}. Run `./run lock`."
