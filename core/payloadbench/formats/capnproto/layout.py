"""Where the compiler put each field of a Model.

A group is a record of its own, which lies in its parent's struct. A union is a `oneof`, `Void` is
an enum whose only member stands for null, and `Field.number` is the ordinal.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from payloadbench.model.types import Enum, Member, Model, Ref, Scalar, Type

VOID = Ref("capnp.Void")
VOID_ENUM = Enum(VOID.name, (Member("void", 0),), null=True)

# The `struct` module's code for each kind of number.
CODES = {
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "float32": "f",
    "float64": "d",
}
# A list pointer's code for the size of its items: by their bits, and then the other two.
SIZE_CODES = {0: 0, 1: 1, 8: 2, 16: 3, 32: 4, 64: 5}
POINTERS, STRUCTS = 6, 7


class Tag(NamedTuple):
    """A union's discriminant: its offset in bytes, and a value of it."""

    offset: int
    value: int


@dataclass(frozen=True)
class Slot:
    # As the schema has it.
    name: str
    place: Literal["void", "data", "pointer", "group"]
    # In bits for data, and in pointers for a pointer.
    offset: int = 0
    # The default's bits. What is stored is the value XOR these.
    mask: int = 0
    # What must be set for the field to be there.
    tags: tuple[Tag, ...] = ()
    # A named union around the field, which the Model leaves out. Its first member is `Void` and
    # means absent. Derived schemas have these for a number that is optional, and for a `oneof`.
    within: str = ""


@dataclass
class Shape:
    """A struct. A group has its parent's size."""

    # Of its node in the compiled schema, which the instances of a generic struct share.
    id: int
    words: int
    pointers: int
    is_group: bool
    # By `Field.name`.
    slots: dict[str, Slot] = field(default_factory=dict)
    # Each union's first value that is no member.
    unions: list[Tag] = field(default_factory=list)
    # As masks: the bits and pointers that the Model's fields take, with those of its groups.
    known_bits: int = 0
    known_pointers: int = 0


# By record.
Layout: TypeAlias = dict[str, Shape]


def stored_kind(model: Model, type_: Type) -> str | None:
    """The kind in which a type lies in the data section, or "void". None for a pointer or group."""
    if isinstance(type_, Scalar):
        return None if type_.kind in ("string", "bytes") else type_.kind
    return "void" if type_ == VOID else "uint16" if model.enum(type_) else None


def bits_of(kind: str) -> int:
    return {"void": 0, "bool": 1}[kind] if kind not in CODES else int(kind.lstrip("uintfloa"))
