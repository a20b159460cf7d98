"""Checks an uploaded .bfbs for what flatc would never write, so that the coder can trust it."""

from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.formats.flatbuffers.wire import Inlines, has_type_slot, scalar_kind
from payloadbench.model.types import INTEGER_RANGES, Field, ListOf, Model, Record, Ref

_ALIGNMENTS = (1, 2, 4, 8, 16, 32)
LARGEST_STRUCT = 2**24


def check(schema: Schema) -> None:
    """Raises `MalformedError`, or `LookupError` or `RecursionError` for a broken reference."""
    model, layout = schema.model, Layout.of(schema)
    if schema.declared_root and (
        schema.declared_root in layout.structs or not model.record(Ref(schema.declared_root))
    ):
        raise MalformedError("its root is not a table")
    for name, struct in layout.structs.items():
        if struct.alignment not in _ALIGNMENTS or not 0 < struct.size <= LARGEST_STRUCT:
            raise MalformedError(f"the struct {name} has no valid size")
    inlines = Inlines(model, layout.structs)
    for name, record in model.definitions.items():
        if isinstance(record, Record):
            inlines.of(Ref(name))
            numbers = [field.number for field in record.fields]
            if record.layout != "choice":
                numbers += [f.number - 1 for f in record.fields if has_type_slot(model, f)]
            if len(set(numbers)) < len(numbers):
                raise MalformedError(f"two fields of {name} share a number")
            for field in record.fields:
                if not _is_valid(model, record, field):
                    raise MalformedError(
                        f"{name}.{field.name} has no valid number, type or default"
                    )
        elif record.base not in INTEGER_RANGES:
            raise MalformedError(f"the type of the enum {name} is not an integer")
        else:
            low, high = INTEGER_RANGES[record.base]
            if not all(low <= member.number <= high for member in record.members):
                raise MalformedError(f"a value of {name} does not fit its type")


def _is_valid(model: Model, record: Record, field: Field) -> bool:
    if record.layout == "union":
        is_branch = not (scalar_kind(model, field.type) or has_type_slot(model, field))
        return 0 < field.number < 256 and is_branch
    if isinstance(field.type, ListOf):
        # A struct holds arrays, which have a length, and a table vectors, which have none.
        length = field.type.length
        if length == 0 or (length is None) == (record.layout == "struct"):
            return False
    if has_type_slot(model, field):
        return field.number > 0
    bounds = INTEGER_RANGES.get(scalar_kind(model, field.type) or "")
    return not (bounds and field.default) or bounds[0] <= field.default <= bounds[1]
