"""What a schema language can say directly. `lowering` rewrites a Model to stay within it."""

from dataclasses import dataclass
from typing import Literal

from payloadbench.model.types import ScalarKind


@dataclass(frozen=True)
class Dialect:
    # The nearest scalar kind, for each kind that the language lacks. A "uint64" that becomes
    # "int64" keeps its bits, and is marked with the logical type "unsigned".
    scalars: dict[ScalarKind, ScalarKind]
    # Kinds allowed as map keys. Other keys become strings if that is listed. With no kinds at all,
    # maps become lists of "entry" records.
    map_keys: frozenset[ScalarKind]
    # Lists and maps may hold lists and maps without a wrapper.
    nested_collections: bool
    # List items, map values and the root may be `Nullable`.
    nullable_items: bool
    # The root may be any type; otherwise it is wrapped unless it is a table.
    any_root: bool
    # fields  a branch is any field (a Thrift union)
    # oneof   as "fields", but lists and maps need wrappers
    # tables  every branch is a table, and unions in lists and maps are wrapped (FlatBuffers)
    # types   branches are told apart by type, and unions have no name (Avro)
    unions: Literal["fields", "oneof", "tables", "types"]
    # Words that no field, type or member may be called, compared without regard to case.
    reserved: frozenset[str]
    # Words that only types may not be called.
    reserved_types: frozenset[str] = frozenset()
    # Members share one scope with all other enums, and the first must be 0 (Protobuf).
    scoped_members: bool = False
    # Members have no numbers of their own, only positions (Avro).
    positional_members: bool = False
    # Fields that exclude one another can say so, though `unions` is not "oneof".
    keeps_oneofs: bool = False
