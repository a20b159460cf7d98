"""Projects, their members and their keys."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from payloadbench.store import accounts, grants, keys, projects
from payloadbench.store.tables.access import ProjectRow, Role, UserRow
from payloadbench_api.access.rules import (
    LeftProjectId,
    MemberOrKey,
    OwnedProjectId,
    Person,
    ProjectId,
    ViewedProjectId,
)
from payloadbench_api.accounts.schemas import Email, User
from payloadbench_api.context import Db
from payloadbench_api.projects.grants import Grant, Revoke, list_grants
from payloadbench_api.schemas import Body, FromRow, Label, MadeBy, Page

router = APIRouter(prefix="/projects", tags=["Projects"])


class Named(Body):
    name: Label


class NewMember(Body):
    email: Email
    role: Role = "member"


class MemberChange(Body):
    role: Role


class Member(User):
    role: Role


class Project(FromRow):
    id: str
    name: str
    created_at: datetime
    role: Role = Field(description="Yours. An API key counts as a member.")


class Key(FromRow):
    id: str
    name: str
    prefix: str
    created_at: datetime
    last_used_at: datetime | None
    made_by: MadeBy
    key: str | None = Field(None, description="Given only when the key is made.")


@router.get("")
def list_projects(caller: MemberOrKey, db: Db) -> Page[Project]:
    with db.begin() as session:
        found = projects.list_projects(session, caller.project_ids)
    return Page(items=[_project(project, caller.role_in(project.id)) for project in found])


@router.post("", status_code=201)
def create_project(caller: Person, body: Named, db: Db) -> Project:
    with db.begin() as session:
        project = projects.create_project(session, body.name)
        if caller.user_id:
            projects.add_member(session, project.id, caller.user_id)
        return _project(project, "owner")


@router.patch("/{project}")
def rename_project(project_id: OwnedProjectId, body: Named, db: Db) -> Project:
    with db.begin() as session:
        return _project(projects.rename_project(session, project_id, body.name), "owner")


@router.delete("/{project}", status_code=204)
def delete_project(project_id: OwnedProjectId, db: Db) -> None:
    """With all its runs and keys."""
    with db.begin() as session:
        projects.delete_project(session, project_id)


@router.get("/{project}/members")
def list_members(project_id: ViewedProjectId, db: Db) -> Page[Member]:
    with db.begin() as session:
        roles, users = (
            projects.roles_in(session, project_id),
            projects.members_of(session, project_id),
        )
    return Page(items=[_member(user, roles[user.id]) for user in users if user.id in roles])


@router.post("/{project}/members", status_code=201)
def add_member(project_id: OwnedProjectId, body: NewMember, db: Db) -> Member:
    """Someone who already has an account. One who is in the project keeps their role."""
    with db.begin() as session:
        user = accounts.user_by_email(session, body.email)
        projects.add_member(session, project_id, user.id, body.role)
        return _member(user, projects.roles_in(session, project_id).get(user.id, body.role))


@router.patch("/{project}/members/{user}")
def change_member(
    project_id: OwnedProjectId, user: str, body: MemberChange, db: Db, revoke: Revoke = False
) -> Member:
    with db.begin() as session:
        projects.set_role(session, project_id, user, body.role)
        if revoke:
            grants.revoke_grants(session, user, project_id)
        return _member(accounts.get_user(session, user), body.role)


@router.get("/{project}/members/{user}/grants")
def list_member_grants(project_id: LeftProjectId, user: str, caller: Person, db: Db) -> Page[Grant]:
    """The keys, shares and device links that they made in this project."""
    return list_grants(db, caller, user, project_id)


@router.delete("/{project}/members/{user}", status_code=204)
def remove_member(project_id: LeftProjectId, user: str, db: Db, revoke: Revoke = False) -> None:
    with db.begin() as session:
        projects.remove_member(session, project_id, user)
        if revoke:
            grants.revoke_grants(session, user, project_id)


@router.get("/{project}/keys")
def list_keys(project_id: ProjectId, db: Db) -> Page[Key]:
    with db.begin() as session:
        return Page(items=[Key.model_validate(key) for key in keys.keys_of(session, project_id)])


@router.post("/{project}/keys", status_code=201)
def create_key(project_id: ProjectId, body: Named, caller: Person, db: Db) -> Key:
    with db.begin() as session:
        row, secret = keys.create_key(session, project_id, body.name, caller.maker)
        return Key.model_validate(row).model_copy(update={"key": secret})


@router.delete("/{project}/keys/{key}", status_code=204)
def revoke_key(project_id: ProjectId, key: str, db: Db) -> None:
    with db.begin() as session:
        keys.revoke_key(session, project_id, key)


def _project(row: ProjectRow, role: Role) -> Project:
    return Project(id=row.id, name=row.name, created_at=row.created_at, role=role)


def _member(user: UserRow, role: Role) -> Member:
    return Member(**User.model_validate(user).model_dump(), role=role)
