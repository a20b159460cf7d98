"""Definitions that hold any JSON value: the last resort when no type is known."""

from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Record,
    Ref,
    Scalar,
)

DYNAMIC = Ref("payloadbench.JsonValue")
_NULL = Ref("payloadbench.JsonNull")

DYNAMIC_DEFINITIONS: dict[str, Definition] = {
    _NULL.name: Enum(_NULL.name, (Member("NULL_VALUE", 0),), null=True),
    DYNAMIC.name: Record(
        DYNAMIC.name,
        (
            Field("null_value", _NULL, 1),
            Field("bool_value", Scalar("bool"), 2),
            Field("int_value", Scalar("int64"), 3),
            Field("double_value", Scalar("float64"), 4),
            Field("string_value", Scalar("string"), 5),
            Field("list_value", ListOf(DYNAMIC), 6),
            Field("object_value", MapOf(Scalar("string"), DYNAMIC), 7),
        ),
        layout="choice",
    ),
}
