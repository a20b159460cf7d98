"""Which field, branch or enum value of a reader is meant to receive which of a writer.

A name says what is meant, so namesakes pair wherever they stand. What is left has been renamed if
it keeps its place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from payloadbench.evolution.versions.base import Version
from payloadbench.model.types import Enum, Field, Member, Record

Part = TypeVar("Part", Field, Member)


@dataclass(frozen=True, eq=False)
class Pair:
    """A writer's record, and the one that a reader takes it for."""

    sent: Record
    read: Record
    # These three are by the name of the writer's field.
    fields: dict[str, Field]
    partners: dict[str, Field]
    # The reader's field that has its place, where that is not its partner.
    usurpers: dict[str, Field]

    @property
    def unpaired(self) -> list[Field]:
        """The reader's fields that the writer does not have."""
        taken = {field.name for field in self.partners.values()}
        return [field for field in self.read.fields if field.name not in taken]


def pair_records(writer: Version, sent: Record, reader: Version, read: Record) -> Pair:
    def is_renamed(old: Field, new: Field) -> bool:
        is_table = reader.is_table(read) and writer.is_table(sent)
        return reader.is_renamed(writer, sent, old, read, new) if is_table else _in_place(old, new)

    partners = _partners(sent.fields, read.fields, is_renamed)
    occupants = reader.occupants(writer, sent, read)
    usurpers = {name: each for name, each in occupants.items() if each is not partners.get(name)}
    return Pair(sent, read, {field.name: field for field in sent.fields}, partners, usurpers)


def pair_members(sent: Enum, read: Enum) -> dict[str, Member]:
    """By the name of the writer's member."""
    return _partners(sent.members, read.members, _in_place)


def _in_place(old: Part, new: Part) -> bool:
    return old.number == new.number


def _partners(
    sent: Sequence[Part], read: Sequence[Part], is_renamed: Callable[[Part, Part], bool]
) -> dict[str, Part]:
    left = {part.name: part for part in read}
    partners = {part.name: left.pop(part.name) for part in sent if part.name in left}
    for part in sent:
        if part.name not in partners:
            # An alias outranks a field that only happens to stand in the same place.
            found = [other for other in left.values() if is_renamed(part, other)]
            if found:
                best = min(found, key=lambda other: _in_place(part, other))
                partners[part.name] = left.pop(best.name)
    return partners
