"""Where `payloadbench setup` left each runner."""

from pathlib import Path

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench.runtimes import REGISTERED


def build_folder(runner: str) -> Path:
    folder = locations.built(runner)
    if folder is None:
        [(name, runtime)] = [pair for pair in REGISTERED.items() if pair[1].folder == runner]
        command = "payloadbench setup" + f" --runtime {name}" * runtime.optional
        raise PayloadbenchError(
            f"The {runtime.label} runner is not built", f"Run `{command}` on the worker."
        )
    return folder
