"""Submitting, listing and managing runs."""

from typing import Annotated

from fastapi import APIRouter, Header, Query

from payloadbench.run import Run, RunSummary
from payloadbench.store import reading, runs, tasks
from payloadbench.store.errors import ConflictError
from payloadbench.store.reading import RunFilter
from payloadbench_api.access.rules import MemberOrKey, OwnedRunId, RunId
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.runs import service
from payloadbench_api.runs.schemas import Rename, RerunFields, RunFields, RunQuery
from payloadbench_api.runs.uploads import ReceivedForm, form_body
from payloadbench_api.schemas import Page
from payloadbench_api.views import member_view

router = APIRouter(prefix="/runs", tags=["Runs"])

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=255,
        description="A repeat of the request gets the same run. A changed one gets 422.",
    ),
]


@router.post("", status_code=202, openapi_extra=form_body(RunFields, required=True))
def submit_run(
    caller: MemberOrKey,
    form: ReceivedForm,
    db: Db,
    settings: Config,
    site: CurrentSite,
    key: IdempotencyKey = None,
) -> Run:
    """A payload or a schema is enough. Faults in the files show later, as the run's `error`."""
    with db.begin() as session:
        new = service.plan_run(session, caller, form)
        run_id = service.submit(session, new, settings.limits, key)
    return member_view(run_id, db, site).run(samples=False)


@router.get("")
def list_runs(
    caller: MemberOrKey, query: Annotated[RunQuery, Query()], db: Db, site: CurrentSite
) -> Page[RunSummary]:
    """Newest first."""
    with db.begin() as session:
        items, before = reading.list_runs(
            session,
            caller.projects_named(session, query.project),
            RunFilter.model_validate(query.model_dump()),
            site.url,
            before=int(query.cursor) if query.cursor else None,
            limit=query.limit,
        )
    return Page(items=items, next=None if before is None else str(before))


@router.post("/{id}/rerun", status_code=202, openapi_extra=form_body(RerunFields, required=False))
def rerun(
    run_id: RunId,
    caller: MemberOrKey,
    form: ReceivedForm,
    db: Db,
    settings: Config,
    site: CurrentSite,
    key: IdempotencyKey = None,
) -> Run:
    """A new run from this one's files and options.

    A file that is sent replaces the one of its name, or is added. A field that is left out keeps
    its value, and an empty one returns to its default. `branch` and `commit` carry over only if
    the files and the root type are unchanged.
    """
    with db.begin() as session:
        new = service.plan_rerun(session, caller, run_id, form)
        new_id = service.submit(session, new, settings.limits, key)
    return member_view(new_id, db, site).run(samples=False)


@router.patch("/{id}")
def rename_run(run_id: RunId, body: Rename, db: Db, site: CurrentSite) -> Run:
    with db.begin() as session:
        runs.rename_run(session, run_id, body.name)
    return member_view(run_id, db, site).run(samples=False)


@router.post("/{id}/cancel")
def cancel_run(run_id: RunId, db: Db, site: CurrentSite) -> Run:
    """Results so far are kept. A run that has ended stays as it is."""
    with db.begin() as session:
        tasks.cancel_run(session, runs.get_run(session, run_id, lock=True))
    return member_view(run_id, db, site).run(samples=False)


@router.delete("/{id}", status_code=204)
def delete_run(run_id: OwnedRunId, db: Db) -> None:
    """Also removes its share links, and the uploads that no other run uses."""
    with db.begin() as session:
        if runs.get_run(session, run_id).parent_id:
            raise ConflictError(
                "The run is part of another",
                "Delete that one, or rerun it with this in `skip`.",
            )
        runs.delete_runs(session, [run_id])
