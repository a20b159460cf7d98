"""No Docker engine is needed: Compose reads the file, and its commands run as processes."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest

from devtools import ROOT
from payloadbench_cli.services.addresses import free_address
from payloadbench_cli.setup import toolchain
from tests.support.api import join, run_to_end
from tests.support.stack import Program, is_healthy, run_cli, temporary_home

COMPOSE = toolchain.Tool("Docker Compose", ("docker-compose 5.*",), "docker-compose")
REQUIRED = {
    "POSTGRES_PASSWORD": "p4ss",
    "REDIS_PASSWORD": "r3dis",
    "PAYLOADBENCH_PUBLIC_URL": "http://127.0.0.1:3000",
}


def compose_config(env):
    toolchain.provide(COMPOSE)
    command = ["docker-compose", f"--env-file={os.devnull}", "config", "--format=json"]
    env = {"PATH": os.environ["PATH"], **env}
    return subprocess.run(command, cwd=ROOT / "docker", env=env, capture_output=True, text=True)


@pytest.mark.parametrize("name", REQUIRED)
def test_there_are_no_default_secrets(name):
    result = compose_config({**REQUIRED, name: ""})
    assert result.returncode != 0
    assert name in result.stderr


def test_only_the_web_server_is_published_and_it_holds_no_secret():
    services = json.loads(compose_config(REQUIRED).stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert list(services["web"]["environment"]) == ["PAYLOADBENCH_API_URL"]


def services_on_loopback(database_url, folder):
    """The compose file's services, with its host names, ports and volume moved to this machine."""
    text = compose_config(REQUIRED).stdout
    ports = {port: str(free_address().port) for port in ("3000", "8000", "6379")}
    text = re.sub(r'(?<=[:"])(3000|8000|6379)(?=[/"])', lambda found: ports[found[0]], text)
    text = re.sub(r"0\.0\.0\.0|(?<=//)api(?=:)|(?<=@)redis(?=:)", "127.0.0.1", text)
    text = text.replace("postgresql://payloadbench:p4ss@postgres:5432/payloadbench", database_url)
    services = json.loads(text.replace("/var/lib/payloadbench-measure", str(folder)))["services"]
    services["redis"]["command"] += ["--bind", "127.0.0.1", "--port", ports["6379"]]
    return services


@pytest.mark.slow
def test_the_roles_serve_a_team_with_the_commands_and_settings_of_the_file(create_database, home):
    services = services_on_loopback(create_database(empty=True), home)
    settings = services["api"]["environment"]
    url = settings["PAYLOADBENCH_PUBLIC_URL"]
    migrated = run_cli(*services["migrate"]["command"], env=services["migrate"]["environment"])
    assert migrated.returncode == 0, migrated.stderr

    with ExitStack() as resources:
        programs = {}
        for name in ("redis", "api", "web", "worker"):
            own_home = str(resources.enter_context(temporary_home()))
            env = {**services[name]["environment"], "PAYLOADBENCH_HOME": own_home}
            entrypoint = {"command": []} if name == "redis" else {}
            program = Program(services[name]["command"], env, **entrypoint)
            programs[name] = resources.enter_context(program)
        client = resources.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))

        def every_role_answers():
            for program in programs.values():
                assert program.process.poll() is None, program.output()
            return is_healthy(client)

        programs["web"].wait_until(every_role_answers, "every role answered")
        for name in programs:
            env = {**os.environ, **services[name]["environment"]}
            env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), env["PATH"]])
            assert (
                subprocess.run(services[name]["healthcheck"]["test"][1:], env=env).returncode == 0
            )

        assert client.get("/api/v1/runs").status_code == 401
        setup_link = re.search(rf"{url}/setup/\S+", programs["api"].output()).group()
        with closing(join(SimpleNamespace(url=url), setup_link, "ada@example.com")) as ada:
            run = run_to_end(ada)
        assert run["status"] == "done"
        assert run["url"].startswith(url)

        link = run_cli("reset-password", "ada@example.com", env=settings).stdout
        assert link.startswith(f"{url}/reset/")
        assert client.get(link.strip()).status_code == 200
