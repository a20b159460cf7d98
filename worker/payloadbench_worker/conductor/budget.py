"""Keeps a plan within its time budget, at the cost of its slowest trials."""

import time
from collections.abc import Sequence

from payloadbench_worker.conductor.trial import Trial


class Budget:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        # How long one request may take before its runner counts as hung.
        self.patience = max(seconds / 4, 10)
        self._deadline = time.monotonic() + seconds

    def left(self) -> float:
        return self._deadline - time.monotonic()

    def refund_hang(self) -> None:
        """Other codecs must not pay for the wait."""
        self._deadline += self.patience


def too_slow(trials: Sequence[Trial], rounds: int, seconds: float) -> list[Trial]:
    """The trials that must stop now, if `rounds` more are to fit in `seconds`.

    Each trial is due an equal share, and what the quick ones leave goes to the others. A trial
    stops when its share does not cover one more round.
    """
    ordered = sorted(trials, key=lambda trial: trial.seconds)
    for index, trial in enumerate(ordered):
        share = seconds / (len(ordered) - index)
        if trial.seconds > share:
            return ordered[index:]
        seconds -= min(share, trial.seconds * rounds)
    return []
