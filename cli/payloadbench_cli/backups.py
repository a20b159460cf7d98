"""Backup and restore. Postgres holds everything, so a backup is one `pg_dump` archive."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, func, inspect, make_url, select, table, text

from payloadbench.errors import PayloadbenchError
from payloadbench.store.database import open_engine
from payloadbench.store.migrate import migrate
from payloadbench.store.tables import Base
from payloadbench.store.tables.runs import RunRow
from payloadbench_cli.configuration import database_errors
from payloadbench_cli.services.servers import reachable_database
from payloadbench_cli.setup import parts

# Written by newer clients, and refused by servers before version 17.
_TOO_NEW = b"SET transaction_timeout = 0;\n"


def backup(file: Path) -> None:
    if file.exists():
        raise PayloadbenchError("The file exists", f"Remove {file}, or choose another name.")
    if not file.parent.is_dir():
        raise PayloadbenchError("No such folder", f"Create {file.parent} first.")
    parts.set_up(parts.DATABASE)
    with (
        reachable_database("`payloadbench backup`") as url,
        tempfile.TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as scratch,
    ):
        with database_errors(), open_engine(url).connect() as connection:
            if not inspect(connection).has_table("runs"):
                raise PayloadbenchError(
                    "Nothing to back up",
                    "The database is empty. Is PAYLOADBENCH_HOME or DATABASE_URL the right one?",
                )
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)
        target, env = _libpq(url)
        options = ["--format=custom", "--exclude-table-data=workers", f"--file={draft}"]
        _output(["pg_dump", *options, target], "The backup failed", env)
        draft.rename(file)


def restore(file: Path) -> int:
    """Returns the number of runs."""
    parts.set_up(parts.DATABASE)
    refusal = f"{file} is not a whole backup of Payloadbench"
    contents = _output(["pg_restore", "--list", str(file.resolve())], refusal)
    if " blob_chunks " not in contents:
        raise PayloadbenchError(refusal, "It is a dump of some other database.")
    with reachable_database("`payloadbench restore`") as url, database_errors():
        engine = open_engine(url)
        with engine.connect() as connection:
            _refuse_if_used(connection)
        _load(file.resolve(), url, refusal)
        migrate(url)
        with engine.connect() as connection:
            return connection.scalar(select(func.count(RunRow.id)).filter_by(kind="listed")) or 0


def _refuse_if_used(connection: Connection) -> None:
    for name, what in (("runs", "runs"), ("users", "accounts")):
        count = select(func.count()).select_from(table(name))
        if inspect(connection).has_table(name) and connection.scalar(count):
            raise PayloadbenchError(
                "The database is not empty",
                f"It has {what}, which restoring would destroy. "
                "Restore into a new PAYLOADBENCH_HOME, or into an empty database.",
            )
    others = text(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    if connection.scalar(others):
        raise PayloadbenchError("The database is in use", "Stop the API and the workers first.")


def _load(file: Path, url: str, refusal: str) -> None:
    """Replace the empty tables in one transaction, committed only if all of `file` was read."""
    target, env = _libpq(url)
    tables = ", ".join(f'"{name}"' for name in [*Base.metadata.tables, "alembic_version"])
    read = ["pg_restore", "--no-owner", "--no-privileges", "--no-comments", "--file=-", str(file)]
    write = ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}"]
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(read, stdout=pipe, stderr=pipe) as reader,
        subprocess.Popen([*write, target], stdin=pipe, stderr=pipe, env=env) as writer,
    ):
        assert reader.stdout and reader.stderr and writer.stdin
        with suppress(BrokenPipeError):  # psql has stopped, and says why.
            writer.stdin.write(b"SET client_min_messages = warning; BEGIN;\n")
            writer.stdin.write(f"DROP TABLE IF EXISTS {tables} CASCADE;\n".encode())
            writer.stdin.writelines(line for line in reader.stdout if line != _TOO_NEW)
            if reader.wait() != 0:
                writer.kill()
                writer.communicate()
                raise PayloadbenchError(refusal, reader.stderr.read().decode().strip())
            writer.stdin.write(b"COMMIT;\n")
        complaint = writer.communicate()[1].decode(errors="replace").strip()
        if writer.returncode != 0:
            raise PayloadbenchError("The restore failed, and changed nothing", complaint)


def _libpq(database_url: str) -> tuple[str, dict[str, str]]:
    """A `--dbname` argument and an environment. The password stays off the command line."""
    url = make_url(database_url)
    env = {**os.environ, **({"PGPASSWORD": url.password} if url.password else {})}
    public = url._replace(drivername="postgresql", password=None)
    return f"--dbname={public.render_as_string()}", env


def _output(command: list[str], failure: str, env: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, env=env, capture_output=True, errors="replace")
    if result.returncode != 0:
        raise PayloadbenchError(failure, result.stderr.strip())
    return result.stdout
