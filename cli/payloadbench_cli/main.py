"""The `payloadbench` command. It exits with 1 only for a regression, and with 2 for any failure."""

import sys
import traceback
from typing import Annotated, NoReturn

import typer

from payloadbench.errors import PayloadbenchError
from payloadbench_cli import server_commands
from payloadbench_cli.client import commands as client_commands
from payloadbench_cli.services.stopping import Stopped

app = typer.Typer(
    name="payloadbench", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.add_typer(client_commands.app)
app.add_typer(server_commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"payloadbench {version('payloadbench')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Compare wire formats on your own data: size, time and memory, side by side."""


def main() -> None:
    run(app, "payloadbench")


def run(commands: typer.Typer, name: str) -> None:
    try:
        commands(prog_name=name)
    except PayloadbenchError as error:
        _fail(f"Error: {error.title}\n{error.detail}")
    except Stopped:
        _fail("Stopped before finishing.")
    except OSError as error:
        _fail(f"Error: {error}")
    except Exception:
        _fail(traceback.format_exc())


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)
