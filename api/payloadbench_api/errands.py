"""Routes whose answer a worker must first work out: they wait a while, then answer 202."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Query
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool

from payloadbench.results import Result
from payloadbench.store.database import Database
from payloadbench.store.workers import live_workers

Answer = TypeVar("Answer")

_POLL_SECONDS = 0.2

Wait = Annotated[
    float, Query(ge=0, description="Seconds to wait for the answer; 60 at most are used.")
]


class Pending(Result):
    status: Literal["pending"] = "pending"
    detail: str = "A worker is working this out. Ask again."


# For a route's `responses`.
PENDING_REPLY: dict[int | str, dict[str, Any]] = {202: {"model": Pending}}


async def answered(db: Database, ask: Callable[[], Answer | None], wait: float) -> Answer | None:
    """Holds no thread or connection between one ask and the next."""
    deadline = time.monotonic() + min(wait, 60)

    def may_come() -> bool:
        with db.begin() as session:
            return time.monotonic() < deadline and bool(live_workers(session))

    while (answer := await run_in_threadpool(ask)) is None and await run_in_threadpool(may_come):
        await asyncio.sleep(_POLL_SECONDS)
    return answer


def pending() -> Any:
    """A route may return this whatever its model."""
    return JSONResponse(Pending().model_dump(), 202, headers={"Retry-After": "1"})
