"""Long arrays of numbers, which two extra formats carry as one block of bytes."""

from payloadbench.model.types import (
    INTEGER_RANGES,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Scalar,
    Type,
)

LONG_ARRAY = 100


def is_number(type_: Type) -> bool:
    return (
        isinstance(type_, Scalar)
        and type_.logical is None
        and (type_.kind in INTEGER_RANGES or type_.kind in ("float32", "float64"))
    )


def has_blobs(model: Model) -> bool:
    records = (found for found in model.reachable().values() if isinstance(found, Record))
    return _is_blob(model.root) or any(_is_blob(f.type) for r in records for f in r.fields)


def _is_blob(type_: Type) -> bool:
    match type_:
        case ListOf(blob=True):
            return True
        case ListOf(inner) | Nullable(inner) | MapOf(_, inner):
            return _is_blob(inner)
    return False
