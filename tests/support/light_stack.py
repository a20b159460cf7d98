"""The API and a worker's lanes as threads of the test's process, on real Postgres and Redis.

It starts in a second. It leaves out `up`, Celery's consumer, the sandbox and the real pace.
"""

import os
import socket
import threading
from contextlib import ExitStack, contextmanager
from unittest import mock

import httpx
import uvicorn
from celery import signals

from payloadbench.settings import Settings
from payloadbench.store import links
from payloadbench.store.tables.work import QUEUES
from payloadbench.store.workers import report_alive, report_stopped
from payloadbench_api.main import connected_app
from payloadbench_cli.services import application
from payloadbench_cli.services.addresses import Address, free_address
from payloadbench_worker.app import assemble
from payloadbench_worker.housekeeping import start_housekeeping
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.forks import ForkedChildren
from tests.support.stack import Program, temporary_home


class LightStack:
    """Has the `url`, `client`, `database_url` and `setup_url` of a `Stack`, and takes its `env`."""

    def __init__(self, database_url, redis_url, *, env=None, web=False, runtimes=("python",)):
        """Without `runtimes` there is no worker, and runs stay queued."""
        self._resources = ExitStack()
        self._worker = self._resources.enter_context(ExitStack())
        self.database_url, self.redis_url = database_url, redis_url
        listener = self._resources.enter_context(socket.create_server(("127.0.0.1", 0)))
        # Connections inherit it. Without it, each reply would wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        api = Address(*listener.getsockname())
        address = free_address() if web else api
        self.url = address.url
        self.settings = self._settings(env or {})
        self.app = connected_app(self.settings)
        self.database = self.app.state.database
        self._resources.callback(self.database.kw["bind"].dispose)
        self._resources.enter_context(_serving(self.app, listener))
        if runtimes:
            self._worker.enter_context(_working(self.settings, runtimes))
        if web:
            service = application.web(address, api.url)
            server = self._resources.enter_context(Program([], service.env, service.command))
            server.wait_until(service.ready, "the web server was ready")
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def setup_url(self):
        with self.database.begin() as session:
            return self.url + links.setup_path(session)

    def stop_worker(self):
        self._worker.close()

    def close(self):
        self.client.close()
        self.stop_worker()
        self._resources.close()

    def _settings(self, env):
        home = self._resources.enter_context(temporary_home())
        defaults = {
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
            "PAYLOADBENCH_LOCAL": "true",
            "PAYLOADBENCH_SANDBOX": "off",
            "PAYLOADBENCH_MEASURE_LOCK": str(home / "measure.lock"),
        }
        given = {name: str(value).replace("{url}", self.url) for name, value in env.items()}
        with mock.patch.dict(os.environ, defaults | given):
            return Settings()


@contextmanager
def _serving(app, listener):
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=3600,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def _working(settings, runtimes):
    # Which others are installed depends on the tests that came before.
    with mock.patch.dict(RUNTIMES, {name: RUNTIMES[name] for name in runtimes}, clear=True):
        context, lanes, broker = assemble(settings, QUEUES)
    wakes = {lane.queue: threading.Event() for lane in lanes}

    def wake(sender, **_):
        wakes[sender].set()

    def consume(lane):
        while not context.stopping.is_set():
            wakes[lane.queue].clear()
            lane.drain()
            if not context.stopping.is_set():
                wakes[lane.queue].wait()

    signals.after_task_publish.connect(wake)
    with context.database.begin() as session:
        report_alive(session, context.worker, context.lease)
    start_housekeeping(context, lanes, broker)
    threads = [threading.Thread(target=consume, args=(lane,), daemon=True) for lane in lanes]
    for lane, thread in zip(lanes, threads, strict=True):
        lane.children = ForkedChildren()
        thread.start()
    try:
        yield
    finally:
        context.stopping.set()
        signals.after_task_publish.disconnect(wake)
        for lane, thread in zip(lanes, threads, strict=True):
            wake(lane.queue)
            thread.join()
        with context.database.begin() as session:
            report_stopped(session, context.worker.id)
        context.database.kw["bind"].dispose()
