"""`./run lint`: every check runs, and then the failed ones are listed."""

import os
import subprocess
from collections.abc import Callable

from devtools import ROOT, checkout, generate, lock, public_names
from payloadbench.errors import PayloadbenchError
from payloadbench.store.migrate import drift, migrate
from payloadbench_cli.folders import prepare_home
from payloadbench_cli.services.servers import running_servers
from payloadbench_cli.setup import parts
from tests.support.stack import temporary_home

Check = Callable[[], list[str]]


def _command(line: str) -> Check:
    return lambda: [f"`{line}` failed."] if subprocess.call(line.split(), cwd=ROOT) else []


def _migration_faults() -> list[str]:
    with temporary_home() as home:
        os.environ["PAYLOADBENCH_HOME"] = str(home)
        parts.set_up(parts.DATABASE, parts.BROKER)
        with running_servers(prepare_home()) as servers:
            migrate(servers.database_url)
            return [f"No migration makes: {change}" for change in drift(servers.database_url)]


def _browser_faults() -> list[str]:
    install = "npm install --silent --no-save --include=dev --prefix devtools/browsers"
    return _command(install)() or _command("node devtools/browsers/check.mjs")()


_CHECKS: dict[str, Check] = {
    "ruff": _command("ruff check"),
    "format": _command("ruff format --check"),
    "biome": _command("node_modules/.bin/biome check --error-on-warnings"),
    "mypy": _command("mypy"),
    "tsc": _command("npm run --silent typecheck --workspaces"),
    "browsers": _browser_faults,
    "imports": _command("lint-imports --no-logo"),
    "generated": generate.faults,
    "migrations": _migration_faults,
    "names": lambda: public_names.faults(ROOT / generate.OPENAPI),
    "locks": lock.faults,
}


def lint(chosen: list[str]) -> bool:
    if unknown := [name for name in chosen if name not in _CHECKS]:
        raise PayloadbenchError(f"No check is called {unknown[0]}", f"Try: {', '.join(_CHECKS)}")
    checkout.provide_npm_packages()
    failed = []
    for name in chosen or _CHECKS:
        print(f"== {name}", flush=True)
        if faults := _CHECKS[name]():
            print(*faults, sep="\n", flush=True)
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return not failed
