"""`prepare` as a worker's child runs it: a large payload's compressed sizes follow its others.

Each child imports this module, so it imports nothing of the store.
"""

import time
import traceback
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from payloadbench.compression import compressed_sizes
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import StoredDeliveries
from payloadbench.prepare.events import Encoded, Event, Job, Read
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import Size
from payloadbench_worker.compressing import Promised, is_long, measure_deliveries
from payloadbench_worker.helpers import Helpers


@dataclass(frozen=True)
class Compressed:
    """Completes a size that came with nothing in `compressed`."""

    size: Size


@dataclass(frozen=True)
class Delivered:
    found: StoredDeliveries
    dictionaries: list[bytes]


def prepare_and_deliver(job: Job, seconds: float) -> Iterator[Event | Compressed | Delivered]:
    """Deliveries never cost a run its sizes: left out here, they are measured on request."""
    survey, began = Survey(job.options.levels), time.monotonic()
    for event in prepare_sizes(job):
        yield event
        if isinstance(event, Encoded):
            survey.add(event.size, event.bundle.messages)
        del event
    if time.monotonic() - began < seconds / 4:
        try:
            yield Delivered(*measure_deliveries(survey))
        except Exception:
            traceback.print_exc()


def prepare_sizes(job: Job) -> Iterator[Event | Compressed]:
    waiting: deque[tuple[Size, Promised]] = deque()
    levels = job.options.levels
    with Helpers() as helpers:
        for event in prepare(job, compress=False):
            if isinstance(event, Read):
                # The child would hold the uploads' bytes to its end.
                job.payloads.clear()
            elif isinstance(event, Encoded) and is_long(event.bundle.messages):
                waiting.append((event.size, Promised(helpers, event.bundle.messages, levels)))
            elif isinstance(event, Encoded):
                event.size.compressed = compressed_sizes(event.bundle.messages, levels)
            yield event
            del event
            while waiting and waiting[0][1].done():
                yield _completed(*waiting.popleft())
        yield from (_completed(*each) for each in waiting)


def _completed(size: Size, promised: Promised) -> Compressed:
    size.compressed = promised.sizes()
    return Compressed(size)
