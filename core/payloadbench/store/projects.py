"""Projects and their members."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, exists, func, literal, or_, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.runs import delete_runs
from payloadbench.store.tables.access import LinkRow, MemberRow, ProjectRow, Role, UserRow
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
    return tuple(roles_of(session, user_id))


def roles_of(session: Session, user_id: str) -> dict[str, Role]:
    """By project, in the order in which they were joined."""
    query = select(MemberRow).filter_by(user_id=user_id)
    found = session.scalars(query.order_by(MemberRow.created_at, MemberRow.project_id))
    return {member.project_id: member.role for member in found}


def roles_in(session: Session, project_id: str, *, lock: bool = False) -> dict[str, Role]:
    """By user, in the order in which they joined."""
    query = select(MemberRow.user_id, MemberRow.role).filter_by(project_id=project_id)
    query = query.order_by(MemberRow.created_at, MemberRow.user_id)
    rows = session.execute(query.with_for_update() if lock else query)
    return {row.user_id: row.role for row in rows}


def members_of(session: Session, project_id: str) -> list[UserRow]:
    query = select(UserRow).join(MemberRow).where(MemberRow.project_id == project_id)
    return list(session.scalars(query.order_by(UserRow.email)))


def add_member(session: Session, project_id: str, user_id: str, role: Role = "owner") -> None:
    """Someone who is a member already keeps their role."""
    member = insert(MemberRow).values(project_id=project_id, user_id=user_id, role=role)
    session.execute(member.on_conflict_do_nothing())


def remove_member(session: Session, project_id: str, user_id: str) -> None:
    set_role(session, project_id, user_id, "viewer")
    session.execute(delete(MemberRow).filter_by(project_id=project_id, user_id=user_id))


def set_role(session: Session, project_id: str, user_id: str, role: Role) -> None:
    roles = roles_in(session, project_id, lock=True)
    if user_id not in roles:
        raise NotFoundError("The project has no such member.")
    if "owner" not in (roles | {user_id: role}).values():
        raise ConflictError(
            "A project needs an owner", "Make someone else an owner first, or delete the project."
        )
    session.execute(
        update(MemberRow).filter_by(project_id=project_id, user_id=user_id).values(role=role)
    )
    if roles[user_id] == "owner" != role:
        end_invitations(session, of_unknown_makers=LinkRow.project_id == project_id)


def end_invitations(session: Session, of_unknown_makers: ColumnElement[bool]) -> None:
    """Those whose maker could no longer make them. The first release did not record makers."""
    is_admin = exists().where(UserRow.id == LinkRow.maker_id, UserRow.admin)
    owns = exists().where(
        MemberRow.user_id == LinkRow.maker_id,
        MemberRow.project_id == LinkRow.project_id,
        MemberRow.role == "owner",
    )
    backed = is_admin & (LinkRow.project_id.is_(None) | owns)
    ended = ~backed & (LinkRow.maker_id.is_not(None) | of_unknown_makers)
    session.execute(delete(LinkRow).where(LinkRow.kind == "invite", ended))


def _insert(session: Session, name: str) -> ProjectRow | None:
    row = insert(ProjectRow).values(name=name).on_conflict_do_nothing()
    return session.scalar(row.returning(ProjectRow))


def _name_taken(name: str) -> ConflictError:
    return ConflictError("The name is taken", f"There already is a project named {name!r}.")
