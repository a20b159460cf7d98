"""Writes the static methods of one class: one for each record, list and map that it meets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from payloadbench.model.types import ListOf, Ref, Type
from payloadbench_worker.runtimes.jvm.syntax import Lines, Names, block

# HotSpot never compiles a method of over 8,000 bytes, so a wide record is handled in parts.
FIELDS_A_METHOD = 40


@dataclass(frozen=True)
class Method:
    returns: str
    parameters: str
    body: Lines


class Methods:
    def __init__(self, names: Names, throws: str = "") -> None:
        self._throws = f" throws {throws}" if throws else ""
        self._names = names
        self._known: dict[tuple[str, Type], str] = {}
        self._pending: list[tuple[str, Callable[[], Method]]] = []
        self._numbers = count(1)

    def of(self, verb: str, type_: Type, write: Callable[[], Method]) -> str:
        """The name of a type's method, which will be written in its turn."""
        if (verb, type_) not in self._known:
            if isinstance(type_, Ref):
                name = verb + self._names.of(type_.name)
            else:
                name = self._numbered(verb + ("List" if isinstance(type_, ListOf) else "Map"))
            self._known[verb, type_] = name
            self._pending.append((name, write))
        return self._known[verb, type_]

    def call_part(self, parameters: str, body: Lines) -> str:
        """A call to a new method, which passes on the variables that `parameters` declares."""
        name = self._numbered("part")
        self._pending.append((name, lambda: Method("void", parameters, body)))
        arguments = (parameter.split()[-1] for parameter in parameters.split(", "))
        return f"{name}({', '.join(arguments)});"

    def in_parts(self, steps: Sequence[Lines], parameters: str, first: Sequence[str] = ()) -> Lines:
        """The steps, in methods of their own if there are many. Each such starts with `first`."""
        parts = [
            [*first, *chain.from_iterable(steps[start : start + FIELDS_A_METHOD])]
            for start in range(0, len(steps), FIELDS_A_METHOD)
        ]
        return parts[0] if len(parts) == 1 else [self.call_part(parameters, part) for part in parts]

    def text(self) -> str:
        written = []
        # The list grows as bodies name more methods, so deep Models need no deep stack.
        for name, write in self._pending:
            method = write()
            header = f"static {method.returns} {name}({method.parameters}){self._throws}"
            written.append("\n".join(block(header, method.body)))
        return "\n\n".join(written)

    def _numbered(self, name: str) -> str:
        return f"{name}{next(self._numbers)}"
