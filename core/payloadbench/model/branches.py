"""Ranks a union's branches for a value that does not name one."""

from collections.abc import Iterator

from payloadbench.model.logical import Decimal
from payloadbench.model.matching import Matchers, entry_of
from payloadbench.model.numbers import Number, has_more_digits
from payloadbench.model.types import (
    INTEGER_RANGES,
    Document,
    Field,
    ListOf,
    MapOf,
    Record,
    Scalar,
    Type,
)

_NATURAL = {
    bool: ("bool",),
    float: ("float64", "float32"),
    str: ("string", "bytes"),
    bytes: ("bytes",),
}
_UNLIKELY = 1_000_000.0
_WRONG_TAG = 1_000.0


def ranked(union: Record, value: Document, matchers: Matchers) -> list[Field]:
    """Branches of the value's own kind come first. Ties keep the schema's order."""
    matcher, signature = matchers[union.name], None
    # With a lone key, an object may be a wrapper's content, which its value helps to tell.
    if type(value) is dict and (len(value) != 1 or not matcher.has_wrappers):
        tags = [tag for key in matcher.tag_keys if type(tag := value.get(key)) is str]
        signature = (tuple(value), *tags)
        if signature in matcher.rankings:
            return matcher.rankings[signature]
    fields = sorted(union.fields, key=lambda field: _distance(field.type, value, matchers, depth=0))
    if signature:
        matcher.rankings[signature] = fields
    return fields


def attempts(union: Record, value: Document, matchers: Matchers) -> Iterator[Field]:
    """The same, but a union of many shapes is ranked only if none has just the value's keys."""
    matcher = matchers[union.name]
    exact = matcher.by_keys.get(frozenset(value)) if type(value) is dict else None
    if exact:
        yield exact
    yield from (field for field in ranked(union, value, matchers) if field is not exact)


def _distance(type_: Type, value: Document, matchers: Matchers, depth: int) -> float:
    model, kind = matchers.model, float if type(value) is Number else type(value)
    if isinstance(type_, Scalar):
        if kind is int and (type_.kind in INTEGER_RANGES or type_.logical == "number"):
            return 0
        if kind is float and (type_.logical == "number" or isinstance(type_.logical, Decimal)):
            return 0 if has_more_digits(value) else 3
        natural = _NATURAL.get(float if kind is int else kind, ())
        if type_.kind not in natural or type_.logical == "number":
            return _UNLIKELY
        return natural.index(type_.kind) + 1
    if enum := model.enum(type_):
        is_null = value is None and enum.null
        return 0.5 if is_null or (kind is str and not enum.null) else _UNLIKELY + 1
    if isinstance(type_, MapOf) or (kind is dict and entry_of(type_, model)):
        # Better than a record that would drop a key, worse than one that fits.
        return 0.9 if kind is dict else _UNLIKELY
    if isinstance(type_, ListOf):
        return 0 if kind is list else _UNLIKELY
    record = model.record(type_)
    if record is None or depth > 4:
        return _UNLIKELY
    matcher = matchers[record.name]
    match matcher.reading(value):
        case "wrapper" | "union":
            distances = (_distance(f.type, value, matchers, depth + 1) for f in record.fields)
            return min(distances, default=_UNLIKELY)
        case "string":
            return 2
        case "table" if kind is dict:
            match = matcher.match(tuple(value))
            if any(field.presence == "required" for field in match.absent):
                return _UNLIKELY - 1
            unfit = sum(not matchers.allows(field, value[key]) for key, field in match.bound)
            absent = 0.5 * len(match.absent) / (len(record.fields) + 1)
            return unfit * _WRONG_TAG + len(match.unknown) + absent
    return _UNLIKELY
