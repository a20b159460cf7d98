"""Values, types and changes of fields, in a few words."""

from decimal import Decimal

from payloadbench.evolution.probes import is_union
from payloadbench.evolution.versions.base import Version
from payloadbench.model.floats import shortest_float32
from payloadbench.model.paths import show
from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Scalar,
    Type,
    Value,
    innermost,
)

_MOST_ITEMS = 3
_MOST_BYTES = 12
_UNITS = ("date", "time", "local-timestamp", "decimal")

# A field, with its record and the version that it is of.
Declared = tuple[Version, Record, Field]


def unit_of(type_: Type) -> str | None:
    """A logical type that says what a number counts."""
    logical = str(type_.logical) if isinstance(type_, Scalar) else ""
    return logical if logical.startswith(_UNITS) else None


def short(name: str) -> str:
    return name.rpartition(".")[2]


def shown(version: Version, type_: Type, value: Value) -> str:
    match type_:
        case _ if value is None:
            return "null"
        case Nullable(inner):
            return shown(version, inner, value)
        case ListOf(item):
            items = [shown(version, item, each) for each in value[:_MOST_ITEMS]]
            return f"[{', '.join(items + ['…'] * (len(value) > _MOST_ITEMS))}]"
        case MapOf():
            return "a map"
        case Scalar():
            return _scalar(type_, value)
    definition = version.model.definitions[type_.name]
    if isinstance(definition, Enum):
        names = (member.name for member in definition.members if member.number == value)
        return next(names, str(value))
    if is_union(definition) and value and not version.is_table(definition):
        field = next(field for field in definition.fields if field.name in value)
        return shown(version, field.type, value[field.name])
    name = short(definition.name)
    return f"{'an' if name[0].upper() in 'AEIO' else 'a'} {name}"


def _scalar(scalar: Scalar, value: Value) -> str:
    unit = unit_of(scalar)
    if not isinstance(value, bytes):
        text = show(shortest_float32(value) if scalar.kind == "float32" else value)
        return f"{text} ({unit})" if unit else text
    if unit and len(value) <= 32:
        digits = int.from_bytes(value, signed=True)
        scale = unit.partition(":")[2]
        return f"{Decimal(f'{digits}e-{scale}'):f}"
    more = "…" * (len(value) > _MOST_BYTES)
    return f"0x{value[:_MOST_BYTES].hex()}{more}" if value else "no bytes"


def spelled(version: Version, type_: Type, named: bool = True) -> str:
    match type_:
        case Scalar():
            return unit_of(type_) or version.scalar_name(type_)
        case Nullable(inner):
            return f"nullable {spelled(version, inner, named)}"
        case ListOf(item, length, unique):
            count = f"{length} " if length else ""
            return f"{'set' if unique else 'list'} of {count}{spelled(version, item, named)}"
        case MapOf(key, value):
            return f"map of {spelled(version, key, named)} to {spelled(version, value, named)}"
    definition = version.model.definitions[type_.name]
    if isinstance(definition, Record) and not (version.by_number or version.is_table(definition)):
        return f"[{', '.join(spelled(version, field.type, named) for field in definition.fields)}]"
    return short(definition.name) if named else type(definition).__name__


def cause(before: Declared | None, after: Declared | None, head: Version) -> str:
    """What happened to a field between the base and the head."""
    if before is None or after is None:
        return _lone_cause(before, after, head)
    (base, old_record, old), (_, new_record, new) = before, after
    types = spelled(base, old.type), spelled(head, new.type)
    required = base.requires(old_record, old), head.requires(new_record, new)
    if head.by_number and old.number != new.number:
        return f"its {head.number_word} changed from {old.number} to {new.number}"
    if old.name != new.name and not head.by_number:
        return f"{old.name} became {new.name}, and a reader needs an alias for the other name"
    if types[0] != types[1]:
        return f"{types[0]} became {types[1]}" + f" as {new.name}" * (old.name != new.name)
    if head.by_number and required[0] != required[1]:
        return "it became required" if required[1] else "it is no longer required"
    if (old.oneof, is_union(old_record)) != (new.oneof, is_union(new_record)):
        return "the fields that it excludes changed"
    if (old.presence == "optional") != (new.presence == "optional") and not head.by_number:
        return "it may now be null" if new.presence == "optional" else "it may no longer be null"
    inner = innermost(old.type), innermost(new.type)
    definitions = [
        version.model.enum(type_) or version.model.record(type_)
        for version, type_ in zip((base, head), inner, strict=True)
    ]
    if definitions[1] and definitions[0] != definitions[1]:
        parts = "values" if isinstance(definitions[1], Enum) else "members"
        return f"the {parts} of {spelled(head, inner[1])} changed"
    if base.unset(old_record, old) != head.unset(new_record, new):
        return "its default changed"
    return head.displaced


def _lone_cause(before: Declared | None, after: Declared | None, head: Version) -> str:
    lone = before or after
    if lone is None:
        return ""
    version, record, field = lone
    if not version.is_table(record):
        return "it is new" if after else "it was removed"
    if version.requires(record, field):
        why = "required" if head.by_number else "without a default"
        return f"it is new, and {why}" if after else f"it was {why}, and was removed"
    if after:
        return f"it is new, in {head.a_place} that was in use"
    return ", and ".join(filter(None, ["it was removed", head.unretired]))
