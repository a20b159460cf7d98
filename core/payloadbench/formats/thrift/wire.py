"""Which of Thrift's wire types carries each type of a Model. `Field.number` is the field's id."""

from typing import Literal

from payloadbench.model.types import ListOf, MapOf, Model, Record, Scalar, Type

Wire = Literal[
    "bool", "i8", "i16", "i32", "i64", "double", "binary", "uuid", "struct", "list", "set", "map"
]

UUID = Scalar("bytes", logical="uuid", size=16)

# A document's keys cannot be structs, lists, doubles or bytes. A map with such keys is a list of
# records with `key` and `value` in the Model, and their name starts with this.
ENTRY_PREFIX = "map."

_SCALARS: dict[str, Wire] = {
    "bool": "bool",
    "int8": "i8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
    "float64": "double",
    "string": "binary",
    "bytes": "binary",
}


def wire_of(model: Model, type_: Type) -> Wire:
    match type_:
        case Scalar(kind):
            return "uuid" if type_ == UUID else _SCALARS[kind]
        case MapOf():
            return "map"
        case ListOf(unique=unique):
            return "map" if map_entry(model, type_) else "set" if unique else "list"
    return "i32" if model.enum(type_) else "struct"


def map_entry(model: Model, type_: Type) -> Record | None:
    """The entry record, if this list is a map on the wire."""
    record = model.record(type_.item) if isinstance(type_, ListOf) else None
    return record if record and record.name.startswith(ENTRY_PREFIX) else None


def map_types(model: Model, type_: Type) -> tuple[Type, Type] | None:
    """The key and value types, if this is a map on the wire."""
    if isinstance(type_, MapOf):
        return type_.key, type_.value
    entry = map_entry(model, type_)
    return (entry.fields[0].type, entry.fields[1].type) if entry else None
