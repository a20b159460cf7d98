"""Making, listing and revoking share links. What they show is served through `views`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy.orm import Session

from payloadbench.results import Result
from payloadbench.run import Visibility
from payloadbench.store import shares
from payloadbench.store.database import Database
from payloadbench.store.tables.runs import ShareRow
from payloadbench_api.access.callers import Caller
from payloadbench_api.access.rules import (
    MemberOrKey,
    OwnedRunId,
    OwnedRunIds,
    Person,
    RunId,
    RunIds,
    SharedLink,
)
from payloadbench_api.access.site import CurrentSite, Site
from payloadbench_api.context import Db
from payloadbench_api.problems import ForbiddenError
from payloadbench_api.schemas import Body, MadeBy, Page
from payloadbench_api.views import redactor_of, shared_url

router = APIRouter(tags=["Share links"])


class NewShare(Body):
    include: Visibility | None = Field(
        None,
        description="By default only the run's name, figures, labels and fidelity flags. "
        "`structure` adds file names, schemas, field paths and timed code; `data` adds the rest.",
    )


class Share(Result):
    url: str
    token: str
    kind: Literal["run", "comparison"]
    include: Visibility
    local_only: bool = Field(description="The link works only on this computer.")
    created_at: datetime
    runs: list[str] = Field(description="The ids of all that it shows.")
    made_by: MadeBy = None
    payload_labels: dict[str, str] = Field(
        default={}, description="What its holder sees for each payload's name. Not told to holders."
    )


@router.post("/runs/{id}/shares", status_code=201)
def share_run(
    run_id: RunId, caller: MemberOrKey, db: Db, site: CurrentSite, body: NewShare | None = None
) -> Share:
    """An API key makes only default shares."""
    return _create([run_id], body, caller, db, site)


@router.post("/comparisons/shares", status_code=201)
def share_comparison(
    run_ids: RunIds, caller: MemberOrKey, db: Db, site: CurrentSite, body: NewShare | None = None
) -> Share:
    """An API key makes only default shares."""
    return _create(run_ids, body, caller, db, site)


@router.get("/runs/{id}/shares")
def list_run_shares(run_id: OwnedRunId, caller: Person, db: Db, site: CurrentSite) -> Page[Share]:
    """Every link that shows this run, comparisons included."""
    return _list([run_id], caller, db, site)


@router.get("/comparisons/shares")
def list_comparison_shares(
    run_ids: OwnedRunIds, caller: Person, db: Db, site: CurrentSite
) -> Page[Share]:
    """Every link that shows these runs. Its `runs` may name others too."""
    return _list(run_ids, caller, db, site)


@router.delete("/shares/{token}", status_code=204)
def revoke_share(token: str, caller: Person, db: Db) -> None:
    with db.begin() as session:
        share = shares.get_share(session, token)
        if not any(caller.reaches_run(session, run_id) for run_id in share.run_ids):
            raise shares.missing_share()
        if not any(caller.reaches_run(session, run_id, "member") for run_id in share.run_ids):
            raise ForbiddenError("A viewer cannot revoke a link", "Ask one of the members.")
        session.delete(share)


@router.get("/shared/{token}/link")
def get_share(token: str, share: SharedLink, db: Db, site: CurrentSite) -> Share:
    """What kind of link this is, and how much it includes."""
    with db.begin() as session:
        return _describe(session, share, token, site)


def _create(
    run_ids: Sequence[str], body: NewShare | None, caller: Caller, db: Database, site: Site
) -> Share:
    include = (body.include if body else None) or "figures"
    if caller.kind == "key" and include != "figures":
        raise ForbiddenError(
            "An API key makes only default shares", f"Sign in to share the {include}."
        )
    with db.begin() as session:
        return _for_members(
            session, shares.create_share(session, run_ids, include, caller.maker), site
        )


def _list(run_ids: Sequence[str], caller: Caller, db: Database, site: Site) -> Page[Share]:
    with db.begin() as session:
        # A link to a comparison would also show the caller its other runs.
        found = [
            share
            for share in shares.shares_showing(session, run_ids)
            if all(caller.reaches_run(session, run_id, "member") for run_id in share.run_ids)
        ]
        return Page(items=[_for_members(session, share, site) for share in found])


def _for_members(session: Session, share: ShareRow, site: Site) -> Share:
    private = {"made_by": share.made_by, "payload_labels": redactor_of(session, share).labels}
    return _describe(session, share, share.token, site).model_copy(update=private)


def _describe(session: Session, share: ShareRow, token: str, site: Site) -> Share:
    run_ids = shares.runs_shown(session, share, token)
    return Share(
        url=shared_url(site, token),
        token=token,
        runs=run_ids,
        kind="run" if len(run_ids) == 1 else "comparison",
        include=share.visibility,
        local_only=site.reachable_only_here,
        created_at=share.created_at,
    )
