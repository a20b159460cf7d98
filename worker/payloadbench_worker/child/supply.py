"""Keeps one child started and waiting, so that a run does not wait for its imports."""

import threading
from collections.abc import Sequence

from payloadbench_worker.child.process import Child

_MOST_USED = 4


class ChildSupply:
    """With nothing to preload, it starts each child when it is asked for."""

    def __init__(self, memory_bytes: int, sandboxed: bool, preload: Sequence[str] = ()) -> None:
        self._memory_bytes, self._sandboxed, self._preload = memory_bytes, sandboxed, preload
        self._spare: Child | None = None
        # By the split run whose part they prepared.
        self._used: list[tuple[str, Child]] = []
        self._lock = threading.Lock()

    def restock(self) -> None:
        with self._lock:
            if self._preload and self._spare is None:
                self._spare = self._start()

    def take(self, parent_id: str | None = None) -> Child:
        """Parts of one upload share children, since a start takes longer than a small part."""
        with self._lock:
            if used := next((each for each in self._used if each[0] == parent_id), None):
                self._used.remove(used)
                spare: Child | None = used[1]
            else:
                spare, self._spare = self._spare, None
        if spare is None:
            return self._start()
        if spare.alive:
            return spare
        spare.close()
        return self._start()

    def put_back(self, parent_id: str, child: Child) -> None:
        with self._lock:
            self._used.append((parent_id, child))
        self.dismiss(keep=_MOST_USED)

    def dismiss(self, keep: int = 0) -> None:
        """Close the used children, but for the latest few."""
        with self._lock:
            surplus = [self._used.pop(0) for _ in range(len(self._used) - keep)]
        for _, child in surplus:
            child.close()

    def close(self) -> None:
        self.dismiss()
        with self._lock:
            self._preload = ()
            if self._spare is not None:
                self._spare.close()
                self._spare = None

    def _start(self) -> Child:
        return Child(self._memory_bytes, self._sandboxed, self._preload)
