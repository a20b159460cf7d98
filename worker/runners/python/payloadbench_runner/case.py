"""One payload in one format, with the program that handles it."""

import gc
import marshal
import os
import sys
from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Any

from payloadbench_runner import wire


def loader(folder: str) -> Callable[[], ModuleType]:
    """Read a program now, and give a function that runs its set-up."""
    path = os.path.join(folder, "program.py")
    code, constants = (_unmarshal(os.path.join(folder, name)) for name in ("code", "constants"))

    def load() -> ModuleType:
        # Registered, since libraries look a class's annotations up in its module.
        name = f"program_{os.path.basename(folder)}"
        program = sys.modules[name] = ModuleType(name)
        program.__file__ = path
        program.__dict__.update(constants)
        exec(code, program.__dict__)
        return program

    return load


def _unmarshal(path: str) -> Any:
    with open(path, "rb") as file:
        return marshal.loads(file.read())


def read_messages(path: str) -> list[bytes]:
    with open(path, "rb") as file:
        return list(wire.frames(file))


def settle() -> None:
    """Hide all that is alive from the collector, which would charge a codec for walking it."""
    gc.collect()
    gc.freeze()
    # Resets the count of old objects, by which the collector paces its full passes.
    gc.collect()


class Case:
    def __init__(self, program: ModuleType, messages_path: str, values_path: str) -> None:
        self.program = program
        self.messages = read_messages(messages_path)
        self.compresses = not values_path
        self.values: list[object] = _unmarshal(values_path) if values_path else []
        settle()

    @cached_property
    def built(self) -> list[object]:
        built = [self.program.build(value) for value in self.values]
        settle()
        return built

    @cached_property
    def compressed(self) -> list[bytes]:
        return [self.program.compress(message) for message in self.messages]
