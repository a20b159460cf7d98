"""A real `payloadbench up` in a temporary home, for tests and benchmarks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from payloadbench import locations
from payloadbench_cli.services import ledger, postgres, redis, sockets
from payloadbench_cli.services.addresses import free_address

PAYLOADBENCH = [sys.executable, "-m", "payloadbench_cli"]
FINISHED = ("done", "failed", "cancelled")

_ABOUT_THIS_MACHINE = ("CACHE", "TOOLCHAIN", "CONDA_CHANNEL", "CHROMIUM")


def isolate_environment():
    """Forget the developer's own installation, and share one cache between temporary homes."""
    kept = {f"PAYLOADBENCH_{name}" for name in _ABOUT_THIS_MACHINE}
    for name in set(os.environ) - kept:
        if name.startswith("PAYLOADBENCH_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ.setdefault("PAYLOADBENCH_CACHE", str(locations.shared_cache()))


def eventually(condition, what, seconds=120):
    """Poll until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}"
        time.sleep(0.05)
    return result


@contextmanager
def temporary_home():
    """Unlike pytest's own folders, this one can be entered by an unprivileged Postgres."""
    parent = Path(tempfile.gettempdir()).resolve()
    parent = parent if locations.open_to_others(parent) else Path("/tmp").resolve()
    home = Path(tempfile.mkdtemp(prefix="pb-", dir=parent))
    try:
        yield home
    finally:
        shutil.rmtree(home, ignore_errors=True)


class Program:
    """A running `payloadbench` command, whose output is kept."""

    def __init__(self, arguments, env, command=PAYLOADBENCH):
        descriptor, name = tempfile.mkstemp(prefix="pb-output-")
        self._output = Path(name)
        self.process = subprocess.Popen(
            [*command, *arguments],
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=descriptor,
            stderr=descriptor,
        )
        os.close(descriptor)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._output.unlink()

    def output(self):
        return self._output.read_text(errors="replace")

    def wait_until(self, condition, what):
        def holds():
            assert self.process.poll() is None, f"It ended before {what}:\n{self.output()}"
            return condition()

        # The first start on a machine installs the toolchain and builds.
        return eventually(holds, what, seconds=900)

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(120)


class Stack:
    """`{url}` in a value of `env` stands for the stack's own address."""

    def __init__(self, home, *, env=None, web=False, worker=True, command=PAYLOADBENCH):
        address = free_address()
        self.home = home
        self.url = address.url
        self.env = {
            "PAYLOADBENCH_HOME": str(home),
            "PAYLOADBENCH_MEASURE_LOCK": str(home / "measure.lock"),
            **{name: str(value).replace("{url}", self.url) for name, value in (env or {}).items()},
        }
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self._command = command
        self._arguments = ["up", f"--port={address.port}"]
        self._arguments += ([] if web else ["--no-web"]) + ([] if worker else ["--no-worker"])
        self._resources = ExitStack()

    def start(self):
        """Start `up`, or start it again on the same home and port after `stack.up.stop()`."""
        self.up = self._resources.enter_context(Program(self._arguments, self.env, self._command))
        self.up.wait_until(lambda: "is ready at" in self.up.output(), "`up` was ready")

    def close(self):
        self.client.close()
        self._resources.close()

    @property
    def database_url(self):
        return self.env.get("DATABASE_URL") or postgres.url(sockets.current_folder(self.home))

    @property
    def redis_url(self):
        return self.env.get("REDIS_URL") or redis.url(sockets.current_folder(self.home))

    @property
    def setup_url(self):
        """The first administrator's link, which `up` prints in server mode."""
        return re.search(r"\S+/setup/\S+", self.up.output()).group()

    def pids(self):
        """The live processes among postgres, redis, api, worker and web, by name."""
        paths = ledger.folder(self.home).glob("*.json")
        children = [child for path in paths for child in ledger.read(path)[1:]]
        return {child.name: child.pid for child in children if child.process()}

    def pid(self, name):
        return eventually(lambda: self.pids().get(name), f"{name} to be running")

    def kill(self, name, how=signal.SIGKILL):
        """End one service, and return once `up` has launched it again. It may not be ready."""
        old = self.pid(name)
        os.kill(old, how)
        eventually(lambda: self.pids().get(name, old) != old, f"{name} to be started again")

    def add_worker(self, *arguments, env=None):
        """Start a `payloadbench worker` with a home of its own. Nothing restarts it."""
        home = self._resources.enter_context(temporary_home())
        own = {
            "PAYLOADBENCH_HOME": str(home),
            "PAYLOADBENCH_MEASURE_LOCK": str(home / "measure.lock"),
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
        }
        worker = Program(["worker", *arguments], {**own, **(env or {})}, self._command)
        return self._resources.enter_context(worker)

    def wait_until_healthy(self):
        eventually(lambda: is_healthy(self.client), "/health to answer 200")

    def log(self, name=None):
        """One service's log, or all of them."""
        paths = sorted((self.home / "logs").glob(f"{name or '*'}.log"))
        return "".join(f"--- {path.stem}\n{path.read_text(errors='replace')}" for path in paths)


def is_healthy(client):
    try:
        return client.get("/api/v1/health").status_code == 200
    except httpx.TransportError:
        return False


def finished_run(client, run_id):
    """Wait for a run to end, and return it."""

    def ended():
        run = client.get(f"/api/v1/runs/{run_id}", params={"wait": 30}).raise_for_status().json()
        return run if run["status"] in FINISHED else None

    return eventually(ended, f"run {run_id} to end", seconds=600)


@contextmanager
def running_stack(*, home=None, **options):
    """Takes the options of `Stack`. Without `home`, it gets a temporary one."""
    with ExitStack() as resources:
        stack = Stack(home or resources.enter_context(temporary_home()), **options)
        resources.callback(stack.close)
        stack.start()
        yield stack


def run_cli(*arguments, env=None, **options):
    """Run a `payloadbench` command to its end."""
    command = [*PAYLOADBENCH, *map(str, arguments)]
    env = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=900, **options)
