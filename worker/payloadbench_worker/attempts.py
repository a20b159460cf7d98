"""One try at one task: keeping its lease, fencing its writes, and recording how it went."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import TypeVar

from sqlalchemy.exc import InterfaceError, OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from payloadbench.run import RunError
from payloadbench.settings import Settings
from payloadbench.store.claims import Claim, SupersededError, hold, renew
from payloadbench.store.database import Database
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import finish_task, release_task, retry_task
from payloadbench_worker.child.process import (
    Argument,
    Child,
    ChildDiedError,
    Event,
    WorkFailedError,
)
from payloadbench_worker.child.supply import ChildSupply

log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")

_CHECK_SECONDS = 0.5


class WorkerStoppingError(Exception):
    """The task goes back, and the attempt does not count against it."""


class Attempt:
    def __init__(
        self,
        claim: Claim,
        settings: Settings,
        database: Database,
        children: ChildSupply,
        stopping: threading.Event,
    ) -> None:
        self.claim = claim
        self.settings = settings
        self._database, self._children, self._stopping = database, children, stopping
        self._over = threading.Event()
        self._child: Child | None = None
        self._reusable: Child | None = None
        self._deadline: tuple[float, RunError] | None = None
        # Why the child was killed, if we did it.
        self._interruption: Exception | None = None

    def perform(self, task: Callable[["Attempt"], None]) -> None:
        """`task` must end by finishing its row."""
        keeper = threading.Thread(target=self._keep, name="lease keeper", daemon=True)
        keeper.start()
        began = time.monotonic()
        try:
            outcome = self._settle(task)
        except SupersededError:
            outcome = "superseded"
        finally:
            self._over.set()
            keeper.join()
            if self._reusable and self.claim.parent_id:
                self._children.put_back(self.claim.parent_id, self._reusable)
        facts = {"run": self.claim.run_id, "task": task.__name__, "runtime": self.claim.runtime}
        seconds = round(time.monotonic() - began, 2)
        log.info("Task ended", extra={**facts, "outcome": outcome, "seconds": seconds})

    def read(self, query: Callable[[Session], Outcome]) -> Outcome:
        """One transaction, tried again while the database is away, for as long as a lease."""
        patience = time.monotonic() + self.settings.lease_seconds
        while True:
            try:
                with self._database.begin() as session:
                    return query(session)
            except (OperationalError, InterfaceError):
                if time.monotonic() > patience or self._stopping.wait(_CHECK_SECONDS):
                    raise

    def write(self, change: Callable[[Session, RunRow, TaskRow], Outcome]) -> Outcome:
        """Raises `SupersededError` if the task is no longer ours. `change` may be repeated."""
        return self.read(lambda session: change(session, *hold(session, self.claim)))

    def in_child(
        self,
        work: Callable[[Argument], Iterable[Event]],
        argument: Argument,
        event_types: Iterable[type],
        *,
        seconds: float,
        setting: str,
    ) -> Iterator[Event]:
        """The events of `work(argument)`, which may take `seconds`, as `setting` allows."""
        detail = f"The work took over {seconds:,g} seconds. The setting {setting} raises the limit."
        self._deadline = time.monotonic() + seconds, RunError(title="Out of time", detail=detail)
        self._child = self._children.take(self.claim.parent_id)
        try:
            yield from self._child.run(work, argument, event_types)
        except ChildDiedError as death:
            raise self._interruption or death from None

    def _settle(self, task: Callable[["Attempt"], None]) -> str:
        try:
            self._run_and_close(task)
        except SupersededError:
            raise
        except WorkerStoppingError:
            self.write(lambda session, _, row: release_task(session, row))
            return "released"
        except WorkFailedError as failure:
            self.write(partial(_fail, failure))
            return "failed"
        except Exception as fault:
            cause = str(fault)
            if not isinstance(fault, ChildDiedError):
                log.exception("A task raised", extra={"run": self.claim.run_id})
                cause = f"The worker failed with {type(fault).__name__}; its log has more."
            self.write(lambda session, run, row: retry_task(session, run, row, cause))
            return "interrupted"
        return "finished"

    def _run_and_close(self, task: Callable[["Attempt"], None]) -> None:
        try:
            task(self)
        finally:
            child, self._child = self._child, None
            if child and child.finished and self.claim.parent_id and not self.claim.runtime:
                self._reusable = child
            elif child:
                child.close()

    def _keep(self) -> None:
        while not self._over.wait(_CHECK_SECONDS):
            self._interruption = self._interruption or self._reason_to_stop()
            # What outlives a dead child could hold its pipe open.
            if (child := self._child) and (self._interruption or not child.alive):
                child.kill()

    def _reason_to_stop(self) -> Exception | None:
        if self._stopping.is_set():
            return WorkerStoppingError()
        if self._deadline and time.monotonic() > self._deadline[0]:
            return WorkFailedError(self._deadline[1])
        lease = timedelta(seconds=self.settings.lease_seconds)
        with suppress(SQLAlchemyError), self._database.begin() as session:
            if not renew(session, self.claim, lease):
                return SupersededError()
        return None


def _fail(failure: WorkFailedError, session: Session, run: RunRow, task: TaskRow) -> None:
    run.roots = failure.roots or run.roots
    finish_task(session, run, task, failure.error)
