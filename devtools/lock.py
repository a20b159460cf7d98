"""`./run lock`: pin every Python package, with hashes and without download addresses."""

import subprocess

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
