"""Where Payloadbench keeps its state and finds its own sources and builds."""

import os
import stat
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_VAR = Path("/private/var" if sys.platform == "darwin" else "/var")


def home() -> Path:
    """The folder for state: the embedded database, logs and links to the builds in use."""
    if chosen := os.environ.get("PAYLOADBENCH_HOME"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return system_home()
    return platformdirs.user_data_path("payloadbench")


def system_home() -> Path:
    """Root's default home. Postgres runs unprivileged, and cannot enter root's own folder."""
    return _VAR / "lib" / "payloadbench"


def cache() -> Path:
    """The folder for what can be fetched or built again. Several homes may share one."""
    if chosen := os.environ.get("PAYLOADBENCH_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0 and not open_to_others(home().parent):
        return shared_cache()
    return home() / "cache"


def shared_cache() -> Path:
    """A cache outside any home."""
    if os.geteuid() == 0:
        return _VAR / "cache" / "payloadbench"
    return platformdirs.user_cache_path("payloadbench")


def toolchain() -> Path:
    """The folder of installed programs, with one conda prefix inside it for each."""
    return cache() / "toolchain"


def sources() -> Path:
    """The root of `web`, `worker/runners`, `protos`, `migrations` and `examples`.

    That is the checkout, or the copy which the wheel carries.
    """
    carried = _PACKAGE / "sources"
    return carried if carried.is_dir() else _PACKAGE.parents[1]


def runner_sources(name: str) -> Path:
    return sources() / "worker" / "runners" / name


def migrations() -> Path:
    return sources() / "migrations"


def examples() -> Path:
    return sources() / "examples"


def protos() -> Path:
    return sources() / "protos"


def build_link(name: str) -> Path:
    """The link by which `payloadbench setup` records the build that this home uses."""
    return home() / "builds" / name


def built(name: str) -> Path | None:
    """The finished build of `web` or of a runner, such as `js`; None if it was not set up."""
    link = build_link(name)
    return link.resolve() if link.is_dir() else None


def open_to_others(folder: Path) -> bool:
    """Whether any user may pass through `folder`, or as much of it as exists."""
    existing = (step for step in (folder, *folder.parents) if step.exists())
    return all(step.stat().st_mode & stat.S_IXOTH for step in existing)
