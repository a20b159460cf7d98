"""The commands that run and look after a server.

Each imports its work only when called, so that the client commands start quickly.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from payloadbench_cli.services import stopping

app = typer.Typer()

_RUN = "Run a server"
_ROLES = "Run one part of a server"
_CARE = "Look after a server"

Host = Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]


class Queue(StrEnum):
    PREPARE = "prepare"
    MEASURE = "measure"


@contextmanager
def until_stopped() -> Iterator[None]:
    stopping.raise_on_signals()
    try:
        yield
    except stopping.Stopped:
        raise typer.Exit(0) from None


@app.command(rich_help_panel=_RUN)
def up(
    host: Host = "127.0.0.1",
    port: Port = 3000,
    web: Annotated[bool, typer.Option(help="Serve the pages as well as the API.")] = True,
    worker: Annotated[bool, typer.Option(help="Measure on this machine.")] = True,
) -> None:
    """Install what is missing, then serve the pages and the API until Ctrl-C."""
    with until_stopped():
        from payloadbench_cli.up import Options, up

        up(Options(host, port, web, worker))


@app.command(rich_help_panel=_RUN)
def setup(
    runtime: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also measure in this optional runtime, such as jvm."),
    ] = None,
    remove_runtime: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Stop measuring in this one.")
    ] = None,
) -> None:
    """Install the toolchain and build the pages and runners, without starting anything."""
    from payloadbench import locations
    from payloadbench_cli.setup import parts

    stopping.raise_on_signals()
    added = [parts.optional_runtime(name) for name in runtime or ()]
    for name in remove_runtime or ():
        parts.remove_runtime(name)
    parts.set_up(*parts.all_parts(), *added)
    print(f"The toolchain and the builds are ready in {locations.cache()}")
    if runtime or remove_runtime:
        print("A worker that is running takes up the change when it is started again.")


@app.command(rich_help_panel=_ROLES)
def api(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the REST API, in server mode. Needs DATABASE_URL and REDIS_URL."""
    with until_stopped():
        from payloadbench_cli import roles

        roles.api(host, port)


@app.command(rich_help_panel=_ROLES)
def web(
    host: Host = "127.0.0.1",
    port: Port = 3000,
    api_url: Annotated[
        str, typer.Option(envvar="PAYLOADBENCH_API_URL", help="Where `payloadbench api` listens.")
    ] = "http://127.0.0.1:8000",
) -> None:
    """Serve the pages, and pass /api on to the API."""
    with until_stopped():
        from payloadbench_cli import roles

        roles.web(host, port, api_url)


@app.command(rich_help_panel=_ROLES)
def worker(
    queue: Annotated[
        list[Queue] | None, typer.Option(help="Take only this kind of work.", show_default="both")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only check that a worker on this host is alive.")
    ] = False,
) -> None:
    """Prepare and measure runs. Needs DATABASE_URL and REDIS_URL."""
    with until_stopped():
        from payloadbench_cli import roles

        if check:
            roles.check_worker()
        else:
            roles.worker(tuple(queue or ()))


@app.command(rich_help_panel=_ROLES)
def migrate() -> None:
    """Bring the database's tables up to this version."""
    from payloadbench.store.migrate import migrate
    from payloadbench_cli.configuration import database_errors
    from payloadbench_cli.services.servers import reachable_database

    stopping.raise_on_signals()
    with reachable_database("`payloadbench migrate`") as url, database_errors():
        migrate(url)
    print("The database is up to date.")


@app.command(rich_help_panel=_CARE)
def reset_password(
    email: Annotated[str, typer.Argument(help="The account's email address.")],
    url: Annotated[
        str, typer.Option(envvar="PAYLOADBENCH_PUBLIC_URL", help="The address of the pages.")
    ] = "http://127.0.0.1:3000",
) -> None:
    """Print a one-time link at which an account's owner chooses a new password."""
    from payloadbench_cli.accounts import password_reset_link

    stopping.raise_on_signals()
    print(password_reset_link(email, url.rstrip("/")))


@app.command(rich_help_panel=_CARE)
def set_role(
    email: Annotated[str, typer.Argument(help="The account's email address.")],
    project: Annotated[str, typer.Argument(help="The project's name or id.")],
    role: Annotated[Literal["viewer", "member", "owner"], typer.Argument(help="Their role in it.")],
) -> None:
    """Add an account to a project, or change its role there."""
    from payloadbench_cli.accounts import give_role

    stopping.raise_on_signals()
    give_role(email, project, role)
    print(f"{email} now has the role of {role} in {project}.")


@app.command(rich_help_panel=_CARE)
def doctor() -> None:
    """Check this installation and say how to mend what is wrong. Changes nothing."""
    from payloadbench_cli.doctor import examine

    raise typer.Exit(0 if examine() else 2)


@app.command(rich_help_panel=_CARE)
def backup(file: Annotated[Path, typer.Argument(dir_okay=False, help="A new file.")]) -> None:
    """Write every run, upload and account to one file. The server may stay up."""
    from payloadbench_cli.backups import backup

    stopping.raise_on_signals()
    backup(file)
    print(f"Wrote {file} ({file.stat().st_size:,} bytes).")


@app.command(rich_help_panel=_CARE)
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")],
) -> None:
    """Load a backup into an installation that is stopped and has no runs or accounts."""
    from payloadbench_cli.backups import restore

    stopping.raise_on_signals()
    runs = restore(file)
    print(f"Restored {runs:,} {'run' if runs == 1 else 'runs'}.")
