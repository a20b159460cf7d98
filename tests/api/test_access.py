"""Walks every route of the OpenAPI document as each kind of caller."""

import re
from types import SimpleNamespace

import pytest
from fastapi import FastAPI

from payloadbench_api.main import unconnected_app
from payloadbench_api.reference.document import route_rules
from tests.support.api import API, get, new_client, post, post_run, problem, run_to_end

PRIVATE = "private-run-name"

OK = "admitted"
# Admitted to GET, and otherwise refused with 403.
GET = "reads"
CALLERS = ("stranger", "share link", "device link", "other member", "other key", "key")
CALLERS += ("viewer", "member", "owner")
EXPECTED = {
    "public": (OK, OK, OK, OK, OK, OK, OK, OK, OK),
    "share-link": (OK, OK, OK, OK, OK, OK, OK, OK, OK),
    "member-or-key": (401, 401, 401, OK, OK, OK, OK, OK, OK),
    "person": (401, 401, 401, OK, 403, 403, OK, OK, OK),
    "administrator": (401, 401, 401, 403, 403, 403, 403, 403, 403),
    "monitor": (401, 401, 401, 403, 403, 403, 403, 403, 403),
    "project-viewer": (401, 401, 401, 404, 403, 403, OK, OK, OK),
    "project-owner": (401, 401, 401, 404, 403, 403, 403, 403, OK),
    # The walk asks about someone else.
    "project-owner-or-self": (401, 401, 401, 404, 403, 403, 403, 403, OK),
    "run-reader": (401, 401, 401, 404, 404, OK, OK, OK, OK),
    "project-member": (401, 401, 401, 404, 403, 403, 403, OK, OK),
    "run-member-or-key": (401, 401, 401, 404, 404, OK, GET, OK, OK),
    "runs-member-or-key": (401, 401, 401, 404, 404, OK, GET, OK, OK),
    "run-member": (401, 401, 401, 404, 403, 403, 403, OK, OK),
    "runs-member": (401, 401, 401, 404, 403, 403, 403, OK, OK),
    "run-measurer": (401, 401, OK, 404, 404, OK, GET, OK, OK),
    "device-link": (401, 401, OK, 401, 401, 401, 401, 401, 401),
}
OPEN_TO_ALL = {
    "GET /health",
    "GET /examples",
    "GET /results.proto",
    "GET /session",
    "POST /session",
    "DELETE /session",
    "GET /account-links/{token}",
    "POST /accounts",
    "POST /password-resets",
}
# A viewer passes their rule. They change nothing in a project, or check the role themselves.
CHANGE_NO_PROJECT = {
    "POST /projects",
    "PUT /account/password",
    "POST /account/invitations",
    "POST /runs/{id}/generated-code/{target}",
    "POST /runs",
    "POST /examples/{example}/runs",
    "DELETE /shares/{token}",
}
# They would end the walk for whoever is admitted, and have tests of their own.
FINAL = {"DELETE /session", "DELETE /runs/{id}", "DELETE /projects/{project}"}

ROUTES = {
    f"{method.upper()} {path.removeprefix(API)}": operation
    for path, operations in unconnected_app().openapi()["paths"].items()
    for method, operation in operations.items()
}


@pytest.fixture(scope="module")
def world(server, new_user):
    (owner, _), (outsider, _) = new_user(), new_user()
    project = post(owner, "/projects", {"name": "walked"})["id"]
    elsewhere = post(outsider, "/projects", {"name": "elsewhere"})["id"]
    runs = [run_to_end(owner, name=PRIVATE)["id"] for _ in range(2)]
    joined = {role: new_user() for role in ("viewer", "member")}
    for role, (_, email) in joined.items():
        post(owner, f"/projects/{project}/members", {"email": email, "role": role})
    share = post(owner, "/comparisons/shares", {"include": "data"}, run=runs)["token"]
    clients = [
        new_client(server),
        new_client(server, share),
        new_client(server, post(owner, f"/runs/{runs[0]}/device-links")["token"]),
        outsider,
        new_client(server, post(outsider, f"/projects/{elsewhere}/keys", {"name": "k"})["key"]),
        new_client(server, post(owner, f"/projects/{project}/keys", {"name": "k"})["key"]),
        *(client for client, _ in joined.values()),
        owner,
    ]
    clients = dict(zip(CALLERS, clients, strict=True))
    return SimpleNamespace(project=project, runs=runs, share=share, clients=clients)


