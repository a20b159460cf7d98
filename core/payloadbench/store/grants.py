"""What a person made that lets others in, and outlives their own access."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import any_, func, select, true
from sqlalchemy.orm import Session

from payloadbench.store.tables.access import KeyRow, ProjectRow
from payloadbench.store.tables.devices import DeviceLinkRow
from payloadbench.store.tables.runs import RunRow, ShareRow

GrantKind = Literal["key", "share", "device-link"]


class Granted(NamedTuple):
    row: KeyRow | ShareRow | DeviceLinkRow
    kind: GrantKind
    project: ProjectRow
    # The key's, or that of the link's run.
    name: str
    created_at: datetime


def grants_of(session: Session, user_id: str, project_id: str | None) -> list[Granted]:
    """In one project or in all, oldest first."""
    once = {each.row: each for each in _found(session, user_id, project_id)}
    return sorted(once.values(), key=lambda each: each.created_at)


def revoke_grants(session: Session, user_id: str, project_id: str | None) -> None:
    for each in grants_of(session, user_id, project_id):
        session.delete(each.row)
    session.flush()


def _found(session: Session, user_id: str, project_id: str | None) -> Iterator[Granted]:
    within = true() if project_id is None else ProjectRow.id == project_id
    keys = select(KeyRow, ProjectRow).join(ProjectRow).where(KeyRow.maker_id == user_id, within)
    for key, project in session.execute(keys):
        yield Granted(key, "key", project, key.name, key.created_at)
    shares = select(ShareRow, ProjectRow, RunRow.name).select_from(ShareRow)
    shares = shares.join(RunRow, RunRow.id == any_(ShareRow.run_ids)).join(ProjectRow)
    for share, project, name in session.execute(shares.where(ShareRow.maker_id == user_id, within)):
        yield Granted(share, "share", project, name, share.created_at)
    links = select(DeviceLinkRow, ProjectRow, RunRow.name).select_from(DeviceLinkRow)
    links = links.join(RunRow).join(ProjectRow).where(DeviceLinkRow.expires_at > func.now())
    for link, project, name in session.execute(
        links.where(DeviceLinkRow.maker_id == user_id, within)
    ):
        yield Granted(link, "device-link", project, name, link.created_at)
