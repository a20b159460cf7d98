"""Writes a family of functions, one for each record that the first one leads to."""

from abc import ABC, abstractmethod

from payloadbench.model.types import Model, Ref, Type
from payloadbench_worker.runtimes.python.source import Identifiers, Lines, block

# Python allows 20 nested loops. Collections that nest deeper than this continue in a new function.
DEEPEST_LOOP = 4


class Functions(ABC):
    parameters = "value"

    def __init__(self, model: Model, verb: str) -> None:
        self.model = model
        self._verb = verb
        self._identifiers = Identifiers()
        self._names: dict[Type, str] = {model.root: verb}
        self._pending: list[Type] = [model.root]

    @abstractmethod
    def body(self, type_: Type) -> Lines: ...

    def signature(self, type_: Type) -> str:
        return self.parameters

    def function(self, type_: Type) -> str:
        """The name of the function for a type, which will be written in its turn."""
        if type_ not in self._names:
            noun = type_.name.rpartition(".")[2] if isinstance(type_, Ref) else "items"
            self._names[type_] = self._identifiers.of(type_, f"{self._verb}_{noun}")
            self._pending.append(type_)
        return self._names[type_]

    def text(self) -> str:
        # The list grows as bodies name more functions, so deep Models need no deep stack.
        written = [
            block(f"def {self._names[type_]}({self.signature(type_)})", self.body(type_))
            for type_ in self._pending
        ]
        return "\n\n\n".join("\n".join(lines) for lines in written)


def numbered(name: str, depth: int) -> str:
    return f"{name}{depth + 1}" if depth else name
