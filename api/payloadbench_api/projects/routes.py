"""Every member of a project may do all of this."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from payloadbench.store import accounts, keys, projects
from payloadbench_api.access.rules import MemberOrKey, Person, ProjectId
from payloadbench_api.accounts.schemas import Email, User
from payloadbench_api.context import Db
from payloadbench_api.schemas import Body, FromRow, Label, Page

router = APIRouter(prefix="/projects", tags=["Projects"])


class Named(Body):
    name: Label


class NewMember(Body):
    email: Email


class Project(FromRow):
    id: str
    name: str
    created_at: datetime


class Key(FromRow):
    id: str
    name: str
    prefix: str
    created_at: datetime
    last_used_at: datetime | None
    key: str | None = Field(None, description="Given only when the key is made.")


@router.get("")
def list_projects(caller: MemberOrKey, db: Db) -> Page[Project]:
    with db.begin() as session:
        found = projects.list_projects(session, caller.project_ids)
    return Page(items=[Project.model_validate(project) for project in found])


@router.post("", status_code=201)
def create_project(caller: Person, body: Named, db: Db) -> Project:
    with db.begin() as session:
        project = projects.create_project(session, body.name)
        if caller.user_id:
            projects.add_member(session, project.id, caller.user_id)
        return Project.model_validate(project)


@router.patch("/{project}")
def rename_project(project_id: ProjectId, body: Named, db: Db) -> Project:
    with db.begin() as session:
        return Project.model_validate(projects.rename_project(session, project_id, body.name))


@router.delete("/{project}", status_code=204)
def delete_project(project_id: ProjectId, db: Db) -> None:
    """With all its runs and keys."""
    with db.begin() as session:
        projects.delete_project(session, project_id)


@router.get("/{project}/members")
def list_members(project_id: ProjectId, db: Db) -> Page[User]:
    with db.begin() as session:
        return Page(items=list(map(User.model_validate, projects.members_of(session, project_id))))


@router.post("/{project}/members", status_code=201)
def add_member(project_id: ProjectId, body: NewMember, db: Db) -> User:
    """Someone who already has an account."""
    with db.begin() as session:
        user = accounts.user_by_email(session, body.email)
        projects.add_member(session, project_id, user.id)
        return User.model_validate(user)


@router.delete("/{project}/members/{user}", status_code=204)
def remove_member(project_id: ProjectId, user: str, db: Db) -> None:
    with db.begin() as session:
        projects.remove_member(session, project_id, user)


@router.get("/{project}/keys")
def list_keys(project_id: ProjectId, db: Db) -> Page[Key]:
    with db.begin() as session:
        return Page(items=[Key.model_validate(key) for key in keys.keys_of(session, project_id)])


@router.post("/{project}/keys", status_code=201)
def create_key(project_id: ProjectId, body: Named, db: Db) -> Key:
    with db.begin() as session:
        row, secret = keys.create_key(session, project_id, body.name)
        return Key.model_validate(row).model_copy(update={"key": secret})


@router.delete("/{project}/keys/{key}", status_code=204)
def revoke_key(project_id: ProjectId, key: str, db: Db) -> None:
    with db.begin() as session:
        keys.revoke_key(session, project_id, key)
