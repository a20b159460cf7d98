"""The runtimes, by id. Adding one is a line here."""

from payloadbench_worker.runtimes.base import Runtime
from payloadbench_worker.runtimes.js.runtime import NodeRuntime
from payloadbench_worker.runtimes.python.runtime import PythonRuntime

_ALL: list[Runtime] = [PythonRuntime(), NodeRuntime()]

RUNTIMES: dict[str, Runtime] = {runtime.id: runtime for runtime in _ALL}
