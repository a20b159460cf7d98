"""What an editor provides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from payloadbench.formats.base import Schema
from payloadbench.model.dialect import Dialect
from payloadbench.model.lowering_enums import lower_enum
from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import INTEGER_RANGES, Enum, Member, Scalar, ScalarKind, Value
from payloadbench.tuning.columns import Column
from payloadbench.tuning.types import AdviceKind, Edit

# A narrower integer must hold this many times the largest value seen.
_HEADROOM = 2


@dataclass(frozen=True)
class Proposal:
    """A change that is safe for the data, before it is known what it saves."""

    kind: AdviceKind
    # Its own column, and then any other whose bytes it changes.
    columns: Sequence[Column]
    edits: Sequence[Edit]
    change: str
    evidence: str
    caveat: str = ""
    # What each distinct value becomes, if it changes.
    wire: dict[Value, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Retyped:
    edits: list[Edit]
    # As the language writes them.
    old: str
    new: str


class Editor:
    dialect: Dialect
    # Its integers from the narrowest, where their width is their size.
    widths: Sequence[ScalarKind] = ()
    has_float32 = True

    def __init__(self, schema: Schema) -> None:
        self.model = schema.model
        self.texts = schema.files
        self.names = Namer(self.dialect.reserved | self.dialect.reserved_types, "Type", "")
        for word in {w for text in self.texts.values() for w in re.findall(r"\b[A-Z]\w*", text)}:
            self.names.block(word)

    def integer(self, numbers: Sequence[int], now: Scalar | None = None) -> Scalar:
        """The type that holds these in the fewest bytes. `now` is their type, if it is one."""
        least, most = min(numbers) * _HEADROOM, max(numbers) * _HEADROOM
        for kind in self.widths:
            low, high = INTEGER_RANGES[kind]
            if low <= least and most <= high and (now or high >= INTEGER_RANGES["int32"][1]):
                return Scalar(kind)
        return now or Scalar("int64")

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        """Gives the values a scalar type or an enum of these words. None if it cannot be written.

        With `optional`, a field that is absent must not read as the new type's zero.
        """
        raise NotImplementedError

    def own_proposals(self, columns: Sequence[Column]) -> Iterator[Proposal]:
        """Changes that only this language has."""
        return iter(())

    def type_name(self, column: Column, suffix: str = "") -> str:
        name = pascal_case(column.field.name) + suffix
        owner = column.record.name.rpartition(".")[2]
        return self.names.claim(name if self.names.is_free(name) else pascal_case(owner) + name)

    def enum(self, column: Column, words: Sequence[str], first: int = 0) -> Enum:
        members = tuple(Member(word, number) for number, word in enumerate(words, first))
        name = self.type_name(column)
        return lower_enum(Enum(name, members), name, self.dialect, self.names)
