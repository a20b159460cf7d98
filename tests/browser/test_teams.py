"""A team's first day on a shared server, in the pages."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.api import API, PASSWORD, new_client, post, run_to_end
from tests.support.pages import assert_usable, chart
from tests.support.stack import run_cli

pytestmark = pytest.mark.slow

ADMIN = "admin@example.com"


@pytest.fixture(scope="module")
def web_stack(light_stack):
    with light_stack(web=True, env={"PAYLOADBENCH_PUBLIC_URL": "{url}"}) as stack:
        yield stack


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, **fields):
    for label, text in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(text)


def create_account(page, link, email):
    page.goto(link)
    fill(page, Name=email.partition("@")[0], Email=email, Password=PASSWORD)
    assert_usable(page)
    click(page, "Create account")
    expect(page.get_by_role("button", name="Account")).to_be_visible()


def create_project_and_key(page):
    page.get_by_role("link", name="Projects").click()
    fill(page, Name_of_a_new_project="shop")
    assert_usable(page)
    click(page, "Create project")
    fill(page, Name_of_a_new_key="CI")
    click(page, "Create key")
    expect(page.get_by_role("table", name="API keys")).to_contain_text("Never")
    assert_usable(page)
    return page.get_by_role("textbox", name="API key").input_value()


def see_history_and_gate(page, ci):
    def commit(name, document):
        payloads = {"order.json": json.dumps(document)}
        return run_to_end(ci, payloads, name="order", branch="main", commit=name * 40)

    base, _ = commit("a", {"id": 1}), commit("b", {"id": 2})
    head = commit("c", {"id": 3, "note": "x" * 90})
    gate = post(ci, f"/runs/{head['id']}/gate", {"base": base["id"]})
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="order", exact=True).click()
    rows = page.get_by_role("table", name="Runs of this series").locator("tbody tr")
    expect(rows).to_have_count(3)
    expect(rows.first).to_contain_text("+100 B")
    expect(rows.nth(1)).to_contain_text("None")
    expect(chart(page, "Size over time").get_by_text("Δ")).to_have_count(1)
    assert_usable(page)
    page.get_by_role("link", name="ccccccc").click()
    card = page.get_by_role("region", name="Gate")
    for text in ("Failed", gate["baseline_note"], "note (new, +99 B)"):
        expect(card).to_contain_text(text)
    assert_usable(page)


def invite_a_viewer(page, stranger):
    page.get_by_role("link", name="People").click()
    page.get_by_label("Joins the project").select_option("shop")
    page.get_by_label("As", exact=True).select_option("viewer")
    click(page, "Create invitation")
    link = page.get_by_role("textbox", name="Invitation link").input_value()
    assert_usable(page)
    create_account(stranger, link, "member@example.com")
    stranger.get_by_role("link", name="Projects").click()
    expect(stranger.get_by_role("link", name="shop", exact=True)).to_be_visible()
    expect(stranger.get_by_role("link", name="People")).to_have_count(0)
    stranger.get_by_role("link", name="Runs of shop").click()
    stranger.get_by_role("link", name="order", exact=True).first.click()
    expect(stranger.get_by_role("heading", name="Method")).to_be_visible()
    expect(stranger.get_by_role("button", name="Export")).to_be_visible()
    expect(stranger.get_by_role("button", name="Share", exact=True)).to_have_count(0)
    stranger.goto(link)
    expect(stranger.get_by_role("heading", name="This link does not work")).to_be_visible()


def invite_an_existing_account(page, stranger):
    page.get_by_role("link", name="People").click()
    fill(page, **{"Only for this email (optional)": "member@example.com"})
    page.get_by_role("region", name="Invitations").get_by_label("Administrator").check()
    with page.expect_response(lambda reply: reply.request.method == "POST") as made:
        click(page, "Create invitation")
    stranger.context.clear_cookies()
    stranger.goto(made.value.json()["url"])
    stranger.get_by_role("link", name="I already have an account").click()
    stranger.wait_for_url("**/sign-in?*")
    fill(stranger, Email="member@example.com", Password="another long password")
    click(stranger, "Sign in")
    click(stranger, "Accept the invitation")
    expect(stranger.get_by_role("link", name="People")).to_be_visible()


def reset_a_password(stranger, stack):
    click(stranger, "Account")
    stranger.get_by_role("menuitem", name="Sign out").click()
    stranger.wait_for_url("**/sign-in")
    env = {"DATABASE_URL": stack.database_url, "PAYLOADBENCH_PUBLIC_URL": stack.url}
    stranger.goto(run_cli("reset-password", "member@example.com", env=env).stdout.strip())
    fill(stranger, New_password="another long password")
    click(stranger, "Set password")
    expect(stranger.get_by_role("button", name="Account")).to_be_visible()
    stranger.context.clear_cookies()
    stranger.goto(f"{stack.url}/workers")
    fill(stranger, Email="member@example.com", Password=PASSWORD)
    click(stranger, "Sign in")
    expect(stranger.get_by_role("main").get_by_role("alert")).to_be_visible()
    assert_usable(stranger)
    fill(stranger, Password="another long password")
    click(stranger, "Sign in")
    expect(stranger.get_by_role("table", name="Workers")).to_contain_text("python")
    assert_usable(stranger)


def promote_and_remove(page, stranger):
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        page.get_by_label("Role of member@example.com").select_option("member")
    stranger.goto(page.url)
    fill(stranger, Name_of_a_new_key="Laptop")
    click(stranger, "Create key")
    expect(stranger.get_by_role("table", name="API keys")).to_contain_text("member@example.com")
    expect(stranger.get_by_role("button", name=f"Remove {ADMIN}")).to_have_count(0)
    click(page, "Remove member@example.com")
    expect(page.get_by_role("dialog")).to_contain_text("API key: Laptop")
    page.get_by_label("Revoke them too").check()
    assert_usable(page)
    click(page, "Remove")
    expect(page.get_by_role("table", name="Members")).not_to_contain_text("member@example.com")


def test_from_set_up_to_a_revoked_key(page, stranger, web_stack):
    create_account(page, web_stack.setup_url, ADMIN)
    ci = new_client(web_stack, bearer=create_project_and_key(page))
    project_page = page.url
    see_history_and_gate(page, ci)
    invite_a_viewer(page, stranger)
    stranger.goto(web_stack.url)
    reset_a_password(stranger, web_stack)
    page.goto(project_page)
    expect(page.get_by_role("table", name="Members")).to_contain_text("member@example.com")
    promote_and_remove(page, stranger)
    invite_an_existing_account(page, stranger)
    page.goto(project_page)
    click(page, "Revoke CI")
    click(page, "Revoke")
    expect(page.get_by_text("No keys")).to_be_visible()
    assert ci.get(f"{API}/runs").status_code == 401
