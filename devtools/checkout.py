"""The tools that work on the checkout itself."""

import os

from devtools import ROOT
from payloadbench import locations
from payloadbench_cli.locks import exclusive
from payloadbench_cli.setup import npm, toolchain


def provide_npm_packages() -> None:
    """Put Node on PATH, and the locked packages in `node_modules`."""
    os.environ.setdefault("PAYLOADBENCH_CACHE", str(locations.shared_cache()))
    toolchain.provide(toolchain.NODE)
    arguments = ["install", "--no-save", "--include=dev", "--ignore-scripts", "--prefer-offline"]
    with exclusive(locations.cache() / "checkout") as lock:
        npm.run_npm("Updating node_modules", arguments, ROOT, lock)
