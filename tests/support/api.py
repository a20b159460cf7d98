"""Talking to a stack's API."""

import json

import httpx

from tests.support.stack import finished_run

API = "/api/v1"
PASSWORD = "correct horse battery"
ORDER = json.dumps({"id": 7, "customer": "Ada", "lines": [{"sku": "A-1", "count": 2}]})


def post_run(client, payloads=None, schemas=None, *, path="/runs", headers=None, **fields):
    """Files are given by name, as a dict or as pairs. The profile defaults to `size`."""
    parts = [
        (kind, (name, content))
        for kind, files in (("payload", payloads), ("schema", schemas))
        for name, content in (files.items() if isinstance(files, dict) else files or ())
    ]
    for name, value in {"profile": "size", **fields}.items():
        if value is not None:
            parts.append((name, (None, str(value))))
    return client.post(API + path, files=parts, headers=headers)


def submit(client, payloads=None, schemas=None, **fields):
    """Returns the accepted run."""
    if payloads is None and schemas is None and "path" not in fields:
        payloads = {"order.json": ORDER}
    reply = post_run(client, payloads, schemas, **fields)
    assert reply.status_code == 202, reply.text
    return reply.json()


def run_to_end(client, *files, **fields):
    return finished_run(client, submit(client, *files, **fields)["id"])


def get(client, path, **params):
    reply = client.get(API + path, params=params or None)
    assert reply.status_code == 200, reply.text
    return reply.json()


def post(client, path, body=None, **params):
    reply = client.post(API + path, json=body, params=params or None)
    assert reply.is_success, reply.text
    return reply.json()


def problem(reply, status):
    """Checks that the reply is a problem of that status, and returns its text."""
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    body = reply.json()
    assert body["status"] == status
    return f"{body['title']}. {body['detail']}"


def new_client(stack, bearer=None):
    """A client with its own cookies, which sends what the pages send."""
    headers = {"Authorization": f"Bearer {bearer}"} if bearer else {"X-Requested-With": "tests"}
    return httpx.Client(base_url=stack.url, headers=headers, timeout=120, trust_env=False)


def join(stack, link, email):
    """A client that has used a set-up or invitation link, and is signed in."""
    client = new_client(stack)
    token = link.rpartition("/")[2]
    post(client, "/accounts", {"token": token, "email": email, "name": "N", "password": PASSWORD})
    return client
