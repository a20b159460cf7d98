"""Signing in and out, joining by link, and passwords."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from payloadbench.settings import Settings
from payloadbench.store import accounts, links, passwords
from payloadbench.store.database import Database
from payloadbench.store.errors import ConflictError
from payloadbench.store.tables.access import UserRow
from payloadbench_api.access.callers import COOKIE, MaybeCaller
from payloadbench_api.access.rules import PUBLIC, Person
from payloadbench_api.access.site import CurrentSite, Site
from payloadbench_api.accounts.schemas import (
    Acceptance,
    AccountLink,
    NewAccount,
    PasswordChange,
    PasswordReset,
    SessionInfo,
    SignIn,
    User,
)
from payloadbench_api.context import Config, Db
from payloadbench_api.problems import ForbiddenError, UnauthenticatedError

router = APIRouter(tags=["Accounts"])


@router.get("/session", dependencies=[PUBLIC])
def get_session(caller: MaybeCaller, db: Db, site: CurrentSite) -> SessionInfo:
    """The mode, and who is signed in."""
    with db.begin() as session:
        user = accounts.get_user(session, caller.user_id) if caller and caller.user_id else None
        return SessionInfo(
            mode="local" if site.local else "server",
            user=User.model_validate(user) if user else None,
            needs_setup=not site.local and not accounts.accounts_exist(session),
        )


@router.post("/session", dependencies=[PUBLIC])
def sign_in(body: SignIn, response: Response, db: Db, settings: Config, site: CurrentSite) -> User:
    user = _authenticate(db, site, body.email, body.password)
    if user is None:
        raise UnauthenticatedError("Could not sign in", "The email address or password is wrong.")
    with db.begin() as session:
        passwords.forget_attempts(session, user.email)
        return _begin_sign_in(session, user, response, settings, site)


@router.delete("/session", status_code=204, dependencies=[PUBLIC])
def sign_out(request: Request, response: Response, db: Db) -> None:
    with db.begin() as session:
        accounts.sign_out(session, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)


@router.get("/account-links/{token}", dependencies=[PUBLIC])
def get_account_link(token: str, db: Db) -> AccountLink:
    """What a set-up, invitation or reset link is for. This does not use it up."""
    with db.begin() as session:
        return AccountLink.model_validate(links.get_link(session, token))


@router.post("/accounts", status_code=201, dependencies=[PUBLIC])
def create_account(
    body: NewAccount, response: Response, db: Db, settings: Config, site: CurrentSite
) -> User:
    """Use a set-up or invitation link, and sign in."""
    password_hash = _hash_for_link(db, body.token, body.password)
    with db.begin() as session:
        user = links.join(session, body.token, body.email, body.name, password_hash)
        return _begin_sign_in(session, user, response, settings, site)


@router.post("/account/invitations")
def accept_invitation(caller: Person, body: Acceptance, db: Db) -> User:
    """Use an invitation link for the account that you already have."""
    if caller.user_id is None:
        raise ConflictError("There is no account", "Local mode has no invitations.")
    with db.begin() as session:
        user = accounts.get_user(session, caller.user_id)
        links.accept(session, body.token, user)
        return User.model_validate(user)


@router.post("/password-resets", dependencies=[PUBLIC])
def reset_password(
    body: PasswordReset, response: Response, db: Db, settings: Config, site: CurrentSite
) -> User:
    """Use a reset link, and sign in. Ends every other sign-in."""
    password_hash = _hash_for_link(db, body.token, body.password)
    with db.begin() as session:
        user = links.reset_password(session, body.token, password_hash)
        return _begin_sign_in(session, user, response, settings, site)


@router.put("/account/password")
def change_password(
    caller: Person,
    body: PasswordChange,
    response: Response,
    db: Db,
    settings: Config,
    site: CurrentSite,
) -> User:
    """Ends every other sign-in."""
    if caller.user_id is None:
        raise ConflictError("There is no account", "Local mode has no passwords.")
    with db.begin() as session:
        email = accounts.get_user(session, caller.user_id).email
    if _authenticate(db, site, email, body.current) is None:
        raise ForbiddenError("Could not change the password", "The current password is wrong.")
    password_hash = passwords.hash_password(body.password)
    with db.begin() as session:
        user = accounts.get_user(session, caller.user_id)
        accounts.set_password(session, user, password_hash)
        return _begin_sign_in(session, user, response, settings, site)


def _authenticate(db: Database, site: Site, email: str, password: str) -> UserRow | None:
    with db.begin() as session:
        passwords.count_attempt(session, email, site.client_address)
        user = accounts.find_user(session, email)
    matches = passwords.password_matches(user.password_hash if user else None, password)
    return user if matches else None


def _hash_for_link(db: Database, token: str, password: str) -> str:
    """Hashing is costly, so strangers without a link do not get that far."""
    with db.begin() as session:
        links.get_link(session, token)
    return passwords.hash_password(password)


def _begin_sign_in(
    session: Session, user: UserRow, response: Response, settings: Settings, site: Site
) -> User:
    life = timedelta(days=settings.sign_in_days)
    response.set_cookie(
        COOKIE,
        accounts.sign_in(session, user, life),
        max_age=int(life.total_seconds()),
        secure=site.url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return User.model_validate(user)
