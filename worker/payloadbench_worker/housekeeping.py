"""What every worker does between tasks. Several may do it at once."""

import logging
import threading
from collections.abc import Callable, Sequence

from celery import Celery
from sqlalchemy.exc import OperationalError

from payloadbench.store.broker import wake
from payloadbench.store.claims import has_claimable, retry_expired
from payloadbench.store.planning import skip_lost_runtimes
from payloadbench.store.retention import remove_expired
from payloadbench.store.workers import report_alive
from payloadbench_worker.child.scratch import remove_abandoned_scratch
from payloadbench_worker.lanes import Context, Lane

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 2
_TIDY_SECONDS = 60


def start_housekeeping(context: Context, lanes: Sequence[Lane], broker: Celery) -> None:
    def report() -> None:
        with context.database.begin() as session:
            report_alive(session, context.worker, context.lease)

    def sweep() -> None:
        """Take tasks back from dead workers, and send again the wakes that were lost."""
        with context.database.begin() as session:
            retry_expired(session)
            idle = [lane.queue for lane in lanes if lane.has_room]
            due = [queue for queue in idle if has_claimable(session, queue, context.runtimes)]
        wake(broker, due)

    def tidy() -> None:
        remove_abandoned_scratch()
        with context.database.begin() as session:
            skip_lost_runtimes(session)
        with context.database.begin() as session:
            remove_expired(session, context.settings.retention_days)

    # A thread each, so that a long clean-up does not make the worker look dead.
    for chore, seconds in (
        (report, context.settings.lease_seconds / 4),
        (sweep, _SWEEP_SECONDS),
        (tidy, _TIDY_SECONDS),
    ):
        arguments = (chore, seconds, context.stopping)
        threading.Thread(target=_repeat, args=arguments, name=chore.__name__, daemon=True).start()


def _repeat(chore: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            chore()
        except OperationalError as error:
            log.warning("The database does not answer", extra={"error": str(error)})
        except Exception:
            log.exception("Housekeeping failed", extra={"chore": chore.__name__})
        stopping.wait(seconds)
