"""Writes `build`, which turns a plain value into what a library encodes."""

from abc import abstractmethod

from payloadbench.model.types import ListOf, MapOf, Model, Nullable, Record, Type
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions
from payloadbench_worker.runtimes.python.source import Lines
from payloadbench_worker.runtimes.routines import numbered

UNCHANGED = '''
def build(value):
    """The library takes plain values as they are."""
    return value
'''


class Builder(Functions[Type]):
    """Copies only the parts of a value that lead to something the library cannot take as it is."""

    def __init__(self, model: Model) -> None:
        super().__init__(model, "build")
        self._changing = model.leading_to(self.is_special)

    @abstractmethod
    def is_special(self, type_: Type) -> bool:
        """Whether the type itself needs converting, whatever it holds."""

    @abstractmethod
    def record(self, record: Record) -> Lines:
        """Convert the record held in `value`, and return it."""

    def special(self, type_: Type, expression: str) -> str | None:
        """Convert a special type in place of the usual function or comprehension."""
        return None

    def changes(self, type_: Type) -> bool:
        return type_ in self._changing

    def text(self) -> str:
        return super().text() if self.changes(self.model.root) else UNCHANGED

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        return self.record(record) if record else [f"return {self.build(type_, 'value')}"]

    def build(self, type_: Type, expression: str, depth: int = 0) -> str:
        if not self.changes(type_):
            return expression
        if self.is_special(type_) and (converted := self.special(type_, expression)):
            return converted
        item, key = numbered("item", depth), numbered("key", depth)
        match type_:
            case Nullable(inner):
                return f"None if {expression} is None else {self.build(inner, expression, depth)}"
            case ListOf(inner) if depth < DEEPEST_LOOP:
                return f"[{self.build(inner, item, depth + 1)} for {item} in {expression}]"
            case MapOf(_, inner) if depth < DEEPEST_LOOP:
                built = self.build(inner, item, depth + 1)
                return f"{{{key}: {built} for {key}, {item} in {expression}.items()}}"
        return f"{self.function(type_)}({expression})"
