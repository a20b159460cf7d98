"""The Ruby runner. Ruby and its gems are the system's own, so this only checks for them."""

import shutil
import subprocess
from pathlib import Path

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.setup.builds import Build, Part
from payloadbench_cli.setup.toolchain import Tool

# For the download of generated code. The protoc that comes with Python's gRPC writes only Python.
PROTOC = Tool("the Protobuf compiler", ("libprotobuf 6.*",), "protoc", optional=True)

_GEMS = ("oj", "yajl-ruby", "msgpack", "google-protobuf")
_ADVICE = (
    "On Debian or Ubuntu, run `apt-get install ruby ruby-oj ruby-yajl ruby-msgpack "
    "ruby-google-protobuf`. Elsewhere, put Ruby 3.1 or later on PATH and run "
    f"`gem install {' '.join(_GEMS)}`."
)
_OLDEST = (3, 1)


def _check() -> None:
    if not shutil.which("ruby"):
        raise PayloadbenchError("Cannot find Ruby", f"`ruby` is not on PATH. {_ADVICE}")
    command = ["ruby", str(locations.runner_sources("ruby") / "versions.rb"), *_GEMS]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise PayloadbenchError("Ruby does not start", f"{done.stderr.strip()}\n{_ADVICE}")
    found = dict(line.split() for line in done.stdout.splitlines())
    if tuple(map(int, found["ruby"].split(".")[:2])) < _OLDEST:
        raise PayloadbenchError("Ruby is too old", f"This is Ruby {found['ruby']}. {_ADVICE}")
    if missing := [gem for gem in _GEMS if gem not in found]:
        raise PayloadbenchError("Gems are missing", f"Ruby lacks {', '.join(missing)}. {_ADVICE}")


def _make(output: Path) -> None:
    _check()
    shutil.copytree(locations.runner_sources("ruby"), output)


RUNNER = Build("ruby", ("worker/runners/ruby",), _make)
PART = Part((PROTOC,), (RUNNER,))
