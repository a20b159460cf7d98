"""Rewrites an enum to the names and numbers that a schema language allows."""

from itertools import count

from msgspec.structs import replace

from payloadbench.model.dialect import Dialect
from payloadbench.model.names import Namer, snake_case
from payloadbench.model.types import INTEGER_RANGES, Enum, Member, ScalarKind


def needs_integer(enum: Enum, dialect: Dialect) -> bool:
    """Whether its values are more than an enum of that language can hold."""
    low, high = INTEGER_RANGES["int32"]
    return (
        enum.flags
        or not enum.members
        or (enum.open and dialect.positional_members)
        or any(not low <= member.number <= high for member in enum.members)
    )


def lower_enum(enum: Enum, name: str, dialect: Dialect, shared_scope: Namer) -> Enum:
    namer = shared_scope if dialect.scoped_members else Namer(dialect.reserved)
    prefix = f"{snake_case(name).upper()}_" if dialect.scoped_members else ""
    members = []
    for member, number in zip(enum.members, _numbers(enum, dialect), strict=True):
        wanted = snake_case(member.name, "value").upper()
        label = namer.claim(wanted if wanted.startswith(prefix) else prefix + wanted)
        members.append(
            Member(
                label,
                number,
                json_name=None if label == member.key else member.key,
                json_number=None if number == member.number else member.number,
            )
        )
    if dialect.scoped_members:
        if all(member.number for member in members):
            members.append(Member(namer.claim(f"{prefix}UNSPECIFIED"), 0))
        members.sort(key=lambda member: member.number != 0)
    base: ScalarKind = "int32"
    if dialect.unions == "tables":
        members.sort(key=lambda member: member.number)
        base = base if enum.open else _narrowest(members[0].number, members[-1].number)
    return replace(enum, name=name, members=tuple(members), base=base)


def _numbers(enum: Enum, dialect: Dialect) -> list[int]:
    """Each member's number. An alias gets one of its own, as few languages allow aliases."""
    if dialect.positional_members:
        return list(range(len(enum.members)))
    used = {member.number for member in enum.members}
    spare = (number for number in count(1) if number not in used)
    numbers: dict[int, None] = {}
    for member in enum.members:
        numbers[next(spare) if member.number in numbers else member.number] = None
    return list(numbers)


def _narrowest(least: int, most: int) -> ScalarKind:
    kinds: tuple[ScalarKind, ...] = ("uint8", "int8", "int16", "int32")
    return next(k for k in kinds if INTEGER_RANGES[k][0] <= least and most <= INTEGER_RANGES[k][1])
