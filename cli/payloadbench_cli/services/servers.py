"""The database and the broker: those that the environment names, or else embedded ones."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from payloadbench_cli.folders import prepare_home
from payloadbench_cli.services import ledger, postgres, redis, sockets
from payloadbench_cli.services.home_lock import HomeInUseError, home_lock
from payloadbench_cli.services.supervisor import Supervisor
from payloadbench_cli.setup import parts


@dataclass(frozen=True)
class Servers:
    supervisor: Supervisor
    database_url: str
    redis_url: str


@contextmanager
def running_servers(home: Path, database_url: str = "", redis_url: str = "") -> Iterator[Servers]:
    """Start the servers for which no URL is given. The caller holds the home's lock."""
    # A server that outlived its supervisor must end before its socket is taken away.
    ledger.end_abandoned(home)
    account = postgres.server_account(home)
    with sockets.socket_folder(home, account) as folder, Supervisor(home) as supervisor:
        services = [] if database_url else [postgres.service(home, folder, account)]
        services += [] if redis_url else [redis.service(folder, account)]
        supervisor.start(*services)
        yield Servers(
            supervisor, database_url or postgres.url(folder), redis_url or redis.url(folder)
        )


@contextmanager
def reachable_database(purpose: str) -> Iterator[str]:
    """The URL of this installation's database, which is started for the while if it is down."""
    if external := os.environ.get("DATABASE_URL"):
        yield external
        return
    home = prepare_home()
    with ExitStack() as stack:
        try:
            stack.enter_context(home_lock(home, purpose))
        except HomeInUseError:
            database_url = postgres.url(sockets.current_folder(home))
        else:
            parts.set_up(parts.DATABASE)
            servers = stack.enter_context(running_servers(home, redis_url="unused"))
            database_url = servers.database_url
        yield database_url
