"""Within a project, the runs that share a name form a series."""

from typing import Annotated

from fastapi import APIRouter, Query

from payloadbench.analysis.history import History, Series
from payloadbench_api.access.rules import MemberOrKey
from payloadbench_api.context import Config, Db
from payloadbench_api.history import service
from payloadbench_api.schemas import Page

router = APIRouter(prefix="/history", tags=["History"])

Project = Annotated[str | None, Query(description="Its name or id.")]


@router.get("")
def list_series(
    caller: MemberOrKey,
    db: Db,
    project: Project = None,
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,9}$")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Page[Series]:
    """The most recently run first."""
    offset = int(cursor or 0)
    with db.begin() as session:
        projects = caller.projects_named(session, project)
        found = service.list_series(session, projects, offset, limit + 1)
    return Page(items=found[:limit], next=str(offset + limit) if found[limit:] else None)


@router.get("/series")
def get_history(
    name: str,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    project: Project = None,
    branch: str | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
) -> History:
    """The latest finished runs, each size with its change since the branch's run before."""
    with db.begin() as session:
        projects = caller.projects_named(session, project)
        # One more than is shown, so that the oldest point shown has its readers checked too.
        history = service.load_history(session, projects, name, branch, limit + 1)
    service.mark_readers(db, history.points, settings.limits)
    return history.model_copy(update={"points": history.points[-limit:]})
