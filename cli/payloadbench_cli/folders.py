"""Creating the home and the folders in it with the right permissions, whatever the umask."""

import os
import stat
from pathlib import Path

from payloadbench import locations
from payloadbench.errors import PayloadbenchError


def prepare_home() -> Path:
    home = locations.home()
    try:
        if not home.exists():
            make_public_folder(home.parent)
            home.mkdir(mode=0o700, exist_ok=True)
        if os.geteuid() == 0 and not home.stat().st_mode & stat.S_IXOTH:
            # Postgres runs as another user, who must pass through but need not list.
            home.chmod(home.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
        for private in ("logs", "run"):
            (home / private).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise PayloadbenchError(
            "Cannot use the home folder",
            f"{error.filename}: {error.strerror}. "
            "Set PAYLOADBENCH_HOME to a folder that you can write to.",
        ) from error
    return home


def make_public_folder(folder: Path) -> None:
    """Create `folder` and its missing parents so that an unprivileged Postgres can enter them."""
    for step in (*reversed(folder.parents), folder):
        if not step.is_dir():
            step.mkdir(exist_ok=True)
            step.chmod(0o755)


def point_link(link: Path, target: Path) -> None:
    """Make `link` lead to `target`, with no moment in which it leads nowhere."""
    if link.is_symlink() and link.readlink() == target:
        return
    link.parent.mkdir(parents=True, exist_ok=True)
    draft = link.with_name(f".{link.name}.{os.getpid()}")
    draft.symlink_to(target)
    draft.replace(link)
