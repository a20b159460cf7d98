"""Where `payloadbench setup` left each runner."""

from pathlib import Path
from typing import Literal

from payloadbench import locations
from payloadbench.errors import PayloadbenchError

_RUNNERS = {
    "js": ("JavaScript", "payloadbench setup"),
    "jvm": ("JVM", "payloadbench setup --runtime jvm"),
    "go": ("Go", "payloadbench setup --runtime go"),
}


def build_folder(runner: Literal["js", "jvm", "go"]) -> Path:
    folder = locations.built(runner)
    if folder is None:
        label, command = _RUNNERS[runner]
        raise PayloadbenchError(
            f"The {label} runner is not built", f"Run `{command}` on the worker."
        )
    return folder
