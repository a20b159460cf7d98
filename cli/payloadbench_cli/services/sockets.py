"""The private folder in which the embedded servers listen."""

import os
import pwd
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from payloadbench import locations
from payloadbench_cli.folders import point_link

# A socket's whole path must fit in about 100 bytes, and is written unescaped into URLs.
_USABLE = re.compile(r"[A-Za-z0-9_./-]{1,80}")
_TEMPORARY = "payloadbench-sockets-"


def current_folder(home: Path) -> Path:
    return (home / "sockets").resolve()


@contextmanager
def socket_folder(home: Path, account: pwd.struct_passwd | None) -> Iterator[Path]:
    """`sockets` in the home, or a temporary folder to which it links if that will not do."""
    _remove(home)
    folder = home / "sockets"
    if _is_usable(folder, account):
        folder.mkdir(mode=0o700)
    else:
        parent = Path(tempfile.gettempdir()).resolve()
        if not _is_usable(parent / f"{_TEMPORARY}12345678", account):
            parent = Path("/tmp").resolve()
        folder = Path(tempfile.mkdtemp(prefix=_TEMPORARY, dir=parent))
        point_link(home / "sockets", folder)
    if account:
        os.chown(folder, account.pw_uid, account.pw_gid)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _remove(home)


def _is_usable(folder: Path, account: pwd.struct_passwd | None) -> bool:
    reachable = account is None or locations.open_to_others(folder.parent)
    return reachable and _USABLE.fullmatch(str(folder)) is not None


def _remove(home: Path) -> None:
    """A link's target is left alone: in a copied home, it belongs to the original."""
    link = home / "sockets"
    if link.is_symlink():
        link.unlink()
    else:
        shutil.rmtree(link, ignore_errors=True)
