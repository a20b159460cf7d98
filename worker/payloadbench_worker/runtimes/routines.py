"""What the generators of Go and Ruby share: templates, and a function for each record."""

from abc import ABC, abstractmethod
from functools import cache
from typing import TypeAlias

from jinja2 import Environment, PackageLoader, StrictUndefined

from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import Model, Ref, Type

Lines: TypeAlias = list[str]


class Routines(ABC):
    """Writes the root's function, which is called `verb`, and every function that it leads to."""

    def __init__(self, model: Model, verb: str) -> None:
        self.model = model
        self.verb = verb
        self._namer = Namer(separator="")
        self._names: dict[Type, str] = {model.root: verb}
        self._pending: list[Type] = [model.root]

    @abstractmethod
    def define(self, name: str, type_: Type) -> Lines: ...

    def spell(self, noun: str) -> str:
        return self.verb + pascal_case(noun)

    def function(self, type_: Type) -> str:
        if type_ not in self._names:
            noun = type_.name.rpartition(".")[2] if isinstance(type_, Ref) else "Items"
            self._names[type_] = self._namer.claim(self.spell(noun))
            self._pending.append(type_)
        return self._names[type_]

    def text(self) -> str:
        # The list grows as definitions name more functions.
        written = [self.define(self._names[type_], type_) for type_ in self._pending]
        return "\n\n".join("\n".join(lines) for lines in written)


def render(runtime: str, template: str, /, **parts: object) -> str:
    return _templates(runtime).get_template(f"{template}.jinja").render(**parts).strip()


@cache
def _templates(runtime: str) -> Environment:
    loader = PackageLoader(f"{__package__}.{runtime}")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
