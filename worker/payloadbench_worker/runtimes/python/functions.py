"""Writes a family of Python functions, one for each record that the first one leads to."""

from abc import abstractmethod
from functools import cached_property

from payloadbench_worker.runtimes.python.source import Identifiers, block
from payloadbench_worker.runtimes.routines import Key, Lines, Routines, noun_of

# Python allows 20 nested loops. Collections that nest deeper than this continue in a new function.
DEEPEST_LOOP = 4


class Functions(Routines[Key]):
    gap = "\n\n\n"
    parameters = "value"

    @abstractmethod
    def body(self, key: Key, /) -> Lines: ...

    def signature(self, key: Key, /) -> str:
        return self.parameters

    def define(self, name: str, key: Key) -> Lines:
        return block(f"def {name}({self.signature(key)})", self.body(key))

    def claim(self, key: Key) -> str:
        return self._identifiers.of(key, f"{self.verb}_{noun_of(self.type_of(key))}")

    @cached_property
    def _identifiers(self) -> Identifiers:
        return Identifiers()
