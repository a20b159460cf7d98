"""Waiting for runs to change. One query serves every waiting request, and none holds a thread."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from payloadbench.run import ACTIVE
from payloadbench.store.database import Database
from payloadbench.store.tables.runs import RunRow

_POLL_SECONDS = 0.1

# By run id: its version, and whether it has ended. A deleted run is absent.
States = dict[str, tuple[int, bool]]


class Watcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._wanted: set[str] = set()
        self._next: asyncio.Task[States] | None = None

    async def wait(self, run_id: str, seconds: float, after: int | None) -> None:
        """Until the version is not `after`; or without that, until the run has ended."""
        over: Callable[[int, bool], bool] = (
            (lambda _, ended: ended) if after is None else (lambda version, _: version != after)
        )
        deadline = time.monotonic() + seconds
        states = await run_in_threadpool(self._read, {run_id})
        while run_id in states and not over(*states[run_id]) and time.monotonic() < deadline:
            self._wanted.add(run_id)
            self._next = self._next or asyncio.create_task(self._poll())
            states = await asyncio.shield(self._next)

    async def _poll(self) -> States:
        await asyncio.sleep(_POLL_SECONDS)
        run_ids, self._wanted, self._next = self._wanted, set(), None
        return await run_in_threadpool(self._read, run_ids)

    def _read(self, run_ids: set[str]) -> States:
        query = select(RunRow.id, RunRow.version, RunRow.status).where(RunRow.id.in_(run_ids))
        with self._database.begin() as session:
            rows = session.execute(query).all()
        return {run_id: (version, status not in ACTIVE) for run_id, version, status in rows}


async def _watcher(request: Request) -> Watcher:
    watcher: Watcher = request.app.state.watcher
    return watcher


RunWatcher = Annotated[Watcher, Depends(_watcher)]
