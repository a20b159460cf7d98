"""Describes where measurements are made."""

import hashlib
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from payloadbench.results import Environment
from payloadbench_worker.conductor.runner_pb2 import Greeting
from payloadbench_worker.runtimes.base import Codec, Runtime


def describe(runtime: Runtime, codecs: Sequence[Codec], greeting: Greeting | None) -> Environment:
    details = {
        "cpu": _cpu(),
        "cores": str(os.cpu_count() or "unknown"),
        "os": f"{platform.system()} {platform.release()} ({platform.machine()})",
        "runtime": runtime.version() or runtime.id,
    }
    # The host's name tells like machines apart. It is hashed, since share links show this.
    digest = hashlib.sha256(repr((platform.node(), details)).encode()).hexdigest()
    if greeting is not None:
        details["clock"] = "CPU time" if greeting.cpu_clock else "wall clock"
    return Environment(
        id=f"{runtime.id}-{digest[:10]}",
        kind="worker",
        label=f"{details['runtime']} on {details['cpu']}",
        runtime=runtime.id,
        details=details,
        libraries={codec.id: f"{codec.library} {codec.version}".strip() for codec in codecs},
    )


def _cpu() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if platform.system() == "Darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True).strip()
        if found := re.search(r"^model name\s*:(.+)", Path("/proc/cpuinfo").read_text(), re.M):
            return " ".join(re.sub(r"\((R|TM)\)", "", found[1]).split())
    return platform.machine()
