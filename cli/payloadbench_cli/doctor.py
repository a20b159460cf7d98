"""`payloadbench doctor`: a line for each thing that an installation relies on."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from importlib.metadata import version
from typing import Literal, NamedTuple

from sqlalchemy import func, select, text

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench.settings import Settings
from payloadbench.store.broker import broker_answers, open_broker
from payloadbench.store.database import connect
from payloadbench.store.migrate import drift
from payloadbench.store.tables.work import QUEUES, TaskRow
from payloadbench.store.workers import live_workers
from payloadbench_cli.configuration import database_errors, load_settings
from payloadbench_cli.services import postgres, redis, sockets
from payloadbench_cli.services.home_lock import home_holder
from payloadbench_cli.setup import parts, toolchain

_GB = 1000**3


class Finding(NamedTuple):
    level: Literal["ok", "note", "PROBLEM"]
    subject: str
    detail: str


def examine() -> bool:
    """Print the findings, and return whether none is a problem."""
    healthy = True
    for level, subject, detail in _findings():
        print(f"{level:8}{subject:14}{' '.join(detail.split())}", flush=True)
        healthy &= level != "PROBLEM"
    return healthy


def _findings() -> Iterator[Finding]:
    system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield Finding("ok", "version", f"{version('payloadbench')}, {system}")
    yield _home()
    yield from _installation()
    try:
        settings = load_settings()
    except PayloadbenchError as error:
        yield Finding("PROBLEM", "settings", error.detail)
        return
    if holder := home_holder(locations.home()):
        yield Finding("ok", "server", holder)
        folder = sockets.current_folder(locations.home())
        embedded = {"database_url": postgres.url(folder), "redis_url": redis.url(folder)}
        unset = {name: url for name, url in embedded.items() if not getattr(settings, name)}
        settings = settings.model_copy(update=unset)
    elif not (settings.database_url and settings.redis_url):
        yield Finding("note", "server", "Not running. `payloadbench up` starts it.")
    if settings.redis_url:
        yield _broker(settings.redis_url)
    if settings.database_url:
        try:
            with database_errors():
                yield from _database(settings)
        except PayloadbenchError as error:
            yield Finding("PROBLEM", "database", error.detail)


def _home() -> Finding:
    home = locations.home()
    existing = next(folder for folder in (home, *home.parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return Finding("PROBLEM", "home", f"Cannot write in {existing}. Set PAYLOADBENCH_HOME.")
    free = shutil.disk_usage(existing).free / _GB
    if free < 1:
        return Finding("PROBLEM", "home", f"{home} has only {free:.2f} GB free.")
    return Finding("ok", "home", f"{home}, {free:.0f} GB free")


def _installation() -> Iterator[Finding]:
    needed = parts.all_parts()
    for tool in dict.fromkeys(tool for part in needed for tool in part.tools):
        if (program := toolchain.locate(tool)) is None:
            yield Finding("note", tool.program, "Not installed. `payloadbench setup` installs it.")
            continue
        command = [str(program), tool.version_argument]
        try:
            answer = subprocess.check_output(command, text=True, timeout=60)
        except (OSError, subprocess.SubprocessError) as error:
            advice = f"Remove {tool.prefix} and run `payloadbench setup`."
            yield Finding("PROBLEM", tool.program, f"It does not run ({error}). {advice}")
        else:
            yield Finding("ok", tool.program, f"{' '.join(answer.split()[:3])} at {program}")
    for build in (build for part in needed for build in part.builds):
        if build.folder.is_dir():
            yield Finding("ok", f"{build.name} build", str(build.folder))
        else:
            yield Finding("note", f"{build.name} build", "Not made. `payloadbench setup` makes it.")


def _broker(redis_url: str) -> Finding:
    if broker_answers(open_broker(redis_url)):
        return Finding("ok", "broker", "Redis answers")
    return Finding("PROBLEM", "broker", "Redis does not answer. Check REDIS_URL and its log.")


def _database(settings: Settings) -> Iterator[Finding]:
    if drift(settings.database_url):
        advice = "Its tables are not this version's. Run `payloadbench migrate`."
        yield Finding("PROBLEM", "database", advice)
        return
    with connect(settings).begin() as session:
        server = session.scalar(text("SHOW server_version"))
        size = session.scalar(text("SELECT pg_size_pretty(pg_database_size(current_database()))"))
        yield Finding("ok", "database", f"PostgreSQL {server}, {size}, up to date")
        workers = live_workers(session)
        for queue in QUEUES:
            serving = sum(queue in worker.queues for worker in workers)
            waiting = select(func.count(TaskRow.id)).filter_by(queue=queue, state="waiting")
            detail = f"workers: {serving}, tasks waiting: {session.scalar(waiting)}"
            if serving:
                yield Finding("ok", f"{queue} queue", detail)
            else:
                yield Finding(
                    "PROBLEM", f"{queue} queue", f"{detail}. Start `payloadbench worker`."
                )
    for worker in workers:
        if worker.version != version("payloadbench"):
            yield Finding("PROBLEM", "worker", f"{worker.host} runs {worker.version}. Upgrade it.")
        if not worker.sandboxed:
            yield Finding("note", "worker", f"{worker.host} handles uploads without a sandbox.")
