"""Inviting people and managing their accounts."""

from fastapi import APIRouter

from payloadbench.store import accounts, grants, links
from payloadbench.store.errors import ConflictError
from payloadbench.store.tables.access import LinkRow
from payloadbench_api.access.rules import Administrator
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.accounts.schemas import Invitation, NewInvitation, User, UserChange
from payloadbench_api.context import Db
from payloadbench_api.projects.grants import Grant, Revoke, list_grants
from payloadbench_api.schemas import Page

router = APIRouter(tags=["Accounts"])


@router.get("/users")
def list_users(_: Administrator, db: Db) -> Page[User]:
    with db.begin() as session:
        return Page(items=[User.model_validate(user) for user in accounts.list_users(session)])


@router.patch("/users/{user}")
def change_user(_: Administrator, user: str, body: UserChange, db: Db) -> User:
    with db.begin() as session:
        found = accounts.get_user(session, user)
        accounts.set_admin(session, found, body.admin)
        return User.model_validate(found)


@router.get("/users/{user}/grants")
def list_user_grants(caller: Administrator, user: str, db: Db) -> Page[Grant]:
    """The keys, shares and device links that they made."""
    return list_grants(db, caller, user, None)


@router.delete("/users/{user}", status_code=204)
def delete_user(caller: Administrator, user: str, db: Db, revoke: Revoke = False) -> None:
    """Their invitations end. A project that has no other owner or member passes to you."""
    with db.begin() as session:
        if revoke:
            grants.revoke_grants(session, user, None)
        accounts.delete_user(session, accounts.get_user(session, user), caller.user_id or "")


@router.get("/invitations")
def list_invitations(_: Administrator, db: Db) -> Page[Invitation]:
    with db.begin() as session:
        return Page(items=list(map(Invitation.model_validate, links.open_invitations(session))))


@router.post("/invitations", status_code=201)
def invite(caller: Administrator, body: NewInvitation, db: Db, site: CurrentSite) -> Invitation:
    """A one-time link for you to pass on. It ends if you lose the right to make it."""
    if site.local:
        raise ConflictError(
            "Local mode has no accounts",
            "Start with --host or set PAYLOADBENCH_PUBLIC_URL, and use the link that is printed.",
        )
    with db.begin() as session:
        project_id = caller.project_to_file_in(session, body.project) if body.project else None
        if project_id:
            caller.require(project_id, "owner")
        link = LinkRow(kind="invite", email=body.email, admin=body.admin, project_id=project_id)
        link.role, (link.maker_id, link.made_by) = body.role, caller.maker
        url = site.url + links.issue(session, link)
        return Invitation.model_validate(link).model_copy(update={"url": url})


@router.delete("/invitations/{invitation}", status_code=204)
def revoke_invitation(_: Administrator, invitation: str, db: Db) -> None:
    with db.begin() as session:
        links.revoke_invitation(session, invitation)
