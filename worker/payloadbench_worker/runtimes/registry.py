"""The runtimes that `payloadbench.runtimes` lists, by id."""

from importlib import import_module

from payloadbench.runtimes import REGISTERED
from payloadbench_worker.runtimes.base import Runtime

RUNTIMES: dict[str, Runtime] = {
    name: import_module(f"{__package__}.{runtime.folder}.runtime").RUNTIME
    for name, runtime in REGISTERED.items()
}
