"""Advice is served for members and for the holders of share links. Only members can take it."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from payloadbench.run import Run
from payloadbench.store.advice import advice_of
from payloadbench.store.blobs import blob_of
from payloadbench.store.database import Database
from payloadbench.store.errors import BusyError
from payloadbench.store.runs import InputFile
from payloadbench.tuning.patches import tuned_files
from payloadbench.tuning.types import AdviceList, Sending, StoredAdvice, TunedFiles
from payloadbench_api.access.rules import MemberOrKey, RunId
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.errands import PENDING_REPLY, Wait, answered, pending
from payloadbench_api.runs import service
from payloadbench_api.runs.routes import IdempotencyKey
from payloadbench_api.runs.uploads import Form
from payloadbench_api.schemas import Body
from payloadbench_api.views import ViewedRun, member_view

view_router = APIRouter()
router = APIRouter(tags=["Runs"])


class _Asked(Sending):
    wait: float = Field(0, ge=0, description="Seconds to wait for the answer; 60 at most are used.")


class Tuning(Body):
    paths: list[str] | None = Field(None, max_length=1000, description="Default: all advice.")


@view_router.get("/advice", responses=PENDING_REPLY)
async def list_advice(view: ViewedRun, asked: Annotated[_Asked, Query()]) -> AdviceList:
    """Changes of type that shrink a schema's messages, and leave every value as it was written."""
    sending = Sending(**asked.model_dump(exclude={"wait"}))
    return await answered(view.db, lambda: view.advice(sending), asked.wait) or pending()


@view_router.get("/advice/files", responses=PENDING_REPLY)
async def list_tuned_files(
    view: ViewedRun,
    path: Annotated[list[str] | None, Query(description="Repeatable. Default: all.")] = None,
    wait: Wait = 0,
) -> TunedFiles:
    """The schema files that the advice at these paths changes, each with its diff."""
    # A new enum lists the payload's words.
    view.require("data")
    advice = await answered(view.db, lambda: _stored(view.db, view.id), wait)
    if advice is None:
        return pending()  # type: ignore[no-any-return]
    return TunedFiles(items=await run_in_threadpool(tuned_files, advice, path))


@router.post("/runs/{id}/tuned", status_code=202)
async def start_tuned_run(
    run_id: RunId,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    site: CurrentSite,
    body: Tuning | None = None,
    key: IdempotencyKey = None,
) -> Run:
    """A new run on the same payloads, with the advice at `paths` taken in every format.

    It waits up to a minute for the advice, and then answers 429.
    """
    advice = await answered(db, lambda: _stored(db, run_id), 60)
    if advice is None:
        raise BusyError("The advice is not ready", "A worker is still working it out.", 10)

    def start() -> Run:
        files = tuned_files(advice, body.paths if body else None)
        form = Form([InputFile("edit", each.path, blob_of(each.text.encode())) for each in files])
        with db.begin() as session:
            new = service.plan_rerun(session, caller, run_id, form)
            new_id = service.submit(session, new, settings.limits, key)
        return member_view(new_id, db, site).run(samples=False)

    return await run_in_threadpool(start)


def _stored(db: Database, run_id: str) -> StoredAdvice | None:
    with db.begin() as session:
        return advice_of(session, run_id)
