"""Handing the compression of many messages to helpers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from payloadbench.compression import Levels, compressed_sizes
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import StoredDeliveries
from payloadbench_worker.helpers import Helpers

# Work is counted in bytes. Setting the compressors up for a message takes as long as this many.
_BYTES_A_MESSAGE = 1_000
# About a tenth of a second. Less is not worth handing over.
_SLICE = 2_000_000


def is_long(messages: Sequence[bytes]) -> bool:
    return sum(map(len, messages)) + _BYTES_A_MESSAGE * len(messages) > _SLICE


class Promised:
    """The compressed sizes of these messages."""

    def __init__(self, helpers: Helpers, messages: Sequence[bytes], levels: Levels) -> None:
        work = partial(compressed_sizes, levels=levels)
        self._slices = [helpers.submit(work, part) for part in _slices(messages)]

    def done(self) -> bool:
        return all(each.done() for each in self._slices)

    def sizes(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for each in self._slices:
            totals.update(each.result())
        return dict(totals)


def measure_deliveries(survey: Survey) -> tuple[StoredDeliveries, list[bytes]]:
    if not any(is_long(messages) for _, messages in survey.samples):
        return survey.measure()
    with Helpers() as helpers:
        return survey.measure(helpers.map)


def _slices(messages: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    start = work = 0
    for end, length in enumerate(map(len, messages), 1):
        work += length + _BYTES_A_MESSAGE
        if work >= _SLICE or end == len(messages):
            yield messages[start:end]
            start, work = end, 0
