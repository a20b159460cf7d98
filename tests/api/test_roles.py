"""Roles, and what a person leaves behind. `test_access` walks every route as each role."""

import uuid
from types import SimpleNamespace

import psycopg
import pytest

from payloadbench_cli.accounts import give_role
from tests.support.api import API, get, join, new_client, post, post_run, problem, run_to_end


def account(new_user):
    client, email = new_user()
    return SimpleNamespace(client=client, email=email, id=get(client, "/session")["user"]["id"])


@pytest.fixture
def team(new_user):
    owner, other = account(new_user), account(new_user)
    name = uuid.uuid4().hex
    path = f"/projects/{post(owner.client, '/projects', {'name': name})['id']}"
    assert post(owner.client, f"{path}/members", {"email": other.email})["role"] == "member"
    return SimpleNamespace(owner=owner, other=other, name=name, path=path)


def set_role(by, team, who, role, **query):
    url = f"{API}{team.path}/members/{who.id}"
    return by.client.patch(url, json={"role": role}, params=query)


def set_admin(admin, who, value):
    admin.patch(f"{API}/users/{who.id}", json={"admin": value}).raise_for_status()


def works(server, invitation):
    token = invitation["url"].rpartition("/")[2]
    return server.client.get(f"{API}/account-links/{token}").status_code == 200


def test_an_invited_viewer_reads_and_may_leave(server, admin, team):
    set_admin(admin, team.owner, True)
    invited = post(team.owner.client, "/invitations", {"project": team.name, "role": "viewer"})
    viewer = join(server, invited["url"], f"{uuid.uuid4().hex}@example.com")
    assert [project["role"] for project in get(viewer, "/projects")["items"]] == ["viewer"]
    run = run_to_end(team.owner.client)["id"]
    token = post(team.owner.client, f"/runs/{run}/shares")["token"]
    assert viewer.get(f"{API}/runs/{run}/exports/html").status_code == 200

    assert "role of member" in problem(post_run(viewer, {"a.json": "1"}), 403)
    example = get(viewer, "/examples")["items"][0]["id"]
    problem(viewer.post(f"{API}/examples/{example}/runs"), 403)
    problem(viewer.delete(f"{API}/shares/{token}"), 403)
    # A run goes to the first project that may take it.
    own = post(viewer, "/projects", {"name": uuid.uuid4().hex})["name"]
    assert post_run(viewer, {"a.json": "1"}).json()["project"] == own

    me = get(viewer, "/session")["user"]["id"]
    viewer.delete(f"{API}{team.path}/members/{me}").raise_for_status()
    problem(viewer.get(f"{API}/runs/{run}"), 404)


def test_a_project_keeps_an_owner(admin, team, monkeypatch, server):
    owner, other = team.owner, team.other
    problem(set_role(owner, team, owner, "member"), 409)
    problem(owner.client.delete(f"{API}{team.path}/members/{owner.id}"), 409)
    problem(set_role(other, team, other, "owner"), 403)
    admin.delete(f"{API}/users/{owner.id}").raise_for_status()
    assert [each["role"] for each in get(other.client, f"{team.path}/members")["items"]] == [
        "owner"
    ]

    problem(admin.get(f"{API}{team.path}/members"), 404)
    monkeypatch.setenv("DATABASE_URL", server.database_url)
    give_role("Admin@example.com", team.name, "viewer")
    problem(admin.get(f"{API}{team.path}/keys"), 403)
    admin.delete(f"{API}/users/{other.id}").raise_for_status()
    admin.delete(API + team.path).raise_for_status()


def test_invitations_end_with_the_right_to_make_them(server, admin, team):
    maker = team.other
    set_admin(admin, maker, True)
    problem(maker.client.post(f"{API}/invitations", json={"project": team.name}), 403)
    set_role(team.owner, team, maker, "owner").raise_for_status()
    plain, into = (post(maker.client, "/invitations", b) for b in ({}, {"project": team.name}))
    unrelated, unrecorded = (post(admin, "/invitations", {}) for _ in range(2))
    with psycopg.connect(server.database_url) as database:
        forget = "UPDATE account_links SET maker_id = NULL WHERE id = %s"
        database.execute(forget, [unrecorded["id"]])
    made = (plain, into, unrelated, unrecorded)
    assert plain["made_by"] == maker.email

    set_role(team.owner, team, maker, "member").raise_for_status()
    assert [works(server, each) for each in made] == [True, False, True, True]
    set_admin(admin, maker, False)
    set_admin(admin, maker, True)
    assert [works(server, each) for each in made] == [False, False, True, False]
    way_back = post(maker.client, "/invitations", {"admin": True})
    admin.delete(f"{API}/users/{maker.id}").raise_for_status()
    assert not works(server, way_back)


@pytest.mark.parametrize("how", ["demoted", "removed", "deleted", "deleted, keeping them"])
def test_what_someone_made_is_listed_and_may_go_with_them(server, admin, team, how):
    owner, maker = team.owner.client, team.other
    run = run_to_end(owner, name="Orders")["id"]
    owners_share = post(owner, f"/runs/{run}/shares")["token"]
    key = post(maker.client, f"{team.path}/keys", {"name": "CI"})
    share, link = (post(maker.client, f"/runs/{run}/{kind}") for kind in ("shares", "device-links"))
    assert {each["made_by"] for each in (key, share, link)} == {maker.email}
    held = [
        (new_client(server, key["key"]), "/runs"),
        (server.client, f"/shared/{share['token']}/link"),
        (new_client(server, link["token"]), "/device-link"),
    ]
    assert [get(*each)["made_by"] for each in held[1:]] == [None, None]

    member = f"{team.path}/members/{maker.id}"
    listed = [(each["kind"], each["name"]) for each in get(owner, f"{member}/grants")["items"]]
    assert listed == [("key", "CI"), ("share", "Orders"), ("device-link", "Orders")]
    outside = get(admin, f"/users/{maker.id}/grants")["items"]
    assert [(each["project"], each["name"]) for each in outside] == [(None, None)] * 3

    revoke = "keeping" not in how
    if how == "demoted":
        reply = set_role(team.owner, team, maker, "viewer", revoke=True)
    else:
        client, path = (owner, member) if how == "removed" else (admin, f"/users/{maker.id}")
        reply = client.delete(API + path, params={"revoke": revoke})
    reply.raise_for_status()
    assert [client.get(API + path).is_success for client, path in held] == [not revoke] * 3
    names = [each["made_by"] for each in get(owner, f"{team.path}/keys")["items"]]
    assert names == ([] if revoke else [maker.email])
    get(server.client, f"/shared/{owners_share}")
