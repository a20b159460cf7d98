"""What a child gets to see: a bare environment and, inside bubblewrap, only programs."""

import logging
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench.settings import Settings
from payloadbench_worker.runtimes.registry import RUNTIMES

log = logging.getLogger(__name__)

_SYSTEM = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/os-release",
    "/var/lib/gems",
    "/sys/devices/system/cpu",
)
_INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")
# The host's name stays, since environments' ids are made from it.
_ISOLATION = (
    "--unshare-user-try --unshare-ipc --unshare-pid --unshare-net --unshare-cgroup-try "
    "--cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp"
)


def child_environment(scratch: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
        "PYTHONUTF8": "1",
        "PYTHONUSERBASE": site.getuserbase(),
        # Each of NumPy's idle threads would reserve memory under the cap.
        "OPENBLAS_NUM_THREADS": "1",
        "PAYLOADBENCH_HOME": str(locations.home()),
        "PAYLOADBENCH_CACHE": str(locations.cache()),
    }


def in_sandbox(command: list[str], scratch: Path | None = None) -> list[str]:
    """No network, no other processes, and nothing to write to but `scratch` and a private /tmp."""
    arguments = [shutil.which("bwrap") or "bwrap", *_ISOLATION.split()]
    home = locations.home()
    paths = {Path(path) for path in _readable() if os.path.isabs(path) and os.path.exists(path)}
    arguments += _read_only({path for path in paths if not path.is_relative_to(home)})
    if home.is_dir():
        # It holds the database's files and socket, and may lie inside a folder bound above.
        arguments += ["--tmpfs", str(home)]
    arguments += _read_only({path for path in paths if home in path.parents})
    if scratch is not None:
        arguments += ["--bind", str(scratch), str(scratch), "--chdir", str(scratch)]
    return [*arguments, "--", *command]


def use_sandbox(settings: Settings) -> bool:
    """Tries it, because bubblewrap may be installed where the kernel does not allow it."""
    if settings.sandbox == "off":
        return False
    trial = in_sandbox([sys.executable, "-P", "-c", f"import {__package__}"])
    try:
        result = subprocess.run(trial, capture_output=True, text=True, check=False)
    except OSError:
        cause = "bubblewrap (bwrap) is not installed."
    else:
        if result.returncode == 0:
            return True
        cause = result.stderr.strip()
    if settings.sandbox == "required":
        raise PayloadbenchError("No sandbox", f"PAYLOADBENCH_SANDBOX is `required`, but: {cause}")
    log.warning("Uploads will be handled without a sandbox", extra={"cause": cause})
    return False


def _readable() -> Iterator[str | Path]:
    yield from _SYSTEM
    # Debian's JDK keeps its configuration here.
    yield from Path("/etc").glob("java*")
    yield from (sys.prefix, sys.base_prefix, locations.toolchain(), locations.protos())
    yield locations.runner_sources("")
    yield from sys.path
    # The links to the builds in use, and the builds themselves.
    links = locations.build_link("")
    yield links
    yield from (link.resolve() for link in links.glob("*"))
    for entry in filter(os.path.isabs, os.get_exec_path()):
        yield from (entry, Path(entry).parent / "lib")
    programs = [name for runtime in RUNTIMES.values() for name in runtime.programs]
    for program in filter(None, map(shutil.which, (sys.executable, "flatc", "capnp", *programs))):
        real = Path(program).resolve()
        yield from (real.parent, real.parent.parent / "lib")


def _read_only(paths: set[Path]) -> list[str]:
    outermost = sorted(path for path in paths if paths.isdisjoint(path.parents))
    return [word for path in outermost for word in ("--ro-bind", str(path), str(path))]
