"""The Model: one typed description between all schema languages.

A *document* is what a payload says: JSON values, plus `bytes` and non-finite floats from binary
payloads. A *value* is a document bound to a Model, in the form that encoders take:

    record  dict by `Field.name`; an absent field is left out, never None
    union   a record with exactly one field set
    enum    its number
    list    list
    map     dict whose keys have the key type (int, bool or str)
    scalar  bool, int, float, str or bytes; None only under `Nullable` or for the kind "null"
"""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from msgspec import Struct, structs

from payloadbench.model.logical import Logical, from_form

Document: TypeAlias = Any
Value: TypeAlias = Any

ScalarKind = Literal[
    "null",
    "bool",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float32",
    "float64",
    "string",
    "bytes",
]

INTEGER_RANGES: dict[str, tuple[int, int]] = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}


class _HasLogical(Struct, frozen=True):
    def __post_init__(self: Any) -> None:
        if isinstance(self.logical, str):
            structs.force_setattr(self, "logical", from_form(self.logical))


class Scalar(_HasLogical, frozen=True, tag=True, omit_defaults=True):
    kind: ScalarKind
    encoding: Literal["plain", "zigzag", "fixed"] = "plain"
    logical: Logical | None = None
    # The length of fixed-size bytes.
    size: int | None = None

    @property
    def zero(self) -> Value:
        if self.kind in INTEGER_RANGES:
            return 0
        return {"null": None, "bool": False, "string": "", "bytes": b""}.get(self.kind, 0.0)


class Ref(Struct, frozen=True, tag=True):
    """A record or enum in `Model.definitions`. Recursion goes through these."""

    name: str


class ListOf(Struct, frozen=True, tag=True, omit_defaults=True):
    item: "Type"
    length: int | None = None
    # A set: order is not kept.
    unique: bool = False
    # Numbers that travel as one little-endian block. The value is still a list.
    blob: bool = False


class MapOf(Struct, frozen=True, tag=True):
    key: "Type"
    value: "Type"


class Nullable(Struct, frozen=True, tag=True):
    """A list item, map value or root that may be null. Fields use `presence` instead."""

    inner: "Type"


Type: TypeAlias = Scalar | Ref | ListOf | MapOf | Nullable


def innermost(type_: Type) -> Scalar | Ref:
    """The type of the values within any lists and maps."""
    match type_:
        case ListOf(inner) | MapOf(_, inner) | Nullable(inner):
            return innermost(inner)
    return type_


def with_innermost(type_: Type, change: Callable[[Scalar | Ref], Type]) -> Type:
    if isinstance(type_, Scalar | Ref):
        return change(type_)
    name = {ListOf: "item", MapOf: "value", Nullable: "inner"}[type(type_)]
    return structs.replace(type_, **{name: with_innermost(getattr(type_, name), change)})


class Field(Struct, frozen=True, omit_defaults=True):
    name: str
    type: Type
    # The tag, slot or position that its language gives it.
    number: int
    # required: a document must give it. optional: absence is kept.
    # implicit: absence reads as `default`, or else as the type's zero.
    presence: Literal["required", "optional", "implicit"] = "optional"
    # The document's key, where that is not `name`.
    json_name: str | None = None
    default: Value = None
    # Fields that share this name exclude one another.
    oneof: str | None = None
    # The sibling key that names a union's branch, as `x_type` does in FlatBuffers' JSON.
    tag_key: str | None = None
    # The qualified name of a Protobuf extension.
    extension: str | None = None

    @property
    def key(self) -> str:
        return self.name if self.json_name is None else self.json_name

    @property
    def held(self) -> Type:
        """Its type where absence is null."""
        return self.type if self.presence == "required" else Nullable(self.type)


