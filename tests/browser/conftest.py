import json

import pytest

from tests.support.api import run_to_end

CODECS = "python/json,python/protobuf,python/msgpack,python/gzip"


def _orders(count=40, **extra):
    lines = [
        {
            "order_id": 1000 + n,
            "customer": f"Customer {n * 7919 % 1000}",
            "paid": n % 3 > 0,
            **extra,
        }
        for n in range(count)
    ]
    return json.dumps({"orders": lines})


@pytest.fixture(scope="session")
def orders():
    """Makes a JSON document of orders. Keywords add fields to each."""
    return _orders


@pytest.fixture(scope="session")
def client(web_stack):
    return web_stack.client


@pytest.fixture(scope="session")
def measured_run(client):
    """A finished run with every metric, which no test changes."""
    payloads = {"orders.json": _orders()}
    return run_to_end(client, payloads, profile="standard", codecs=CODECS, name="Measured orders")


@pytest.fixture(scope="session")
def swept_run(client):
    payloads = {"orders.json": _orders()}
    return run_to_end(client, payloads, sweep="1,10,40,200", name="Swept orders")


@pytest.fixture
def page(page):
    """Fails the test if the browser's console shows an error."""
    errors = []
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    assert errors == []


@pytest.fixture
def stranger(browser):
    """A tab in another browser profile, with no cookies."""
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        yield context.new_page()
