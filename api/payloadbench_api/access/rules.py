"""The access rules. Every route depends on one, or the app refuses to start."""

import secrets
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Query, Request
from fastapi.dependencies.models import Dependant

from payloadbench.errors import InputError
from payloadbench.store import projects, shares
from payloadbench.store.tables.runs import ShareRow
from payloadbench_api.access.callers import Caller, MaybeCaller, role_for
from payloadbench_api.context import Config, Db
from payloadbench_api.problems import ForbiddenError, UnauthenticatedError

MAX_COMPARED_RUNS = 8

Check = TypeVar("Check", bound=Callable[..., Any])

_NAMES: dict[Callable[..., Any], str] = {}
DESCRIPTIONS: dict[str, str] = {}


def rule(name: str) -> Callable[[Check], Check]:
    """Make a dependency count as a rule. Its docstring goes into the API reference."""

    def register(check: Check) -> Check:
        _NAMES[check], DESCRIPTIONS[name] = name, check.__doc__ or ""
        return check

    return register


def rules_of(dependant: Dependant) -> Iterator[str]:
    """The outermost rules among a route's dependencies."""
    for dependency in dependant.dependencies:
        if dependency.call in _NAMES:
            yield _NAMES[dependency.call]
        else:
            yield from rules_of(dependency)


@rule("public")
async def _public() -> None:
    """Anyone."""


PUBLIC = Depends(_public)


@rule("member-or-key")
async def _member_or_key(request: Request, caller: MaybeCaller) -> Caller:
    """Anyone signed in, or an API key. Each reaches only its own projects."""
    if caller is None and request.headers.get("authorization", "").lower().startswith("bearer "):
        raise UnauthenticatedError(
            "The API key does not work",
            "It was revoked, mistyped or made on another server. Create one on the project's page.",
        )
    if caller is None:
        raise UnauthenticatedError(
            "Sign-in is required", "Sign in, or send a valid API key as 'Authorization: Bearer'."
        )
    return caller


# The route must itself keep to the caller's projects.
MemberOrKey = Annotated[Caller, Depends(_member_or_key)]


@rule("person")
async def _person(caller: MemberOrKey) -> Caller:
    """Anyone signed in. Not an API key."""
    if caller.kind == "key":
        raise ForbiddenError("An API key cannot do this", "Sign in to do it.")
    return caller


Person = Annotated[Caller, Depends(_person)]


@rule("administrator")
async def _administrator(caller: Person) -> Caller:
    """An administrator."""
    if not caller.admin:
        raise ForbiddenError("Only an administrator can do this", "Ask one of them.")
    return caller


Administrator = Annotated[Caller, Depends(_administrator)]


@rule("monitor")
async def _monitor(request: Request, settings: Config, caller: MaybeCaller) -> None:
    """An administrator, or PAYLOADBENCH_METRICS_TOKEN as a Bearer."""
    sent = request.headers.get("authorization", "").encode()
    token = settings.metrics_token
    if not (token and secrets.compare_digest(sent, f"Bearer {token}".encode())):
        await _administrator(await _person(await _member_or_key(request, caller)))


MONITOR = Depends(_monitor)


@rule("project-viewer")
def _project_viewer(
    project: Annotated[str, Path(description="Its id or name.")], caller: Person, db: Db
) -> str:
    """Anyone in the project. Not an API key."""
    with db.begin() as session:
        found = caller.projects_named(session, project)
    if not found:
        raise projects.missing_project(project)
    return found[0]


ViewedProjectId = Annotated[str, Depends(_project_viewer)]


@rule("project-member")
async def _project_member(project_id: ViewedProjectId, caller: Person) -> str:
    """A member or an owner of the project. Not an API key."""
    caller.require(project_id, "member")
    return project_id


ProjectId = Annotated[str, Depends(_project_member)]


@rule("project-owner")
async def _project_owner(project_id: ViewedProjectId, caller: Person) -> str:
    """An owner of the project."""
    caller.require(project_id, "owner")
    return project_id


OwnedProjectId = Annotated[str, Depends(_project_owner)]


@rule("project-owner-or-self")
async def _project_owner_or_self(project_id: ViewedProjectId, user: str, caller: Person) -> str:
    """An owner of the project, or anyone in it about themselves."""
    caller.require(project_id, "viewer" if user == caller.user_id else "owner")
    return project_id


LeftProjectId = Annotated[str, Depends(_project_owner_or_self)]


@rule("run-reader")
def _run_reader(run_id: Annotated[str, Path(alias="id")], caller: MemberOrKey, db: Db) -> str:
    """Anyone in the run's project, or one of its API keys."""
    with db.begin() as session:
        caller.check_runs(session, [run_id])
    return run_id


# For a POST that only has something prepared for reading.
ReadRunId = Annotated[str, Depends(_run_reader)]


@rule("run-member-or-key")
def _run_member_or_key(
    request: Request, run_id: Annotated[str, Path(alias="id")], caller: MemberOrKey, db: Db
) -> str:
    """Anyone in the run's project, or one of its API keys. A viewer may only GET."""
    with db.begin() as session:
        caller.check_runs(session, [run_id], role_for(request))
    return run_id


RunId = Annotated[str, Depends(_run_member_or_key)]


@rule("run-member")
def _run_member(caller: Person, run_id: RunId, db: Db) -> str:
    """A member or an owner of the run's project. Not an API key."""
    with db.begin() as session:
        caller.check_runs(session, [run_id], "member")
    return run_id


OwnedRunId = Annotated[str, Depends(_run_member)]


@rule("runs-member-or-key")
def _runs_member_or_key(
    request: Request,
    run: Annotated[list[str], Query(min_length=2, max_length=MAX_COMPARED_RUNS)],
    caller: MemberOrKey,
    db: Db,
) -> list[str]:
    """Anyone in every run's project, or an API key of their one project. A viewer may only GET."""
    with db.begin() as session:
        caller.check_runs(session, run, role_for(request))
    if len(set(run)) < len(run):
        raise InputError("A run is named twice", "Name each run once.")
    return run


RunIds = Annotated[list[str], Depends(_runs_member_or_key)]


@rule("runs-member")
def _runs_member(caller: Person, run_ids: RunIds, db: Db) -> list[str]:
    """A member or an owner of every run's project. Not an API key."""
    with db.begin() as session:
        caller.check_runs(session, run_ids, "member")
    return run_ids


OwnedRunIds = Annotated[list[str], Depends(_runs_member)]


@rule("share-link")
def _share_link(token: str, db: Db) -> ShareRow:
    """Whoever holds the share link, as far as it includes. `TOKEN~2` is its second run."""
    with db.begin() as session:
        return shares.get_share(session, token)


SharedLink = Annotated[ShareRow, Depends(_share_link)]