class Record(_HasLogical, frozen=True, tag=True, omit_defaults=True):
    name: str
    fields: tuple[Field, ...]
    # table    an object in the document
    # struct   a table of fixed layout, stored inline (FlatBuffers)
    # union    one field is set. The document holds {field: value}, or the bare value
    # choice   one field is set. The document always holds the bare value
    # wrapper  has one field, and the document holds its bare value; null leaves it unset
    # entry    has the fields key and value. The document holds a list of these as an object
    layout: Literal["table", "struct", "union", "choice", "wrapper", "entry"] = "table"
    # Spelled as in Protobuf's JSON, and with the fields of its well-known type.
    logical: Logical | None = None

    @property
    def is_union(self) -> bool:
        return self.layout in ("union", "choice")


class Member(Struct, frozen=True, omit_defaults=True):
    name: str
    number: int
    # The document's spellings, where those are not `name` and `number`.
    json_name: str | None = None
    json_number: int | None = None

    @property
    def key(self) -> str:
        return self.name if self.json_name is None else self.json_name


class Enum(Struct, frozen=True, tag=True, omit_defaults=True):
    name: str
    members: tuple[Member, ...]
    base: ScalarKind = "int32"
    # Numbers without a name are allowed.
    open: bool = False
    # Members are bit masks, and a document may join their names with spaces.
    flags: bool = False
    # Its only member stands for JSON's null, as `google.protobuf.NullValue` does.
    null: bool = False


Definition: TypeAlias = Record | Enum

# Paths of field names, which pass through lists and maps. Each takes all that lies under its end.
Picks: TypeAlias = tuple[tuple[str, ...], ...]
EVERYTHING: Picks = ((),)


def picks_under(picks: Picks, field: Field) -> Picks:
    """Empty if nothing in the field is picked."""
    if () in picks:
        return EVERYTHING
    found = tuple(path[1:] for path in picks if path[0] == field.name)
    return EVERYTHING if () in found else found


class Model(Struct, frozen=True, omit_defaults=True):
    root: Type
    # By qualified name, with dots between its parts.
    definitions: dict[str, Definition]
    # What generated code reads of a message.
    picks: Picks = EVERYTHING

    def record(self, type_: Type) -> Record | None:
        found = self.definitions[type_.name] if isinstance(type_, Ref) else None
        return found if isinstance(found, Record) else None

    def enum(self, type_: Type) -> Enum | None:
        found = self.definitions[type_.name] if isinstance(type_, Ref) else None
        return found if isinstance(found, Enum) else None

    def default(self, field: Field) -> Value:
        """What a reader gets for a field that has no presence and was not sent."""
        if field.default is not None:
            return field.default
        match field.type:
            case Scalar() as scalar:
                return scalar.zero
            case ListOf():
                return []
            case MapOf():
                return {}
        return 0 if self.enum(field.type) else None

    def reachable(self) -> dict[str, Definition]:
        """The definitions that the root uses, in the order in which a reader meets them."""
        found: dict[str, Definition] = {}
        pending = [self.root]
        while pending:
            match pending.pop():
                case Ref(name) if name not in found:
                    definition = found[name] = self.definitions[name]
                    if isinstance(definition, Record):
                        pending.extend(field.type for field in reversed(definition.fields))
                case ListOf(inner) | Nullable(inner):
                    pending.append(inner)
                case MapOf(key, value):
                    pending += [value, key]
        return found

    def records(self) -> list[Record]:
        return [each for each in self.reachable().values() if isinstance(each, Record)]

    def parts(self, type_: Type) -> list[Type]:
        """The types of the values that lie directly within one of this type."""
        match type_:
            case ListOf(inner) | MapOf(_, inner) | Nullable(inner):
                return [inner]
        record = self.record(type_)
        return [field.type for field in record.fields] if record else []

    def leading_to(self, wanted: Callable[[Type], bool]) -> set[Type]:
        """The types under the root that are wanted, or hold one that is at any depth."""
        holders: dict[Type, list[Type]] = {self.root: []}
        unseen = [self.root]
        while unseen:
            holder = unseen.pop()
            for part in self.parts(holder):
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
