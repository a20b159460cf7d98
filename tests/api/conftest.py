import uuid

import pytest

from tests.support.api import join, post


@pytest.fixture(scope="package")
def server(light_stack):
    """A stack in server mode."""
    env = {"PAYLOADBENCH_PUBLIC_URL": "{url}", "PAYLOADBENCH_METRICS_TOKEN": "scrape-me"}
    with light_stack(env=env) as stack:
        yield stack


@pytest.fixture(scope="package")
def admin(server):
    return join(server, server.setup_url, "admin@example.com")


@pytest.fixture(scope="package")
def new_user(server, admin):
    """Makes an account without projects. Returns its signed-in client and its address."""

    def make():
        email = f"{uuid.uuid4().hex[:8]}@example.com"
        return join(server, post(admin, "/invitations", {})["url"], email), email

    return make
