"""What every generator shares: templates, and a function for each record that it meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cache
from typing import Generic, TypeAlias, TypeVar, cast

from jinja2 import Environment, PackageLoader, StrictUndefined

from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import Model, Ref, Type

Lines: TypeAlias = list[str]
Key = TypeVar("Key", bound=Hashable)


class Worklist:
    """Names a function when it is first wanted, and writes it in its turn."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._pending: list[tuple[str, Callable[[str], Lines]]] = []

    def name(self, key: Hashable, claim: Callable[[], str], write: Callable[[str], Lines]) -> str:
        if key not in self._names:
            self._names[key] = claim()
            self._pending.append((self._names[key], write))
        return self._names[key]

    def text(self, gap: str = "\n\n") -> str:
        # The list grows as functions name more of them, so a deep Model needs no deep stack.
        return gap.join("\n".join(write(name)) for name, write in self._pending)


class Routines(ABC, Generic[Key]):
    """Writes the root's function, which is called `verb`, and every function that it leads to.

    There is one for each key: a type, or for a `Printer` a step.
    """

    gap = "\n\n"

    def __init__(self, model: Model, verb: str) -> None:
        self.model = model
        self.verb = verb
        self.worklist = Worklist()
        self._namer = Namer(separator="")

    @abstractmethod
    def define(self, name: str, key: Key, /) -> Lines: ...

    def root(self) -> Key:
        return cast(Key, self.model.root)

    def type_of(self, key: Key) -> Type:
        return cast(Type, key)

    def spell(self, noun: str) -> str:
        return self.verb + pascal_case(noun)

    def claim(self, key: Key) -> str:
        return self._namer.claim(self.spell(noun_of(self.type_of(key))))

    def function(self, key: Key) -> str:
        return self.worklist.name(key, lambda: self.claim(key), lambda n: self.define(n, key))

    def text(self) -> str:
        root = self.root()
        self.worklist.name(root, lambda: self.verb, lambda name: self.define(name, root))
        return self.worklist.text(self.gap)


def noun_of(type_: Type) -> str:
    return type_.name.rpartition(".")[2] if isinstance(type_, Ref) else "items"


def numbered(name: str, depth: int) -> str:
    return f"{name}{depth + 1}" if depth else name


def render(runtime: str, template: str, /, **parts: object) -> str:
    return templates(runtime).get_template(f"{template}.jinja").render(parts).strip()


@cache
def templates(runtime: str) -> Environment:
    loader = PackageLoader(f"{__package__}.{runtime}")
    return Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
