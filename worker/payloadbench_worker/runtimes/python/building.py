"""Writes `build`, which turns a plain value into what a library encodes."""

from abc import abstractmethod
from collections.abc import Callable

from payloadbench.model.types import ListOf, MapOf, Model, Nullable, Record, Ref, Type
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions, numbered
from payloadbench_worker.runtimes.python.source import Lines

UNCHANGED = '''
def build(value):
    """The library takes plain values as they are."""
    return value
'''


class Builder(Functions):
    """Copies only the parts of a value that lead to something the library cannot take as it is."""

    def __init__(self, model: Model) -> None:
        super().__init__(model, "build")
        self._changing = leading_to(model, self.is_special)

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


def leading_to(model: Model, wanted: Callable[[Type], bool]) -> set[Type]:
    """The types under the root that are wanted, or hold one that is at any depth."""
    holders: dict[Type, list[Type]] = {model.root: []}
    unseen = [model.root]
    while unseen:
        holder = unseen.pop()
        for part in _parts(model, holder):
            if part not in holders:
                unseen.append(part)
            holders.setdefault(part, []).append(holder)
    found: set[Type] = set()
    pending = list(filter(wanted, holders))
    while pending:
        if (type_ := pending.pop()) not in found:
            found.add(type_)
            pending += holders[type_]
    return found


def _parts(model: Model, type_: Type) -> list[Type]:
    match type_:
        case ListOf(inner) | MapOf(_, inner) | Nullable(inner):
            return [inner]
        case Ref() if record := model.record(type_):
            return [field.type for field in record.fields]
    return []
