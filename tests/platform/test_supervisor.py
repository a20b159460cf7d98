import os
import subprocess
import sys

import psutil
import pytest

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.folders import prepare_home
from payloadbench_cli.services import ledger
from payloadbench_cli.services.service import Service
from payloadbench_cli.services.supervisor import Supervisor
from tests.support.processes import descendants, still_running


@pytest.fixture
def prepared(home, monkeypatch):
    monkeypatch.setenv("PAYLOADBENCH_HOME", str(home))
    return prepare_home()


def python(name, code, **options):
    return Service(name, [sys.executable, "-c", code], os.environ, **options)


def test_a_service_that_fails_to_start_shows_its_log(prepared):
    failing = python("api", "print('no such table'); exit(3)", ready=lambda: False)
    with pytest.raises(PayloadbenchError) as caught, Supervisor(prepared) as supervisor:
        supervisor.start(failing)
    assert caught.value.title == "api did not start"
    assert "status 3" in caught.value.detail
    assert caught.value.detail.endswith("no such table")


def test_a_stubborn_service_and_its_detached_child_are_ended(prepared, monkeypatch):
    monkeypatch.setattr(ledger, "_GRACE_SECONDS", 1)
    code = (
        "import signal, subprocess; signal.signal(signal.SIGTERM, signal.SIG_IGN);"
        "child = subprocess.Popen(['sleep', '600'], start_new_session=True);"
        "open('started', 'w').close(); child.wait()"
    )
    before = set(descendants(os.getpid()))
    with Supervisor(prepared) as supervisor:
        supervisor.start(python("worker", code, ready=(prepared / "started").exists))
        family = [p for p in set(descendants(os.getpid())) - before if p.name() == "sleep"]
        family += [family[0].parent()]
    assert still_running(family) == []


def test_a_stranger_with_a_recorded_pid_is_left_alone(prepared):
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as stranger:
        an_hour_earlier = psutil.Process(stranger.pid).create_time() - 3600
        path = ledger.folder(prepared) / "old.json"
        ledger.write(path, [ledger.Entry("api", stranger.pid, an_hour_earlier)])
        ledger.end_children(path)
        survived = stranger.poll() is None
        stranger.kill()
    assert survived
