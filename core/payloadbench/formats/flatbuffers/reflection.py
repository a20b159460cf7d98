"""Reads a compiled schema (.bfbs), which is itself a FlatBuffer."""

from functools import lru_cache
from typing import Any, TypeAlias

from payloadbench.formats.allowance import Allowance
from payloadbench.formats.flatbuffers.decoder import Decoder
from payloadbench.limits import Limits
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type

# A table of the schema below. Fields at their default are left out.
Reflected: TypeAlias = dict[str, Any]

_TEXT, _FLAG, _BYTE = Scalar("string"), Scalar("bool"), Scalar("int8")
_SHORT, _INT, _LONG = Scalar("uint16"), Scalar("int32"), Scalar("int64")
_ATTRIBUTES = ListOf(Ref("KeyValue"))

# The slots that we use of FlatBuffers' reflection schema.
_TABLES: dict[str, dict[str, tuple[int, Type]]] = {
    "Schema": {
        "objects": (0, ListOf(Ref("Object"))),
        "enums": (1, ListOf(Ref("Enum"))),
        "identifier": (2, _TEXT),
        "root": (4, Ref("Object")),
    },
    "Object": {
        "name": (0, _TEXT),
        "fields": (1, ListOf(Ref("Field"))),
        "is_struct": (2, _FLAG),
        "alignment": (3, _INT),
        "size": (4, _INT),
        "attributes": (5, _ATTRIBUTES),
    },
    "Field": {
        "name": (0, _TEXT),
        "type": (1, Ref("Type")),
        "id": (2, _SHORT),
        "offset": (3, _SHORT),
        "default_integer": (4, _LONG),
        "default_real": (5, Scalar("float64")),
        "deprecated": (6, _FLAG),
        "required": (7, _FLAG),
        "attributes": (9, _ATTRIBUTES),
        "optional": (11, _FLAG),
        "offset64": (13, _FLAG),
    },
    "Enum": {
        "name": (0, _TEXT),
        "values": (1, ListOf(Ref("EnumVal"))),
        "is_union": (2, _FLAG),
        "base": (3, Ref("Type")),
        "attributes": (4, _ATTRIBUTES),
    },
    "EnumVal": {
        "name": (0, _TEXT),
        "value": (1, _LONG),
        "union_type": (3, Ref("Type")),
        "attributes": (5, _ATTRIBUTES),
    },
    "Type": {"base": (0, _BYTE), "element": (1, _BYTE), "index": (2, _INT), "length": (3, _SHORT)},
    "KeyValue": {"key": (0, _TEXT), "value": (1, _TEXT)},
}

_MODEL = Model(
    Ref("Schema"),
    {
        table: Record(
            table, tuple(Field(name, type_, slot) for name, (slot, type_) in slots.items())
        )
        for table, slots in _TABLES.items()
    },
)


def is_compiled(content: bytes) -> bool:
    return content[4:8] == b"BFBS" and b"\0" in content


# A coder is made for each payload and for each root that is tried.
@lru_cache(maxsize=2)
def reflect(compiled: bytes, name: str = "the compiled schema") -> Reflected:
    """Raises `MalformedError` if the bytes are damaged. The result is shared: leave it as it is."""
    schema: Reflected = Decoder(_MODEL, {}, Allowance(name, Limits())).decode(compiled, "Schema")
    return schema


def attributes_of(reflected: Reflected) -> dict[str, str]:
    return {each["key"]: each.get("value", "") for each in reflected.get("attributes", ())}
