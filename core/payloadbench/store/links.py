"""One-time links: for the first administrator, for invitations and for password resets."""

from datetime import timedelta

from sqlalchemy import delete, false, func, select
from sqlalchemy.orm import Session

from payloadbench.errors import InputError
from payloadbench.store import accounts, projects
from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.access import LinkKind, LinkRow, UserRow
from payloadbench.store.tokens import digest, new_token

_LIFE: dict[LinkKind, timedelta] = {
    "setup": timedelta(days=7),
    "invite": timedelta(days=7),
    "reset": timedelta(days=1),
}


def setup_path(session: Session) -> str | None:
    """The page that makes the first administrator, or None once an account exists."""
    return None if accounts.accounts_exist(session) else issue(session, LinkRow(kind="setup"))


def reset_path(session: Session, email: str) -> str:
    """The page on which an account's owner chooses a new password."""
    user = accounts.user_by_email(session, email.strip().lower())
    return issue(session, LinkRow(kind="reset", email=user.email))


def issue(session: Session, link: LinkRow) -> str:
    """Store the link, and return the path of its page."""
    token = new_token()
    link.digest, link.expires_at = digest(token), func.now() + _LIFE[link.kind]
    session.add(link)
    session.flush()
    return f"/{link.kind}/{token}"


def get_link(session: Session, token: str, *kinds: LinkKind) -> LinkRow:
    valid = (LinkRow.digest == digest(token)) & (LinkRow.expires_at > func.now())
    link = session.scalar(select(LinkRow).where(valid))
    if link is None or (kinds and link.kind not in kinds):
        raise NotFoundError("This link was used already, has expired, or never existed.")
    return link


def open_invitations(session: Session) -> list[LinkRow]:
    query = select(LinkRow).filter_by(kind="invite").where(LinkRow.expires_at > func.now())
    return list(session.scalars(query.order_by(LinkRow.created_at)))


def revoke_invitation(session: Session, link_id: str) -> None:
    revoked = delete(LinkRow).filter_by(kind="invite", id=link_id).returning(LinkRow.id)
    if session.scalar(revoked) is None:
        raise NotFoundError("There is no such invitation.")


def join(session: Session, token: str, email: str, name: str, password_hash: str) -> UserRow:
    """Make an account. The first takes over every project that local mode left."""
    link = _spend(session, token, "setup", "invite")
    first = link.kind == "setup"
    _check_address(link, email)
    user = accounts.create_user(session, email, name, password_hash, admin=first)
    _grant(session, link, user)
    if first:
        session.execute(delete(LinkRow).filter_by(kind="setup"))
        projects.ensure_project(session, projects.DEFAULT_PROJECT)
        for project in projects.list_projects(session, None):
            projects.add_member(session, project.id, user.id)
    return user


def accept(session: Session, token: str, user: UserRow) -> None:
    """Give an existing account what an invitation offers."""
    link = _spend(session, token, "invite")
    _check_address(link, user.email)
    _grant(session, link, user)


def _check_address(link: LinkRow, email: str) -> None:
    if link.email not in (None, email):
        raise InputError("Another address was invited", f"This link is for {link.email}.")


def _grant(session: Session, link: LinkRow, user: UserRow) -> None:
    user.admin |= link.admin
    if link.project_id:
        projects.add_member(session, link.project_id, user.id, link.role)


def reset_password(session: Session, token: str, password_hash: str) -> UserRow:
    user = accounts.user_by_email(session, _spend(session, token, "reset").email or "")
    accounts.set_password(session, user, password_hash)
    return user


def _spend(session: Session, token: str, *kinds: LinkKind) -> LinkRow:
    # One at a time, so that neither one link nor two set-up links can be used twice at once.
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext("account links"))))
    # One may have been made just as its maker lost the right.
    projects.end_invitations(session, of_unknown_makers=false())
    link = get_link(session, token, *kinds)
    session.delete(link)
    session.flush()
    return link
