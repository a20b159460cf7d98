"""Keeps one child started and waiting, so that a run does not wait for its imports."""

import threading
from collections.abc import Sequence

from payloadbench_worker.child.process import Child


class ChildSupply:
    """With nothing to preload, it starts each child when it is asked for."""

    def __init__(self, memory_bytes: int, sandboxed: bool, preload: Sequence[str] = ()) -> None:
        self._memory_bytes, self._sandboxed, self._preload = memory_bytes, sandboxed, preload
        self._spare: Child | None = None
        self._lock = threading.Lock()

    def restock(self) -> None:
        with self._lock:
            if self._preload and self._spare is None:
                self._spare = self._start()

    def take(self) -> Child:
        with self._lock:
            spare, self._spare = self._spare, None
        if spare is None:
            return self._start()
        if spare.alive:
            return spare
        spare.close()
        return self._start()

    def close(self) -> None:
        with self._lock:
            self._preload = ()
            if self._spare is not None:
                self._spare.close()
                self._spare = None

    def _start(self) -> Child:
        return Child(self._memory_bytes, self._sandboxed, self._preload)
