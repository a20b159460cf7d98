"""Installing the system's own packages, where that is possible without asking."""

import os
import shutil
import subprocess

from payloadbench import locations
from payloadbench_cli.locks import exclusive


def install(*packages):
    """Does nothing unless this is root on a system with apt."""
    if os.geteuid() == 0 and shutil.which("apt-get"):
        env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        # Tests run in several processes, and apt refuses to run twice at once.
        with exclusive(locations.cache() / "apt"):
            subprocess.run(["apt-get", "update", "-q"], env=env)
            subprocess.run(
                ["apt-get", "install", "-qy", "--no-install-recommends", *packages], env=env
            )


def obtain_ruby():
    """Ruby is the one runtime that `payloadbench setup` does not install."""
    libraries = ["-roj", "-ryajl", "-rmsgpack", "-rgoogle/protobuf", "-rbenchmark/ips"]
    trial = ["ruby", *libraries, "-e", ""]
    if not shutil.which("ruby") or subprocess.run(trial, capture_output=True).returncode:
        gems = ("oj", "yajl", "msgpack", "google-protobuf", "benchmark-ips")
        install("ruby", *(f"ruby-{gem}" for gem in gems))
