"""The runtimes, by id. Adding one is a line here."""

from payloadbench_worker.runtimes.base import Runtime

_ALL: list[Runtime] = []

RUNTIMES: dict[str, Runtime] = {runtime.id: runtime for runtime in _ALL}
