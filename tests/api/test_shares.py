import json
import time

import pytest

from tests.support.api import API, get, post, problem, run_to_end

# The value contradicts nothing, but the schema rounds one number and drops one key.
DATA = ("SECRETVALUE", "0.123456789012")
STRUCTURE = ("secretkey", "SECRETCOMMENT", "secretfile", "secretbranch", "secretdropped")
PAYLOAD = '{"secretkey": "SECRETVALUE", "ratio": 0.123456789012, "secretdropped": "SECRETVALUE"}'
PROTO = """syntax = "proto3";
// SECRETCOMMENT
message Sample { string secretkey = 1; float ratio = 2; }
"""


@pytest.fixture(scope="module")
def client(stack):
    return stack.client


@pytest.fixture(scope="module")
def runs(client):
    files = ({"secretfile.json": PAYLOAD}, {"secretfile.proto": PROTO})
    timed = run_to_end(
        client, *files, branch="secretbranch", profile="quick", codecs="python/protobuf"
    )
    other = json.dumps({"secretkey": "SECRETVALUE" * 2})
    return timed["id"], run_to_end(client, {"secretfile.json": other})["id"]


def everything_under(client, token):
    """The text of every reply that the link's holder can get."""
    values = {
        "{token}": [token],
        "{format}": ["json", "protobuf"],
        "{index}": ["0", "1"],
        "{kind}": ["html", "csv", "json", "md"],
    }
    paths = [path for path in get(client, "/openapi.json")["paths"] if "/shared/" in path]
    for name, choices in values.items():
        paths = {path.replace(name, choice) for path in paths for choice in choices}
    assert not any("{" in path for path in paths)
    replies = []
    for path in paths:
        params = {"codec": "python/protobuf"} if "/timed" in path else None
        while (reply := client.get(path, params=params)).status_code == 202:
            time.sleep(0.1)
        replies.append(reply)
    assert {reply.status_code for reply in replies} <= {200, 403, 404}
    return "".join(f"{reply.headers}{reply.text}" for reply in replies)


@pytest.mark.parametrize("kind", ["run", "comparison"])
@pytest.mark.parametrize(
    ("include", "shown"), [(None, ()), ("structure", STRUCTURE), ("data", STRUCTURE + DATA)]
)
def test_a_link_shows_what_it_includes_and_no_more(client, runs, kind, include, shown):
    if kind == "run":
        share = post(client, f"/runs/{runs[0]}/shares", {"include": include})
    else:
        share = post(client, "/comparisons/shares", {"include": include}, run=runs)
    text = everything_under(client, share["token"])
    assert tuple(marker for marker in STRUCTURE + DATA if marker in text) == shown
    assert get(client, f"/shared/{share['token']}/link")["kind"] == kind


def test_a_default_link_keeps_the_figures_under_neutral_labels(stack, client, runs):
    share = post(client, f"/runs/{runs[0]}/shares")
    assert (share["url"], share["local_only"]) == (f"{stack.url}/shared/{share['token']}", True)
    own, shared = get(client, f"/runs/{runs[0]}"), get(client, f"/shared/{share['token']}")
    assert (shared["name"], shared["url"]) == ("Untitled run", share["url"])
    relabelled = {"payload": "Payload 1", "changes": []}
    assert shared["measurements"] == [found | relabelled for found in own["measurements"]] != []
    assert shared["sizes"] == [found | relabelled | {"notes": []} for found in own["sizes"]]
    assert any(found["fidelity"] == "lossy" for found in shared["sizes"])


def test_a_shared_comparison_leads_with_the_same_format(client, runs):
    """It is the one whose schema was uploaded, though a default link shows no schemas."""
    token = post(client, "/comparisons/shares", run=runs[::-1])["token"]
    for found in (
        get(client, "/comparisons", run=runs[::-1]),
        get(client, f"/shared/{token}/comparisons"),
    ):
        assert " as Protobuf " in found["comparisons"][0]["summary"]


@pytest.mark.parametrize("include", [None, "structure"])
def test_an_error_that_quotes_the_payload_needs_the_data(client, include):
    failed = run_to_end(
        client, {"a.json": '{"ratio": "SECRETVALUE"}'}, {"a.proto": PROTO}, name="N"
    )
    assert "SECRETVALUE" in failed["error"]["detail"]
    token = post(client, f"/runs/{failed['id']}/shares", {"include": include})["token"]
    assert "SECRETVALUE" not in everything_under(client, token)
    shared = get(client, f"/shared/{token}")
    assert (shared["status"], shared["name"]) == ("failed", "N")


def test_a_link_ends_when_it_is_revoked_or_a_run_is_deleted(client, runs):
    doomed = run_to_end(client)["id"]
    revoked = post(client, f"/runs/{doomed}/shares")["token"]
    compared = post(client, "/comparisons/shares", run=[runs[0], doomed])["token"]
    listed = get(client, f"/runs/{doomed}/shares")["items"]
    assert [share["token"] for share in listed] == [compared, revoked]

    assert client.delete(f"{API}/shares/{revoked}").status_code == 204
    problem(client.get(f"{API}/shared/{revoked}"), 404)
    get(client, f"/shared/{compared}/comparisons")
    client.delete(f"{API}/runs/{doomed}")
    problem(client.get(f"{API}/shared/{compared}/comparisons"), 404)
