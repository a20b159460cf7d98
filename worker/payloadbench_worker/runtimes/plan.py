"""What `read` does with a decoded message, in no particular language.

Every runtime prints its `read` and `visit` from these steps, so all of them do the same work. A
partial read is the same plan without the fields that `Model.picks` leaves out.
"""

from collections.abc import Container
from dataclasses import dataclass
from typing import TypeAlias

from payloadbench.model.types import (
    EVERYTHING,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Picks,
    Record,
    Ref,
    Scalar,
    ScalarKind,
    Type,
    picks_under,
)


@dataclass(frozen=True)
class Leaf:
    type: Scalar | Ref
    # For an enum, that of its numbers.
    kind: ScalarKind


@dataclass(frozen=True)
class IfPresent:
    type: Nullable
    then: "Step"


@dataclass(frozen=True)
class Each:
    type: ListOf
    item: "Step"


@dataclass(frozen=True)
class Entries:
    """A map's keys are data, so they are read too."""

    type: MapOf
    key: "Step"
    value: "Step"


@dataclass(frozen=True)
class Call:
    """Reads a record, whose steps `members` gives when asked. So a recursive plan is finite."""

    type: Ref
    picks: Picks


Step: TypeAlias = Leaf | IfPresent | Each | Entries | Call


@dataclass(frozen=True)
class Member:
    record: Record
    field: Field
    # For a value that is there.
    step: Step

    @property
    def guarded(self) -> Step:
        """For a library that gives null for an absent field."""
        return self.step if self.field.presence == "required" else if_present(self.step)


@dataclass(frozen=True)
class Switch:
    """At most one branch is set. A partial read may lack some of them."""

    record: Record
    # Empty where the whole record is the union.
    oneof: str
    branches: list[Member]


def plan(model: Model, type_: Type, picks: Picks = EVERYTHING) -> Step:
    match type_:
        case Scalar(kind):
            return Leaf(type_, kind)
        case Nullable(inner):
            return IfPresent(type_, plan(model, inner, picks))
        case ListOf(item):
            return Each(type_, plan(model, item, picks))
        case MapOf(key, value):
            return Entries(type_, plan(model, key), plan(model, value, picks))
    enum = model.enum(type_)
    return Leaf(type_, enum.base) if enum else Call(type_, picks)


def if_present(step: Step) -> IfPresent:
    return IfPresent(Nullable(step.type), step)


def members(model: Model, call: Call) -> list[Member]:
    record = model.record(call.type)
    assert record
    return [
        Member(record, field, plan(model, field.type, picks))
        for field in record.fields
        if (picks := picks_under(call.picks, field))
    ]


def switched(record: Record, read: list[Member], kinds: Container[str]) -> list[Member | Switch]:
    """Gathers the members that exclude one another. `kinds` holds layouts, or "oneof"."""
    if record.layout in kinds:
        return [Switch(record, "", read)]
    plain: list[Member] = []
    oneofs: dict[str, Switch] = {}
    for member in read:
        if (name := member.field.oneof) and "oneof" in kinds:
            oneofs.setdefault(name, Switch(record, name, [])).branches.append(member)
        else:
            plain.append(member)
    return [*plain, *oneofs.values()]
