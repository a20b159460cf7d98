"""`payloadbench up`: every part on one machine, under one supervisor."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NoReturn

from payloadbench.settings import Settings
from payloadbench.store.migrate import migrate
from payloadbench_cli import accounts
from payloadbench_cli.configuration import database_errors, load_settings
from payloadbench_cli.folders import prepare_home
from payloadbench_cli.services import application, ledger
from payloadbench_cli.services.addresses import Address, free_address
from payloadbench_cli.services.home_lock import home_lock
from payloadbench_cli.services.servers import running_servers
from payloadbench_cli.services.service import Service
from payloadbench_cli.setup import parts
from payloadbench_cli.terminal import console, step


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    web: bool = True
    worker: bool = True
    # The development server swaps these for ones that reload.
    api_service: Callable[[Address, Mapping[str, str]], Service] = application.api
    web_service: Callable[[Address, str], Service] = application.web
    web_part: parts.Part = parts.WEB


def up(options: Options) -> NoReturn:
    settings = load_settings()
    home = prepare_home()
    with home_lock(home, f"`payloadbench up` on port {options.port}"):
        # What a killed `up` left behind may still hold the port.
        ledger.end_abandoned(home)
        free_address(options.host, options.port)
        parts.set_up(*_parts(options))
        with running_servers(home, settings.database_url, settings.redis_url) as servers:
            with step("Starting Payloadbench"):
                with database_errors():
                    migrate(servers.database_url)
                address = free_address(options.host, options.port)
                settings = settings.model_copy(
                    update={
                        "database_url": servers.database_url,
                        "redis_url": servers.redis_url,
                        "local": address.is_loopback,
                    }
                )
                servers.supervisor.start(*_services(options, address, settings))
            _announce(address, settings)
            console.print(f"State and logs are in {home}. Ctrl-C stops everything.")
            servers.supervisor.keep_running()


def _parts(options: Options) -> list[parts.Part]:
    return [
        *parts.server_parts(),
        *(parts.worker_parts() if options.worker else []),
        *([options.web_part] if options.web else []),
    ]


def _services(options: Options, address: Address, settings: Settings) -> list[Service]:
    env = {
        **os.environ,
        "DATABASE_URL": settings.database_url,
        "REDIS_URL": settings.redis_url,
        "PAYLOADBENCH_LOCAL": str(settings.local).lower(),
    }
    api_address = free_address() if options.web else address
    services = [options.api_service(api_address, env)]
    if options.worker:
        worker = application.worker(env)
        services += [
            replace(worker, ready=lambda: api_address.status_of(application.HEALTH) == 200)
        ]
    if options.web:
        services += [options.web_service(address, api_address.url)]
    return services


def _announce(address: Address, settings: Settings) -> None:
    url = settings.public_url or address.url
    if settings.public_url or not settings.local:
        accounts.print_first_administrator_link(settings, url)
    print(f"Payloadbench is ready at {url}", flush=True)
