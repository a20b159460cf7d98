"""Telling whoever removes a person what that person leaves behind."""

from datetime import datetime
from typing import Annotated

from fastapi import Query
from pydantic import Field

from payloadbench.results import Result
from payloadbench.store.database import Database
from payloadbench.store.grants import GrantKind, grants_of
from payloadbench_api.access.callers import Caller
from payloadbench_api.schemas import Page

Revoke = Annotated[
    bool, Query(description="Also revoke the keys, shares and device links that they made.")
]


class Grant(Result):
    kind: GrantKind
    project: str | None = Field(description="Null, like `name`, in a project that you are not in.")
    name: str | None = Field(description="The key's, or that of the link's run.")
    created_at: datetime


def list_grants(db: Database, caller: Caller, user_id: str, project_id: str | None) -> Page[Grant]:
    with db.begin() as session:
        found = grants_of(session, user_id, project_id)
    items = []
    for _, kind, project, name, created_at in found:
        names = (project.name, name) if caller.reaches(project.id) else (None, None)
        items.append(Grant(kind=kind, project=names[0], name=names[1], created_at=created_at))
    return Page(items=items)
