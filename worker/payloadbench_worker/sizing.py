"""`prepare` as a worker's child runs it: a large payload's compressed sizes follow its others."""

import gc
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from payloadbench.compression import compressed_sizes
from payloadbench.prepare.events import Encoded, Event, Job
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import Size
from payloadbench_worker.compressing import Helpers, Promised, is_long


@dataclass(frozen=True)
class Compressed:
    """Completes a size that came with nothing in `compressed`."""

    size: Size


def prepare_sizes(job: Job) -> Iterator[Event | Compressed]:
    # Documents are millions of objects in no cycle, which the collector would walk again and again.
    gc.set_threshold(100_000)
    waiting: deque[tuple[Size, Promised]] = deque()
    with Helpers(job.options.levels) as helpers:
        for event in prepare(job, compress=False):
            if isinstance(event, Encoded) and is_long(event.bundle.messages):
                waiting.append((event.size, helpers.compress(event.bundle.messages)))
            elif isinstance(event, Encoded):
                event.size.compressed = compressed_sizes(event.bundle.messages, job.options.levels)
            yield event
            del event
            while waiting and waiting[0][1].done():
                yield _completed(*waiting.popleft())
        yield from (_completed(*each) for each in waiting)


def _completed(size: Size, promised: Promised) -> Compressed:
    size.compressed = promised.sizes()
    return Compressed(size)
