"""Fixtures for every test. The servers and the browser are real, and start only when asked for."""

import gc
import os
import uuid
from contextlib import ExitStack, closing
from unittest import mock

import pytest
from argon2 import PasswordHasher

from payloadbench import locations
from payloadbench_cli.folders import prepare_home
from payloadbench_cli.services import postgres, sockets
from payloadbench_cli.services.servers import running_servers
from payloadbench_cli.setup import parts, toolchain
from tests.support import chromium, debian
from tests.support.stack import Stack, isolate_environment, running_stack, temporary_home

# Fixtures that start an `up` of their own, which makes a test slow.
_OWN_STACKS = {"start_stack", "restored"}
# These go first, so that no process is left to finish one while the others are idle.
_LONGEST = {"test_corpus.py", "test_shapes.py"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the tests marked `slow` as well")


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of ids: gzip and zip stamp them with the time, and processes must agree."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(config, items):
    for item in items:
        if _OWN_STACKS.intersection(item.fixturenames):
            item.add_marker("slow")
    if not config.getoption("all"):
        config.hook.pytest_deselected(items=[it for it in items if it.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    items.sort(key=lambda item: item.path.name not in _LONGEST)


def pytest_collection_finish():
    # The collector need not walk all that was imported, again and again.
    gc.freeze()


def pytest_configure(config):
    resources = ExitStack()
    config.add_cleanup(resources.close)
    isolate_environment()
    os.environ["PAYLOADBENCH_HOME"] = str(resources.enter_context(temporary_home()))


def pytest_sessionstart():
    toolchain.provide(
        toolchain.FLATC, toolchain.CAPNP, toolchain.NODE, toolchain.THRIFT, *toolchain.SANDBOX
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Show the end of a stack's logs beside a test that failed on it."""
    report = yield
    if report.failed:
        for value in getattr(item, "funcargs", {}).values():
            if isinstance(value, Stack):
                for name in ("api", "worker"):
                    report.sections.append((f"End of the {name} log", value.log(name)[-3000:]))
    return report


@pytest.fixture(scope="session")
def js_runner():
    parts.set_up(parts.RUNTIMES["node"])
    return locations.built("js")


@pytest.fixture(scope="session")
def optional_runtime(pytestconfig):
    """Sets up the runtime of a given name, or without `--all` skips the test."""

    def set_up(name):
        if not pytestconfig.getoption("all"):
            pytest.skip(f"the {name} runtime is tested by `./run test --all`")
        if name == "ruby":
            debian.obtain_ruby()
        parts.set_up(parts.optional_runtime(name))

    return set_up


@pytest.fixture(scope="session")
def servers():
    """The embedded Postgres and Redis, with no API or worker."""
    parts.set_up(parts.DATABASE, parts.BROKER)
    with running_servers(prepare_home()) as running:
        yield running


@pytest.fixture(scope="session")
def create_database(servers):
    """Returns the URL of a new database: migrated, or with `empty=True` without tables."""
    import psycopg

    from payloadbench.store.migrate import migrate

    def copy(template, name):
        with psycopg.connect(servers.database_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return postgres.url(sockets.current_folder(locations.home()), name)

    migrate(copy("template0", "migrated"))
    return lambda empty=False: copy("template0" if empty else "migrated", f"t{uuid.uuid4().hex}")


@pytest.fixture
def database_url(create_database):
    return create_database()


@pytest.fixture
def redis_url(servers):
    """An empty Redis."""
    import redis

    with redis.Redis.from_url(servers.redis_url) as connection:
        connection.flushall()
    return servers.redis_url


@pytest.fixture(scope="session")
def light_stack(create_database, servers):
    """`with light_stack(...)` gives a `LightStack` on a new database, and takes its options."""
    from tests.support.light_stack import LightStack

    def start(database_url=None, **options):
        if options.get("web"):
            parts.set_up(parts.WEB)
        return closing(LightStack(database_url or create_database(), servers.redis_url, **options))

    with (
        # A run that takes a twentieth of a second should not be waited for twice as long.
        mock.patch("payloadbench_api.runs.waiting._POLL_SECONDS", 0.03),
        mock.patch("payloadbench.store.passwords._hasher", PasswordHasher(1, 8, 1)),
    ):
        yield start


@pytest.fixture(scope="session")
def stack(light_stack, js_runner):
    """A light stack in local mode, shared by all tests."""
    with light_stack(runtimes=("python", "node")) as running:
        yield running


@pytest.fixture(scope="session")
def web_stack(light_stack, js_runner):
    """Like `stack`, behind the built web server."""
    with light_stack(runtimes=("python", "node"), web=True) as running:
        yield running


@pytest.fixture(scope="session")
def real_stack():
    """All of `payloadbench up`, with its sandbox and at its real pace, shared by all tests."""
    with running_stack(web=True, env={"PAYLOADBENCH_LOG_LEVEL": "debug"}) as running:
        yield running


@pytest.fixture
def start_stack():
    """Starts a real `payloadbench up` for one test. Takes the options of `running_stack`."""
    with ExitStack() as stacks:
        yield lambda **options: stacks.enter_context(running_stack(**options))


@pytest.fixture(scope="session")
def playwright():
    """It holds the main thread's event loop, so `asyncio.run` needs a thread of its own."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    with chromium.launch(playwright, lean=True) as running:
        yield running


@pytest.fixture
def page(browser, web_stack):
    """A tab whose relative addresses lead to `web_stack`."""
    with browser.new_context(
        base_url=web_stack.url, viewport={"width": 1280, "height": 900}
    ) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()
