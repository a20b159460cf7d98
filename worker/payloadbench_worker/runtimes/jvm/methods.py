"""Writes the static methods of one class: one for each record, list and map that it meets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

from payloadbench.model.names import Namer
from payloadbench.model.types import ListOf, Ref, Type
from payloadbench_worker.runtimes.jvm.syntax import Lines, Names, block
from payloadbench_worker.runtimes.routines import Worklist

# HotSpot never compiles a method of over 8,000 bytes, so a wide record is handled in parts.
FIELDS_A_METHOD = 40


@dataclass(frozen=True)
class Method:
    returns: str
    parameters: str
    body: Lines


class Methods(Worklist):
    def __init__(self, names: Names, throws: str = "") -> None:
        super().__init__()
        self._throws = f" throws {throws}" if throws else ""
        self._classes = names
        self._namer = Namer(separator="")
        self._numbers = count(1)

    def of(self, verb: str, type_: Type, write: Callable[[], Method]) -> str:
        """The name of a type's method, which will be written in its turn."""
        claim = partial(self.claim, verb, type_)
        return self.name((verb, type_), claim, lambda name: self._lines(name, write()))

    def claim(self, verb: str, type_: Type) -> str:
        if isinstance(type_, Ref):
            return self._namer.claim(verb + self._classes.of(type_.name))
        return f"{verb}{'List' if isinstance(type_, ListOf) else 'Map'}{next(self._numbers)}"

    def call_part(self, parameters: str, body: Lines) -> str:
        """A call to a new method, which passes on the variables that `parameters` declares."""
        name = f"part{next(self._numbers)}"
        self.name(name, lambda: name, partial(self._lines, method=Method("void", parameters, body)))
        arguments = (parameter.split()[-1] for parameter in parameters.split(", "))
        return f"{name}({', '.join(arguments)});"

    def in_parts(self, steps: Sequence[Lines], parameters: str, first: Sequence[str] = ()) -> Lines:
        """The steps, in methods of their own if there are many. Each such starts with `first`."""
        parts = [
            [*first, *chain.from_iterable(steps[start : start + FIELDS_A_METHOD])]
            for start in range(0, len(steps), FIELDS_A_METHOD)
        ]
        return parts[0] if len(parts) == 1 else [self.call_part(parameters, part) for part in parts]

    def _lines(self, name: str, method: Method) -> Lines:
        header = f"static {method.returns} {name}({method.parameters}){self._throws}"
        return block(header, method.body)
