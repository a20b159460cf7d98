import psycopg

from payloadbench.settings import Settings
from payloadbench.store import links
from payloadbench.store.database import connect
from tests.support.api import (
    API,
    PASSWORD,
    get,
    join,
    new_client,
    post,
    post_run,
    problem,
    submit,
)


def sign_in(client, email, password=PASSWORD, address="192.0.2.1"):
    body = {"email": email, "password": password}
    return client.post(f"{API}/session", json=body, headers={"X-Forwarded-For": address})


def from_the_cli(stack, make_path, *arguments):
    with connect(Settings(database_url=stack.database_url)).begin() as session:
        return make_path(session, *arguments)


def test_the_first_account_takes_over_local_runs_and_ends_local_mode(light_stack):
    with light_stack(runtimes=()) as stack:
        runs = {submit(stack.client, project=project)["id"] for project in (None, "Mobile app")}
        assert get(stack.client, "/session")["mode"] == "local"
        first, second = (from_the_cli(stack, links.setup_path) for _ in range(2))

        admin = join(stack, first, "Ada@Example.com")
        assert {run["id"] for run in get(admin, "/runs")["items"]} == runs
        user = get(admin, "/session")["user"]
        assert (user["email"], user["admin"]) == ("ada@example.com", True)
        problem(stack.client.get(f"{API}/runs"), 401)
        for used in (first, second):
            problem(stack.client.get(f"{API}/account-links/{used.rpartition('/')[2]}"), 404)
        assert from_the_cli(stack, links.setup_path) is None
        problem(admin.patch(f"{API}/users/{user['id']}", json={"admin": False}), 409)
        problem(admin.delete(f"{API}/users/{user['id']}"), 409)


def test_signing_in_and_out(server, new_user):
    _, email = new_user()
    client = new_client(server)
    wrong = problem(sign_in(client, email, "not the password"), 401)
    assert problem(sign_in(client, "nobody@example.com"), 401) == wrong
    cookie = sign_in(client, email.upper()).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert get(client, "/session")["user"]["email"] == email

    copied = new_client(server)
    copied.cookies.update(client.cookies)
    client.delete(f"{API}/session")
    problem(copied.get(f"{API}/runs"), 401)


def test_a_cookie_alone_changes_nothing(new_user):
    client, _ = new_user()
    url, body = f"{API}/projects", {"name": "forged"}
    problem(client.post(url, json=body, headers={"Origin": "https://elsewhere.example"}), 403)
    del client.headers["X-Requested-With"]
    assert "X-Requested-With" in problem(client.post(url, json=body), 403)
    assert get(client, "/projects")["items"] == []


def test_guessing_is_throttled_until_a_reset(server, new_user):
    old_client, email = new_user()
    client = new_client(server)
    for attempt in range(10):
        problem(sign_in(client, email, "a wrong guess", f"192.0.2.{10 + attempt}"), 401)
    problem(sign_in(client, email), 429)

    token = from_the_cli(server, links.reset_path, email).rpartition("/")[2]
    reset = {"token": token, "password": "a new password"}
    problem(client.post(f"{API}/password-resets", json=reset | {"password": "short"}), 422)
    post(client, "/password-resets", reset)
    problem(client.post(f"{API}/password-resets", json=reset), 404)
    problem(old_client.get(f"{API}/runs"), 401)
    assert sign_in(new_client(server), email, "a new password").status_code == 200


def test_changing_a_password_needs_the_current_one(server, new_user):
    client, email = new_user()
    url, change = f"{API}/account/password", {"password": "another password"}
    problem(client.put(url, json=change | {"current": "wrong"}), 403)
    client.put(url, json=change | {"current": PASSWORD}).raise_for_status()
    get(client, "/runs")
    problem(sign_in(new_client(server), email), 401)


def test_an_invitation_works_once_for_its_address_and_project(server, admin):
    invitation = post(admin, "/invitations", {"email": "bo@example.com", "project": "default"})
    token = invitation["url"].removeprefix(f"{server.url}/invite/")
    account = {"token": token, "email": "eve@example.com", "name": "Eve", "password": PASSWORD}
    problem(server.client.post(f"{API}/accounts", json=account), 422)
    bo = join(server, invitation["url"], "bo@example.com")
    assert [project["name"] for project in get(bo, "/projects")["items"]] == ["default"]
    problem(server.client.post(f"{API}/accounts", json=account), 404)

    withdrawn = post(admin, "/invitations", {})
    admin.delete(f"{API}/invitations/{withdrawn['id']}").raise_for_status()
    problem(server.client.get(f"{API}/account-links/{withdrawn['url'][-32:]}"), 404)


def test_an_existing_account_accepts_an_invitation_once(admin, new_user):
    (invited, email), (other, _) = new_user(), new_user()
    invitation = post(admin, "/invitations", {"email": email, "project": "default"})
    url, body = f"{API}/account/invitations", {"token": invitation["url"].rpartition("/")[2]}
    assert email in problem(other.post(url, json=body), 422)
    assert invited.post(url, json=body).json()["admin"] is False
    assert [project["name"] for project in get(invited, "/projects")["items"]] == ["default"]
    problem(invited.post(url, json=body), 404)


def test_the_life_of_a_project(server, admin, new_user):
    (owner, owner_email), (guest, guest_email) = new_user(), new_user()
    assert "no project" in problem(post_run(owner, {"a.json": "1"}), 422)
    project = f"/projects/{post(owner, '/projects', {'name': 'Shop'})['id']}"
    problem(guest.post(f"{API}/projects", json={"name": "shop"}), 409)

    made = post(owner, f"{project}/keys", {"name": "CI"})
    key = new_client(server, made["key"])
    run = submit(key)
    assert run["project"] == "Shop"
    [listed] = get(owner, f"{project}/keys")["items"]
    assert listed["key"] is None and listed["last_used_at"] is not None
    with psycopg.connect(server.database_url) as connection:
        stored = str(connection.execute("SELECT * FROM api_keys, users, sign_ins").fetchall())
    assert made["key"] not in stored and PASSWORD not in stored and "$argon2id$" in stored
    assert owner.cookies["payloadbench_session"] not in stored
    owner.delete(f"{API}{project}/keys/{made['id']}").raise_for_status()
    assert "revoked" in problem(key.get(f"{API}/runs"), 401)

    guest_id = post(owner, f"{project}/members", {"email": guest_email})["id"]
    get(guest, f"/runs/{run['id']}")
    owner.delete(f"{API}{project}/members/{guest_id}").raise_for_status()
    problem(guest.get(f"{API}/runs/{run['id']}"), 404)
    [last] = get(owner, f"{project}/members")["items"]
    assert last["email"] == owner_email
    problem(owner.delete(f"{API}{project}/members/{last['id']}"), 409)

    admin.delete(f"{API}/users/{last['id']}").raise_for_status()
    problem(owner.get(f"{API}/runs"), 401)
    get(admin, f"/runs/{run['id']}")
    admin.delete(API + project).raise_for_status()
    problem(admin.get(f"{API}/runs/{run['id']}"), 404)


def test_operators_see_workers_and_metrics(server, admin):
    workers = get(admin, "/workers")
    assert "python" in workers["items"][0]["runtimes"]
    assert [queue["name"] for queue in workers["queues"]] == ["prepare", "measure"]
    metrics = new_client(server, "scrape-me").get(f"{API}/metrics").text
    assert 'payloadbench_workers{queue="measure"} 1.0' in metrics
    assert 'payloadbench_request_seconds_count{method="GET",route="list_workers"' in metrics
