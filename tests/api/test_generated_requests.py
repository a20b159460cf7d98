"""Schemathesis sends valid and invalid requests to every route, and none may get a 5xx.

Made-up ids would stop at the first 404, so most are replaced by ones that exist. For a longer
search, set GENERATED_REQUESTS to the number for each route.
"""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from payloadbench_api.main import unconnected_app
from tests.support import installation
from tests.support.api import API, get

pytestmark = pytest.mark.slow

DOCUMENT = unconnected_app().openapi()
EXAMPLES = int(os.environ.get("GENERATED_REQUESTS", 0))
# Those that remove something go last, the innermost first, so that the others find it.
OPERATIONS = sorted(
    ((method.upper(), path) for path, methods in DOCUMENT["paths"].items() for method in methods),
    key=lambda each: (
        each[0] == "DELETE",
        "/session" in each[1],
        "/runs" not in each[1],
        -len(each[1]),
    ),
)


@pytest.fixture(scope="module")
def filled(light_stack):
    """The worker is then stopped: it would only spend the machine on nonsense."""
    with light_stack(env={"PAYLOADBENCH_PUBLIC_URL": "{url}"}) as server:
        admin, made = installation.fill(server)
        server.stop_worker()
        yield server, admin, made


def existing(admin, made, path):
    shared = made.comparison_share if "/comparisons" in path else made.run_share
    return {
        "id": made.runs[0],
        "run": made.runs[:2],
        "base": made.runs[0],
        "head": made.runs[1],
        "project": made.project,
        "token": shared if "/share" in path else made.invitation["url"].rpartition("/")[2],
        "environment": made.device,
        "link": made.device_link["id"],
        "invitation": made.invitation["id"],
        "example": get(admin, "/examples")["items"][0]["id"],
        "name": "orders",
        "payload": "order.json",
        "format": "protobuf",
        "codec": "python/protobuf",
        "target": "python",
    }


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_server_error(filled, method, path):
    server, admin, made = filled
    assert get(admin, "/session")["user"], "An earlier request ended the sign-in."
    operation = schemathesis.openapi.from_dict(DOCUMENT)[path][method]
    requests = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]
    known = existing(admin, made, path)
    bearer = {"Authorization": f"Bearer {made.device_link['token']}"}
    headers = {"X-Requested-With": "tests", **(bearer if path == f"{API}/device-link" else {})}
    # With no worker, 503 is the right answer here.
    allowed = {503} if path == f"{API}/health" else set()

    @settings(
        max_examples=EXAMPLES or 8,
        derandomize=not EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(requests), st.randoms(use_true_random=True))
    def send(case, chance):
        for parameters in (case.path_parameters, case.query):
            for name in sorted(known.keys() & (parameters or {}).keys()):
                if chance.random() < 0.85:
                    parameters[name] = known[name]
        if "after" in (case.query or {}):
            case.query.pop("wait", None)  # Together they would wait for a change that never comes.
        reply = case.call(base_url=server.url, headers=headers, cookies=dict(admin.cookies))
        assert reply.status_code < 500 or reply.status_code in allowed, reply.text

    send()
