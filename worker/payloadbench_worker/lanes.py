"""A worker's share of one queue."""

import logging
import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy.exc import OperationalError

from payloadbench.settings import Settings
from payloadbench.store.claims import claim_task
from payloadbench.store.database import Database
from payloadbench.store.tables.work import Queue, WorkerRow
from payloadbench.store.workers import report_alive
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.child.supply import ChildSupply
from payloadbench_worker.errands import do_errand

log = logging.getLogger(__name__)

_TAKEN_SECONDS = 1


@dataclass(frozen=True)
class Context:
    worker: WorkerRow
    settings: Settings
    database: Database
    runtimes: Collection[str]
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def lease(self) -> timedelta:
        return timedelta(seconds=self.settings.lease_seconds)


@dataclass
class Lane:
    context: Context
    queue: Queue
    task: Callable[[Attempt], None]
    children: ChildSupply
    slots: int = 1
    # Held around each task. It yields False when the task must be left for later.
    guard: Callable[[], AbstractContextManager[bool]] = lambda: nullcontext(True)

    # Further slots, so that large runs never keep a small one waiting.
    small_slots: int = 0

    _busy: int = 0
    _busy_small: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def has_room(self) -> bool:
        return self._busy < self.slots + self.small_slots

    def drain(self) -> None:
        """Work until nothing is left to claim. With all slots busy, those will get to it."""
        with self._lock:
            if not self.has_room:
                return
            small_only = self._busy - self._busy_small >= self.slots
            self._busy += 1
            self._busy_small += small_only
        try:
            while not self.context.stopping.is_set() and self._work_on_one(small_only):
                self.children.restock()
        except OperationalError as error:
            log.warning("The database does not answer", extra={"error": str(error)})
        finally:
            with self._lock:
                self._busy -= 1
                self._busy_small -= small_only
            if not self._busy:
                self.children.dismiss()

    def _work_on_one(self, small_only: bool) -> bool:
        context = self.context
        with self.guard() as allowed:
            if not allowed:
                return False
            with context.database.begin() as session:
                # Or a worker that has just come back could plan a run without its own codecs.
                report_alive(session, context.worker, context.lease)
                claim = claim_task(
                    session,
                    self.queue,
                    context.runtimes,
                    context.worker.id,
                    context.lease,
                    small_only=small_only,
                )
            if claim is None:
                return False
            if self.small_slots and self._busy >= self.slots:
                # This task takes the spare child, and the next small run will want one.
                threading.Timer(_TAKEN_SECONDS, self.children.restock).start()
            attempt = Attempt(
                claim, context.settings, context.database, self.children, context.stopping
            )
            attempt.perform(do_errand if claim.errand_id else self.task)
            return True
