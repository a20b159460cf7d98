"""Reading series. Each query walks the index on project, name, branch and time."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from payloadbench.analysis.history import History, HistoryPoint, HistorySize, Series, mark_changes
from payloadbench.evolution.summary import pending
from payloadbench.limits import Limits
from payloadbench.store.compatibility import compatibility_of, differ, fingerprints
from payloadbench.store.database import Database
from payloadbench.store.encodings import sizes_by_run
from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.access import ProjectRow
from payloadbench.store.tables.runs import RunRow

Projects = Collection[str] | None

# A long history must not fill the workers' queue at one look.
_MOST_CHECKS_AT_ONCE = 4


def list_series(session: Session, projects: Projects, offset: int, limit: int) -> list[Series]:
    latest = func.max(RunRow.created_at)
    counted = (
        select(RunRow.project_id, RunRow.name, func.count().label("runs"), latest.label("latest"))
        .where(*_listed_in(projects))
        .group_by(RunRow.project_id, RunRow.name)
        .order_by(latest.desc(), RunRow.name)
        .offset(offset)
        .limit(limit)
        .subquery()
    )
    query = select(ProjectRow.name, counted.c.name, counted.c.runs, counted.c.latest).join(
        counted, counted.c.project_id == ProjectRow.id
    )
    return [
        Series(project=project, name=name, runs=runs, latest_at=at)
        for project, name, runs, at in session.execute(query.order_by(counted.c.latest.desc()))
    ]


def load_history(
    session: Session, projects: Projects, name: str, branch: str | None, limit: int
) -> History:
    # A series never spans projects. Where several have the name, the latest run decides.
    newest = select(RunRow.project_id).where(*_listed_in(projects), RunRow.name == name)
    project_id = session.scalar(newest.order_by(RunRow.created_at.desc()).limit(1))
    if project_id is None:
        raise NotFoundError(f"No run is named {name!r}.")
    named = [*_listed_in([project_id]), RunRow.name == name]
    branches = session.scalars(select(RunRow.branch).where(*named).distinct())
    query = select(RunRow.id, RunRow.created_at, RunRow.branch, RunRow.commit).where(
        *named, RunRow.status == "done"
    )
    if branch is not None:
        query = query.where(RunRow.branch == branch)
    # One more than is shown, so that the oldest point shown has its change too.
    rows = session.execute(query.order_by(RunRow.created_at.desc()).limit(limit + 1)).all()
    sizes = sizes_by_run(session, [row.id for row in rows])
    points = [
        HistoryPoint(
            run=row.id,
            created_at=row.created_at,
            branch=row.branch,
            commit=row.commit,
            sizes=[HistorySize.model_validate(s, from_attributes=True) for s in sizes[row.id]],
        )
        for row in reversed(rows)
    ]
    return History(
        project=session.get_one(ProjectRow, project_id).name,
        name=name,
        branches=sorted(filter(None, branches)),
        points=mark_changes(points)[-limit:],
    )


def mark_readers(db: Database, points: list[HistoryPoint], limits: Limits) -> None:
    """Where an uploaded schema changed since the branch's run before. The newest go first."""
    with db.begin() as session:
        schemas = fingerprints(session, [point.run for point in points])
    later: dict[str | None, HistoryPoint] = {}
    waiting = 0
    for base in reversed(points):
        head, later[base.branch] = later.get(base.branch), base
        if head is None or not differ(schemas[base.run], schemas[head.run]):
            continue
        head.compatibility = pending()
        if waiting < _MOST_CHECKS_AT_ONCE:
            # A run that has just been deleted is gone from the next answer.
            with suppress(NotFoundError), db.begin() as session:
                found = compatibility_of(session, base.run, head.run, limits)
                head.compatibility = found and found.model_copy(update={"languages": []})
                waiting += found == pending()


def _listed_in(projects: Projects) -> list[ColumnElement[bool]]:
    within = [] if projects is None else [RunRow.project_id.in_(projects)]
    return [RunRow.kind == "listed", *within]
