"""Children's scratch folders, which hold users' data.

A watchdog removes each, but it can be killed along with the worker. So it holds a lock on its
folder, and any worker removes those that nobody has locked.
"""

import fcntl
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_PREFIX = "payloadbench-child-"
_LOCKED_PREFIX = f"{_PREFIX}locked-"
# Workers of the first release lock nothing, but no work of theirs lasts this long.
_UNLOCKED_SECONDS = 24 * 3600


def new_scratch() -> tuple[Path, int]:
    """The folder, and the descriptor whose closing gives it up."""
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_LOCKED_PREFIX))
        # Another worker may remove it before it is locked.
        with suppress(FileNotFoundError):
            lock = os.open(folder, os.O_RDONLY)
            fcntl.flock(lock, fcntl.LOCK_EX)
            if folder.exists():
                return folder, lock
            os.close(lock)


def remove_abandoned_scratch() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if _may_go(folder, os.fstat(lock)):
                    shutil.rmtree(folder, ignore_errors=True)
            finally:
                os.close(lock)


def _may_go(folder: Path, status: os.stat_result) -> bool:
    if status.st_uid != os.getuid():
        return False
    is_old = time.time() - status.st_mtime > _UNLOCKED_SECONDS
    # An empty one may be that of a child which waits for work.
    return folder.name.startswith(_LOCKED_PREFIX) or (is_old and any(folder.iterdir()))
