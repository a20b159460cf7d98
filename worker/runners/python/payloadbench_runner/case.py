"""One payload in one format, with the program that handles it."""

import gc
import marshal
import os
from collections.abc import Callable
from functools import cached_property
from types import ModuleType

from payloadbench_runner import wire


def loader(folder: str) -> Callable[[], ModuleType]:
    """Read a program now, and give a function that runs its set-up."""
    path = os.path.join(folder, "program.py")
    with open(os.path.join(folder, "program.marshal"), "rb") as file:
        code = marshal.load(file)

    def load() -> ModuleType:
        program = ModuleType("program")
        program.__file__ = path
        exec(code, program.__dict__)
        return program

    return load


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
        self.values: list[object] = []
        if values_path:
            with open(values_path, "rb") as file:
                self.values = marshal.loads(file.read())
        settle()

    @cached_property
    def built(self) -> list[object]:
        built = [self.program.build(value) for value in self.values]
        settle()
        return built

    @cached_property
    def compressed(self) -> list[bytes]:
        return [self.program.compress(message) for message in self.messages]
