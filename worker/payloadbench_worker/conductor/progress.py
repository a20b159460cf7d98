"""Tells how far a plan has come, often enough for a page and no more."""

import time
from collections.abc import Iterable, Iterator

from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.events import Dropped, Progress
from payloadbench_worker.conductor.trial import Trial

INTERVAL_SECONDS = 1.0


class Reporter:
    def __init__(self, rounds: int, budget: Budget) -> None:
        self._rounds = rounds
        self._budget = budget
        self._began = time.monotonic()
        self._reported = self._began - INTERVAL_SECONDS
        self._round = 1
        self._done = 0.0
        # Unknown until one round has been timed.
        self._end: float | None = None

    def begin_round(self, number: int, seconds_left: float) -> None:
        self._round = number
        self._end = time.monotonic() + min(seconds_left, self._budget.left())

    def follow(self, verb: str, step: Iterable[Trial | Dropped]) -> Iterator[Progress | Dropped]:
        for item in step:
            if isinstance(item, Dropped):
                yield item
            elif time.monotonic() - self._reported >= INTERVAL_SECONDS:
                yield self._progress(f"{verb} {item.codec.id}")

    def _progress(self, doing: str) -> Progress:
        now = self._reported = time.monotonic()
        spent, left = now - self._began, None
        if self._end is None:
            # Creeps towards the first round's share.
            done = spent / (spent + 5) / self._rounds
        else:
            left = max(self._end - now, 1)
            done = spent / (spent + left)
        self._done = max(self._done, done)
        which = f" of {self._rounds}" if self._round <= self._rounds else ", for close calls"
        activity = f"Round {self._round}{which}: {doing}"
        return Progress(activity=activity, done=self._done, seconds_left=left)
