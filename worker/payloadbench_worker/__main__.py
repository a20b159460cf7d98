"""`python -m payloadbench_worker [prepare] [measure]` serves the queues named, or both."""

import logging
import sys
import warnings

from celery.exceptions import SecurityWarning

from payloadbench.errors import PayloadbenchError
from payloadbench.logs import configure_logs
from payloadbench.settings import Settings
from payloadbench.store.tables.work import QUEUES
from payloadbench_worker.app import serve


def main(words: list[str]) -> None:
    if not set(words) <= set(QUEUES):
        sys.exit(__doc__)
    settings = Settings()
    configure_logs(settings)
    # Celery would log every wake, and warn root of pickled messages, which we do not accept.
    logging.getLogger("celery").setLevel(logging.WARNING)
    warnings.simplefilter("ignore", SecurityWarning)
    try:
        serve(settings, [queue for queue in QUEUES if queue in words or not words])
    except PayloadbenchError as error:
        sys.exit(f"{error.title}. {error.detail}")


if __name__ == "__main__":
    main(sys.argv[1:])
