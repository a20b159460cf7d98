"""The embedded PostgreSQL server."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.folders import make_public_folder, point_link
from payloadbench_cli.services.service import Service, as_account
from payloadbench_cli.terminal import warn

_PORT = 5432


def url(sockets: Path, database: str = "postgres") -> str:
    return f"postgresql://payloadbench@/{database}?host={sockets}&port={_PORT}"


def server_account(home: Path) -> pwd.struct_passwd | None:
    """The user whom the servers run as when we are root, which Postgres refuses to be."""
    if os.geteuid() != 0:
        return None
    with suppress(FileNotFoundError, KeyError):
        if owner := (home / "postgres").stat().st_uid:
            return pwd.getpwuid(owner)
    with suppress(KeyError):
        return pwd.getpwnam("postgres")
    return pwd.getpwnam("nobody")


def service(home: Path, sockets: Path, account: pwd.struct_passwd | None) -> Service:
    """Describe the server, first creating its cluster if the home has none."""
    programs = Path(shutil.which("initdb") or "initdb").resolve().parent
    if account and not locations.open_to_others(programs):
        raise PayloadbenchError(
            "PostgreSQL is out of reach",
            f"It must run as {account.pw_name} rather than root, and that user cannot enter "
            f"{programs}. Set PAYLOADBENCH_CACHE to a folder that every user may enter.",
        )
    folder = _place(home, account)
    data = folder / "data"
    version = _major_version(programs)
    if not data.exists():
        _create_cluster(programs, version, data, account)
    _check_version(data, version)
    settings = {
        "listen_addresses": "",
        "port": _PORT,
        "unix_socket_directories": sockets,
        "max_connections": 200,
        # Compiling a query takes longer than running any of ours.
        "jit": "off",
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    return Service(
        "postgres",
        [str(programs / "postgres"), "-D", str(data), *options],
        env={"LC_ALL": "C"},
        ready=lambda: _answers(url(sockets)),
        before_start=lambda: _remove_stale_locks(data, sockets),
        stop_signal=signal.SIGINT,
        account=account,
    )


def _place(home: Path, account: pwd.struct_passwd | None) -> Path:
    """The folder for the cluster: `postgres` in the home, or a link to where `account` can go."""
    link = home / "postgres"
    if link.is_symlink() and not link.exists():
        raise PayloadbenchError(
            "The database is missing",
            f"{link} leads to {link.readlink()}, which is not there. Put it back, "
            "or remove the link to start with an empty database.",
        )
    if account and not link.is_symlink() and not locations.open_to_others(home):
        clusters = locations.system_home() / "clusters"
        make_public_folder(clusters)
        outside = Path(tempfile.mkdtemp(prefix="", dir=clusters))
        if link.exists():
            outside.rmdir()
            shutil.move(link, outside)
        point_link(link, outside)
        warn(f"PostgreSQL cannot run as root or enter {home}, so its files are in {outside}.")
    link.mkdir(mode=0o700, exist_ok=True)
    folder = link.resolve()
    if account and folder.stat().st_uid != account.pw_uid:
        for path in (*folder.rglob("*"), folder):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
    return folder


def _create_cluster(
    programs: Path, version: int, data: Path, account: pwd.struct_passwd | None
) -> None:
    draft = data.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    # The folder's permissions are the only door to the socket, so no password is needed.
    options = ["--username=payloadbench", "--auth=trust", "--encoding=UTF8", "--locale=C"]
    if version >= 17:
        options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    result = subprocess.run(
        [str(programs / "initdb"), *options, str(draft)],
        env={"LC_ALL": "C", "TZ": "UTC"},
        capture_output=True,
        text=True,
        **as_account(account),
    )
    if result.returncode != 0:
        raise PayloadbenchError("Cannot create the database", result.stderr.strip())
    draft.rename(data)


def _major_version(programs: Path) -> int:
    """Reads a line such as `postgres (PostgreSQL) 18.6`."""
    line = subprocess.check_output([programs / "postgres", "--version"], text=True)
    return int(line.split()[2].partition(".")[0])


def _check_version(data: Path, version: int) -> None:
    written_by = int((data / "PG_VERSION").read_text())
    if written_by != version:
        raise PayloadbenchError(
            "The database needs another PostgreSQL",
            f"{data} was made by PostgreSQL {written_by}, and this is {version}. With "
            f"{written_by} on PATH and PAYLOADBENCH_TOOLCHAIN=system, go on using it, or run "
            "`payloadbench backup` and restore that into an empty home.",
        )


def _remove_stale_locks(data: Path, sockets: Path) -> None:
    """After a crash, Postgres takes a zombie or a stranger with its old pid for a live server."""
    for lock in (data / "postmaster.pid", sockets / f".s.PGSQL.{_PORT}.lock"):
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if Path(holder.cwd()) == data:
                continue
        lock.unlink(missing_ok=True)


def _answers(database_url: str) -> bool:
    try:
        psycopg.connect(database_url, connect_timeout=5).close()
    except psycopg.OperationalError:
        return False
    return True
