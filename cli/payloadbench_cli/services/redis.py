"""The embedded Redis server. It keeps nothing on disk: Postgres knows what work is waiting."""

import pwd
import shutil
import socket
from pathlib import Path

from payloadbench_cli.services.service import Service


def url(sockets: Path) -> str:
    return f"unix://{sockets / 'redis.sock'}"


def service(sockets: Path, account: pwd.struct_passwd | None) -> Service:
    path = sockets / "redis.sock"
    options = ["--port", "0", "--unixsocket", str(path), "--save", "", "--dir", str(sockets)]
    return Service(
        "redis",
        [shutil.which("redis-server") or "redis-server", *options],
        env={"LC_ALL": "C"},
        ready=lambda: _listens(path),
        account=account,
    )


def _listens(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0
