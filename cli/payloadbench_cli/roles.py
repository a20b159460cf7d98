"""One part by itself, as a container or a service manager runs it."""

import os
import socket
from typing import NoReturn

from payloadbench.errors import PayloadbenchError
from payloadbench.store.database import connect
from payloadbench.store.workers import live_workers
from payloadbench_cli import accounts
from payloadbench_cli.configuration import database_errors, load_settings, require_urls
from payloadbench_cli.services import application
from payloadbench_cli.services.addresses import free_address
from payloadbench_cli.services.service import Service
from payloadbench_cli.setup import parts


def api(host: str, port: int) -> NoReturn:
    settings = load_settings()
    require_urls(DATABASE_URL=settings.database_url, REDIS_URL=settings.redis_url)
    address = free_address(host, port)
    accounts.print_first_administrator_link(settings, settings.public_url or address.url)
    # Something stands in front of a lone API, so its visitors are never known to be local.
    _become(application.api(address, {**os.environ, "PAYLOADBENCH_LOCAL": "false"}))


def worker(queues: tuple[str, ...]) -> NoReturn:
    settings = load_settings()
    require_urls(DATABASE_URL=settings.database_url, REDIS_URL=settings.redis_url)
    parts.set_up(*parts.worker_parts())
    _become(application.worker(os.environ, queues))


def check_worker() -> None:
    """For a container's health check."""
    host = socket.gethostname()
    with database_errors(), connect(load_settings()).begin() as session:
        if not any(worker.host == host for worker in live_workers(session)):
            raise PayloadbenchError("No worker", f"No worker on {host} has reported lately.")
    print(f"A worker on {host} is alive.")


def web(host: str, port: int, api_url: str) -> NoReturn:
    if not api_url.startswith(("http://", "https://")):
        raise PayloadbenchError(
            "Not an address", f"The API's address must start with http:// or https://: {api_url}"
        )
    address = free_address(host, port)
    parts.set_up(parts.WEB)
    _become(application.web(address, api_url.rstrip("/")))


def _become(service: Service) -> NoReturn:
    """Replace this process, so that signals and the exit status are the service's own."""
    os.execve(service.command[0], service.command, service.env)
