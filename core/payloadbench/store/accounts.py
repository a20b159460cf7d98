"""Accounts and their sign-ins. Email addresses arrive here in lower case."""

from datetime import timedelta

from sqlalchemy import delete, exists, func, select, true
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from payloadbench.store import projects
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.passwords import forget_attempts
from payloadbench.store.tables.access import LinkRow, SignInRow, UserRow
from payloadbench.store.tokens import digest, new_token


def accounts_exist(session: Session) -> bool:
    """Never turns false again, because the last administrator cannot be removed."""
    return bool(session.scalar(select(exists().select_from(UserRow))))


def find_user(session: Session, email: str) -> UserRow | None:
    return session.scalar(select(UserRow).filter_by(email=email))


def user_by_email(session: Session, email: str) -> UserRow:
    user = find_user(session, email)
    if user is None:
        raise NotFoundError(f"There is no account for {email}.")
    return user


def get_user(session: Session, user_id: str) -> UserRow:
    user = session.get(UserRow, user_id)
    if user is None:
        raise NotFoundError("There is no such account.")
    return user


def list_users(session: Session) -> list[UserRow]:
    return list(session.scalars(select(UserRow).order_by(UserRow.email)))


def create_user(
    session: Session, email: str, name: str, password_hash: str, *, admin: bool
) -> UserRow:
    row = insert(UserRow).values(email=email, name=name, password_hash=password_hash, admin=admin)
    user: UserRow | None = session.scalar(row.on_conflict_do_nothing().returning(UserRow))
    if user is None:
        raise ConflictError("The account exists", f"{email} already has an account. Sign in.")
    return user


def set_password(session: Session, user: UserRow, password_hash: str) -> None:
    """Signs the user out everywhere, and voids their reset links."""
    user.password_hash = password_hash
    session.execute(delete(SignInRow).filter_by(user_id=user.id))
    session.execute(delete(LinkRow).filter_by(kind="reset", email=user.email))
    forget_attempts(session, user.email)


def set_admin(session: Session, user: UserRow, admin: bool) -> None:
    if user.admin and not admin:
        _keep_an_admin(session, user)
        user.admin = False
        projects.end_invitations(session, of_unknown_makers=true())
    user.admin = admin


def delete_user(session: Session, user: UserRow, heir_id: str) -> None:
    """A project that loses its last owner goes to its longest member, or else to the heir."""
    if user.id == heir_id:
        raise ConflictError("This is your own account", "Another administrator can remove it.")
    set_admin(session, user, False)
    for project_id in projects.projects_of(session, user.id):
        roles = projects.roles_in(session, project_id, lock=True)
        if [each for each, role in roles.items() if role == "owner"] == [user.id]:
            heir = next((each for each, role in roles.items() if role == "member"), heir_id)
            projects.add_member(session, project_id, heir)
            projects.set_role(session, project_id, heir, "owner")
    session.execute(delete(LinkRow).filter_by(email=user.email))
    session.delete(user)


def sign_in(session: Session, user: UserRow, life: timedelta) -> str:
    token = new_token()
    session.add(SignInRow(digest=digest(token), user_id=user.id, expires_at=func.now() + life))
    return token


def signed_in_user(session: Session, token: str) -> UserRow | None:
    valid = (SignInRow.digest == digest(token)) & (SignInRow.expires_at > func.now())
    return session.scalar(select(UserRow).join(SignInRow).where(valid))


def sign_out(session: Session, token: str) -> None:
    session.execute(delete(SignInRow).filter_by(digest=digest(token)))


def _keep_an_admin(session: Session, leaving: UserRow) -> None:
    admins = select(UserRow.id).filter_by(admin=True).order_by(UserRow.id).with_for_update()
    if session.scalars(admins).all() == [leaving.id]:
        raise ConflictError(
            "A server needs an administrator", "Make someone else an administrator first."
        )
