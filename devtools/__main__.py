"""The tasks of `./run`."""

import os
import sys
from typing import Annotated, NoReturn

import typer

from devtools import checkout
from payloadbench_cli.main import run
from payloadbench_cli.server_commands import Host, Port, until_stopped

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}
# By file, since a file's tests share servers and may depend on their order.
_IN_PARALLEL = ("--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")


@app.command(context_settings=_PASS_ON)
def test(context: typer.Context) -> None:
    """Run the tests. The arguments go to pytest."""
    checkout.provide_npm_packages()
    # Container images often set it, and each process would then compile pytest's plugins anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    is_whole_suite = set(context.args) <= {"--all"}
    # The slow tests often wait for a lease or a restart, and a spare process fills those gaps.
    parallel = [
        f"--numprocesses={(os.cpu_count() or 1) + ('--all' in context.args)}",
        *_IN_PARALLEL,
    ]
    _become("pytest", [*(parallel if is_whole_suite else ()), *context.args])


@app.command(context_settings=_PASS_ON)
def bench(context: typer.Context) -> None:
    """Run benchmarks."""
    checkout.provide_npm_packages()
    _become("benchmarks", context.args)


@app.command()
def lint(checks: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None) -> None:
    """Check style, types, imports, generated files, migrations and public names."""
    from devtools.lint import lint

    raise typer.Exit(0 if lint(checks or []) else 1)


@app.command()
def generate() -> None:
    """Write the generated files again, and record new public names."""
    from devtools.generate import generate

    checkout.provide_npm_packages()
    generate()


@app.command()
def lock(upgrade: Annotated[bool, typer.Option(help="Take the newest versions.")] = False) -> None:
    """Write the Python lock files again."""
    from devtools.lock import lock

    lock(upgrade)


@app.command()
def dev(host: Host = "127.0.0.1", port: Port = 3000) -> None:
    """Like `up`, but the pages and the API reload when their sources change."""
    from devtools.dev import serve

    with until_stopped():
        checkout.provide_npm_packages()
        serve(host, port)


def _become(module: str, arguments: list[str]) -> NoReturn:
    os.execv(sys.executable, [sys.executable, "-m", module, *arguments])


run(app, "./run")
