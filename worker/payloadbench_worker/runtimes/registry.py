"""The runtimes, by id. Adding one is a line here."""

from payloadbench_worker.runtimes.base import Runtime
from payloadbench_worker.runtimes.go.runtime import GoRuntime
from payloadbench_worker.runtimes.js.runtime import NodeRuntime
from payloadbench_worker.runtimes.jvm.runtime import JvmRuntime
from payloadbench_worker.runtimes.python.runtime import PythonRuntime
from payloadbench_worker.runtimes.ruby.runtime import RubyRuntime

_ALL: list[Runtime] = [PythonRuntime(), NodeRuntime(), JvmRuntime(), GoRuntime(), RubyRuntime()]

RUNTIMES: dict[str, Runtime] = {runtime.id: runtime for runtime in _ALL}
