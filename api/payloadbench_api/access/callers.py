"""Telling who is asking: the local user, someone signed in, or an API key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.errors import InputError
from payloadbench.store import accounts, keys, projects
from payloadbench.store.runs import missing_run
from payloadbench.store.tables.access import NOBODY, ROLES, Maker, Role
from payloadbench.store.tables.runs import RunRow
from payloadbench_api.access.site import SAFE_METHODS, CurrentSite
from payloadbench_api.context import Db
from payloadbench_api.problems import ForbiddenError

COOKIE = "payloadbench_session"
CSRF_HEADER = "X-Requested-With"

_bearer = HTTPBearer(scheme_name="key", description="A project's API key.", auto_error=False)
_cookie = APIKeyCookie(
    name=COOKIE,
    scheme_name="cookie",
    description=f"Set by signing in. Requests that change anything also need {CSRF_HEADER}.",
    auto_error=False,
)


@dataclass(frozen=True)
class Caller:
    kind: Literal["local", "user", "key"]
    # None stands for all projects.
    project_ids: tuple[str, ...] | None = None
    user_id: str | None = None
    admin: bool = False
    # A user's, by project.
    roles: Mapping[str, Role] = field(default_factory=dict)
    maker: Maker = NOBODY

    def reaches(self, project_id: str) -> bool:
        return self.project_ids is None or project_id in self.project_ids

    def role_in(self, project_id: str) -> Role:
        """Of a project that the caller reaches."""
        if self.kind == "user":
            return self.roles[project_id]
        return "owner" if self.kind == "local" else "member"

    def holds(self, project_id: str, role: Role) -> bool:
        return self.reaches(project_id) and self.role_in(project_id) in ROLES[ROLES.index(role) :]

    def require(self, project_id: str, role: Role) -> None:
        if not self.holds(project_id, role):
            raise ForbiddenError(
                f"A {self.role_in(project_id)} of the project cannot do this",
                f"It takes the role of {role}. Ask one of the project's owners.",
            )

    def reaches_run(self, session: Session, run_id: str, role: Role = "viewer") -> bool:
        project_id = _project_of(session, run_id)
        return project_id is not None and self.holds(project_id, role)

    def check_runs(self, session: Session, run_ids: Sequence[str], role: Role = "viewer") -> None:
        """Another project's run is refused exactly as one that does not exist."""
        for run_id in run_ids:
            project_id = _project_of(session, run_id)
            if project_id is None or not self.reaches(project_id):
                raise missing_run(run_id)
            self.require(project_id, role)

    def projects_named(self, session: Session, name_or_id: str | None) -> tuple[str, ...] | None:
        """The projects to search: the one named, or else all that the caller reaches."""
        if name_or_id is None:
            return self.project_ids
        project = projects.find_project(session, name_or_id)
        if project is not None and self.reaches(project.id):
            return (project.id,)
        if self.kind == "local":
            # It comes into being with its first run.
            return ()
        raise projects.missing_project(name_or_id)

    def project_to_file_in(self, session: Session, name_or_id: str | None) -> str:
        if self.kind == "local":
            return projects.ensure_project(session, name_or_id or projects.DEFAULT_PROJECT).id
        if choices := self.projects_named(session, name_or_id):
            chosen = next((each for each in choices if self.holds(each, "member")), choices[0])
            self.require(chosen, "member")
            return chosen
        raise InputError("You are in no project", "Create one, or ask an owner to add you.")


def role_for(request: Request) -> Role:
    """A viewer only reads."""
    return "viewer" if request.method in SAFE_METHODS else "member"


def _project_of(session: Session, run_id: str) -> str | None:
    query = select(RunRow.project_id).where(RunRow.id == run_id, RunRow.kind != "together")
    return session.scalar(query)


def _identify(
    request: Request,
    site: CurrentSite,
    db: Db,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    cookie: Annotated[str | None, Depends(_cookie)],
) -> Caller | None:
    if site.local:
        return Caller("local", admin=True)
    with db.begin() as session:
        if bearer is not None:
            key = keys.use_key(session, bearer.credentials)
            if key is None:
                return None
            return Caller("key", (key.project_id,), maker=Maker(None, f"the API key {key.name}"))
        user = accounts.signed_in_user(session, cookie) if cookie else None
        if user is None:
            return None
        # No other site can add a header without a preflight, and we answer none.
        if request.method not in SAFE_METHODS and CSRF_HEADER not in request.headers:
            raise ForbiddenError(
                "The request may be forged", f"With a cookie, also send the header {CSRF_HEADER}."
            )
        roles = projects.roles_of(session, user.id)
        return Caller("user", tuple(roles), user.id, user.admin, roles, Maker(user.id, user.email))


MaybeCaller = Annotated[Caller | None, Depends(_identify)]
