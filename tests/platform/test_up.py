import os
import shutil
import signal
import socket
import stat

import psutil
import pytest

from payloadbench_cli.services import sockets
from payloadbench_cli.services.addresses import Address
from tests.support.api import get, post, run_to_end, submit
from tests.support.processes import descendants, still_running
from tests.support.stack import eventually, run_cli, running_stack


@pytest.mark.slow
def test_runs_survive_a_restart_and_nothing_outlives_a_stop(home):
    # A path too long for a socket, with a space as macOS has in its data folder.
    home.chmod(0o711)
    with running_stack(home=home / "Application Support" / ("x" * 100)) as stack:
        run = run_to_end(stack.client)
        assert run["sizes"]
        socket_folder = sockets.current_folder(stack.home)
        family = descendants(stack.up.process.pid)
        assert stack.up.stop(signal.SIGINT) == 0
        assert still_running(family) == []
        assert not socket_folder.exists()

        stack.start()
        assert stack.client.get(f"/api/v1/runs/{run['id']}").json() == run

        family = descendants(stack.up.process.pid)
        stack.up.stop(signal.SIGKILL)
        eventually(lambda: not still_running(family), "the watchdog to end the services")


def test_a_new_start_ends_what_a_killed_one_left(start_stack):
    stack = start_stack(worker=False)
    family = descendants(stack.up.process.pid)
    next(p for p in family if "ledger" in " ".join(p.cmdline())).kill()
    stack.up.stop(signal.SIGKILL)
    assert still_running(family)

    stack.start()
    assert still_running(family) == []
    assert stack.client.get("/api/v1/runs").status_code == 200


def test_services_that_die_are_started_again(start_stack):
    stack = start_stack()
    for name in ("postgres", "redis", "api", "worker"):
        stack.kill(name)
        assert f"{name} was killed by signal 9" in stack.up.output()
    stack.wait_until_healthy()
    assert run_to_end(stack.client)["sizes"]


def test_the_embedded_servers_are_private_and_unprivileged(real_stack):
    assert stat.S_IMODE(sockets.current_folder(real_stack.home).stat().st_mode) == 0o700
    for name in ("postgres", "redis"):
        server = psutil.Process(real_stack.pid(name))
        assert server.uids().effective != 0
        assert server.net_connections("inet") == []


def test_a_second_up_on_one_home_is_refused(real_stack):
    before = real_stack.pids()
    result = run_cli("up", "--port=0", env=real_stack.env)
    assert result.returncode == 2
    assert f"process {real_stack.up.process.pid}" in result.stderr
    assert real_stack.pids() == before


def test_a_default_worker_offers_no_optional_runtime(real_stack):
    codecs = get(real_stack.client, "/codecs")["items"]
    assert {each["runtime"] for each in codecs if each["available"]} == {"python", "node"}


def test_logs_name_routes_and_never_tokens(real_stack):
    client = real_stack.client
    token = post(client, f"/runs/{submit(client)['id']}/shares")["token"]
    get(client, f"/shared/{token}/link")
    eventually(lambda: "route='get_share'" in real_stack.log("api"), "the request to be logged")
    assert token not in real_stack.log("api")


def test_a_port_in_use_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_cli("up", f"--port={port}", env={"PAYLOADBENCH_HOME": home})
    assert result.returncode == 2
    assert f"Port {port} is in use" in result.stderr


@pytest.mark.parametrize(
    ("setting", "value", "expected"),
    [
        ("PAYLOADBENCH_MAX_DEPTH", "deep", "PAYLOADBENCH_MAX_DEPTH: "),
        ("PAYLOADBENCH_HOME", f"{__file__}/home", "Cannot use the home folder"),
        ("DATABASE_URL", "nonsense", "DATABASE_URL is not an address"),
    ],
)
def test_a_bad_setting_is_named(home, setting, value, expected):
    env = {"PAYLOADBENCH_HOME": home, setting: value}
    result = run_cli("up", "--port=0", "--no-web", "--no-worker", env=env)
    assert result.returncode == 2
    assert expected in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root runs Postgres as another user")
@pytest.mark.slow
def test_root_may_keep_its_home_where_postgres_cannot_enter(home):
    inner = home / "inside a private folder"
    try:
        with running_stack(home=inner, worker=False) as stack:
            assert stack.client.get("/api/v1/runs").status_code == 200
            assert str((inner / "postgres").readlink()) in stack.up.output()
        assert stat.S_IMODE(home.stat().st_mode) == 0o700
    finally:
        shutil.rmtree((inner / "postgres").resolve(), ignore_errors=True)


@pytest.mark.parametrize(
    ("host", "loopback", "url"),
    [
        ("127.0.0.1", True, "http://127.0.0.1:80"),
        ("::1", True, "http://[::1]:80"),
        ("0.0.0.0", False, "http://127.0.0.1:80"),
        ("::", False, "http://[::1]:80"),
    ],
)
def test_only_loopback_counts_as_local(host, loopback, url):
    assert (Address(host, 80).is_loopback, Address(host, 80).url) == (loopback, url)