def call(client, route, world, token=None):
    """Bodies are invalid on purpose: the rule is checked first, and nothing gets changed."""
    method, path = route.split()
    known = {
        "id": world.runs[0],
        "project": world.project,
        "token": token or (world.share if path.startswith("/shared/") else "unknown"),
        "run": world.runs,
        "base": world.runs[0],
        "head": world.runs[1],
        "name": PRIVATE,
        "format": "protobuf",
        "kind": "json",
    }
    query = {
        parameter["name"]: known.get(parameter["name"], "0")
        for parameter in ROUTES[route].get("parameters", [])
        if parameter["in"] == "query" and parameter["required"]
    }
    url = API + re.sub(r"{(\w+)}", lambda match: known.get(match[1], "0"), path)
    return client.request(method, url, params=query, json=None if method == "GET" else [0])


def outcome(reply):
    hidden = re.search("There is no (run|project) |This link was revoked", reply.text)
    refused = reply.status_code in (401, 403) or (reply.status_code == 404 and hidden)
    assert reply.status_code < 500, reply.text
    return reply.status_code if refused else OK


@pytest.mark.parametrize("route", ROUTES)
def test_each_caller_gets_what_the_rule_allows(world, route):
    rule = ROUTES[route]["x-access"]
    # These name runs in their query, and check them themselves.
    expected = EXPECTED["run-member-or-key" if route == "GET /compare" else rule]
    for caller, wanted in zip(CALLERS, expected, strict=True):
        if wanted == GET:
            wanted = OK if route.startswith("GET") else 403
        if wanted == OK and route in FINAL:
            continue
        reply = call(world.clients[caller], route, world)
        if route != "DELETE /shares/{token}" or wanted != OK:
            assert outcome(reply) == wanted, f"{caller}: {reply.text}"
        if caller.startswith(("stranger", "other")) and rule != "share-link":
            assert world.runs[1] not in reply.text or wanted != OK
    if rule == "share-link":
        assert outcome(call(world.clients["member"], route, world, token="unknown")) == 404


def test_the_rules_are_the_ones_that_the_routes_need():
    rules = {route: operation["x-access"] for route, operation in ROUTES.items()}
    assert {route for route, rule in rules.items() if rule == "public"} == OPEN_TO_ALL
    for route, rule in rules.items():
        assert (rule == "share-link") == route.startswith("GET /shared/"), route
        if route.startswith("DELETE") and route not in OPEN_TO_ALL:
            assert EXPECTED[rule][CALLERS.index("key")] != OK, route
        if not route.startswith("GET") and EXPECTED[rule][CALLERS.index("viewer")] == OK:
            assert route in OPEN_TO_ALL or route in CHANGE_NO_PROJECT, route
        if "/runs/{id}" in route or "/projects/{project}" in route:
            assert EXPECTED[rule][CALLERS.index("other member")] == 404, route


def test_a_route_without_a_rule_stops_the_app():
    app = FastAPI(openapi_url=None)
    app.get("/forgotten")(lambda: None)
    with pytest.raises(RuntimeError, match="/forgotten has no access rule"):
        list(route_rules(app))


def test_outsiders_neither_list_nor_file_nor_revoke(world, admin):
    for client in (world.clients["other member"], world.clients["other key"], admin):
        assert PRIVATE not in str(get(client, "/runs"))
        problem(client.get(f"{API}/runs", params={"project": "walked"}), 404)
        problem(post_run(client, {"a.json": "1"}, project=world.project), 404)
    problem(world.clients["other member"].delete(f"{API}/shares/{world.share}"), 404)
    assert len(get(world.clients["key"], "/runs", q=PRIVATE)["items"]) == 2


def test_a_key_makes_only_default_shares(world):
    key, path = world.clients["key"], f"/runs/{world.runs[0]}/shares"
    assert post(key, path)["include"] == "figures"
    for include in ("structure", "data"):
        problem(key.post(API + path, json={"include": include}), 403)


def test_a_device_link_reaches_only_its_run(world):
    device = world.clients["device link"]
    get(device, f"/runs/{world.runs[0]}/test-data")
    problem(device.get(f"{API}/runs/{world.runs[1]}/test-data"), 404)
