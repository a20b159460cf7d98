"""Projects and their members."""

from collections.abc import Collection

from sqlalchemy import delete, func, literal, or_, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.runs import delete_runs
from payloadbench.store.tables.access import MemberRow, ProjectRow, UserRow
from payloadbench.store.tables.base import AnyText
from payloadbench.store.tables.runs import RunRow

DEFAULT_PROJECT = "default"


def find_project(session: Session, name_or_id: str) -> ProjectRow | None:
    named = func.lower(ProjectRow.name) == func.lower(literal(name_or_id, AnyText))
    query = select(ProjectRow).where(or_(ProjectRow.id == name_or_id, named))
    return session.scalar(query.order_by((ProjectRow.id == name_or_id).desc()).limit(1))


def missing_project(name_or_id: str) -> NotFoundError:
    return NotFoundError(f"There is no project {name_or_id!r}.")


def create_project(session: Session, name: str) -> ProjectRow:
    project = _insert(session, name)
    if project is None:
        raise _name_taken(name)
    return project


def ensure_project(session: Session, name: str) -> ProjectRow:
    # The second look finds one that someone else made meanwhile.
    project = find_project(session, name) or _insert(session, name) or find_project(session, name)
    if project is None:
        raise missing_project(name)
    return project


def rename_project(session: Session, project_id: str, name: str) -> ProjectRow:
    project = session.get_one(ProjectRow, project_id)
    if find_project(session, name) not in (None, project):
        raise _name_taken(name)
    project.name = name
    return project


def list_projects(session: Session, project_ids: Collection[str] | None) -> list[ProjectRow]:
    query = select(ProjectRow).order_by(ProjectRow.created_at, ProjectRow.name)
    if project_ids is not None:
        query = query.where(ProjectRow.id.in_(project_ids))
    return list(session.scalars(query))


def delete_project(session: Session, project_id: str) -> None:
    batch = select(RunRow.id).filter_by(project_id=project_id).limit(1000)
    while run_ids := session.scalars(batch).all():
        delete_runs(session, run_ids)
    session.execute(delete(ProjectRow).filter_by(id=project_id))


def projects_of(session: Session, user_id: str) -> tuple[str, ...]:
    """In the order in which they were joined."""
    query = select(MemberRow.project_id).filter_by(user_id=user_id)
    return tuple(session.scalars(query.order_by(MemberRow.created_at, MemberRow.project_id)))


def members_of(session: Session, project_id: str) -> list[UserRow]:
    query = select(UserRow).join(MemberRow).where(MemberRow.project_id == project_id)
    return list(session.scalars(query.order_by(UserRow.email)))


def add_member(session: Session, project_id: str, user_id: str) -> None:
    member = insert(MemberRow).values(project_id=project_id, user_id=user_id)
    session.execute(member.on_conflict_do_nothing())


def remove_member(session: Session, project_id: str, user_id: str) -> None:
    query = select(MemberRow).filter_by(project_id=project_id).with_for_update()
    members = {member.user_id: member for member in session.scalars(query)}
    if user_id not in members:
        raise NotFoundError("The project has no such member.")
    if len(members) == 1:
        raise ConflictError(
            "A project needs a member", "Add someone else first, or delete the project."
        )
    session.delete(members[user_id])


def _insert(session: Session, name: str) -> ProjectRow | None:
    row = insert(ProjectRow).values(name=name).on_conflict_do_nothing()
    return session.scalar(row.returning(ProjectRow))


def _name_taken(name: str) -> ConflictError:
    return ConflictError("The name is taken", f"There already is a project named {name!r}.")
