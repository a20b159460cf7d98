"""Finds a partial read's paths in one format's Model, which has wrappers that documents lack."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from payloadbench.errors import UnsupportedError
from payloadbench.model.matching import Matchers, entry_of
from payloadbench.model.read_paths import ReadPath, show_path
from payloadbench.model.types import (
    Document,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Type,
    innermost,
    picks_under,
)

_Names = Iterator[tuple[str, ...]]


def with_picks(model: Model, paths: Sequence[ReadPath]) -> Model:
    """The Model whose generated code reads only those paths."""
    matchers, picks = Matchers(model), []
    for path in paths:
        found = []
        with suppress(_MapKeyError):
            found = list(_find(matchers, model.root, path))
        if not found:
            raise UnsupportedError(f"This format's schema has no field at `{show_path(path)}`.")
        picks += found
    return replace(model, picks=tuple(sorted(set(picks))))


def widened(model: Model, path: ReadPath) -> ReadPath:
    """With `*` in place of each key that this Model has in a map, as maps are only read whole."""
    try:
        list(_find(Matchers(model), model.root, path))
    except _MapKeyError as error:
        at = len(path) - error.steps_left
        return widened(model, (*path[:at], None, *path[at + 1 :]))
    return path


def narrowed(model: Model) -> Model:
    """With only the picked fields, as one declares them for a library that skips the others."""
    kept: dict[str, set[str]] = defaultdict(set)
    seen, pending = set(), [(model.root, model.picks)]
    while pending:
        type_, picks = pending.pop()
        record = model.record(innermost(type_))
        if record and (record.name, picks) not in seen:
            seen.add((record.name, picks))
            for field in record.fields:
                if under := picks_under(picks, field):
                    kept[record.name].add(field.name)
                    pending.append((field.type, under))
    tables = {
        each.name: replace(each, fields=tuple(f for f in each.fields if f.name in kept[each.name]))
        for each in model.records()
        if each.layout == "table"
    }
    return replace(model, definitions=model.definitions | tables)


class _MapKeyError(Exception):
    def __init__(self, steps_left: int) -> None:
        self.steps_left = steps_left


def _find(matchers: Matchers, type_: Type, path: ReadPath, passed: tuple[str, ...] = ()) -> _Names:
    """`passed` has the records that were entered since the last step, which ends cycles."""
    entry = entry_of(type_, matchers.model)
    if not path:
        yield ()
    elif isinstance(type_, MapOf):
        if path[0] is not None:
            raise _MapKeyError(len(path))
        yield from _find(matchers, type_.value, path[1:])
    elif entry and (entry.layout == "entry" or path[0] not in ("key", "value")):
        if path[0] is not None:
            raise _MapKeyError(len(path))
        for names in _find(matchers, entry.fields[1].type, path[1:]):
            yield from (("key",), ("value", *names))
    elif isinstance(type_, ListOf | Nullable):
        yield from _find(matchers, matchers.model.parts(type_)[0], path, passed)
    elif (record := matchers.model.record(type_)) and record.name not in passed:
        yield from _find_in(matchers, record, path, (*passed, record.name))


def _find_in(matchers: Matchers, record: Record, path: ReadPath, passed: tuple[str, ...]) -> _Names:
    def under(fields: Sequence[Field], rest: ReadPath, passed: tuple[str, ...] = ()) -> _Names:
        for field in fields:
            yield from ((field.name, *names) for names in _find(matchers, field.type, rest, passed))

    matcher, key = matchers[record.name], path[0]
    if record.layout in ("wrapper", "choice"):
        return under(record.fields, path, passed)
    if key is not None and (field := matcher.field(key)):
        return under([field], path[1:])
    # An uploaded schema does not mark its wrappers, so ask how an object or a list would be bound.
    probes: list[Document] = [{key or "": None}, []]
    if all(matcher.reading(value) == "table" for value in probes):
        return under(record.fields if key is None else [], path[1:])
    # A plain record of one list or map looks the same, and is the likelier.
    with suppress(_MapKeyError):
        if key is None and not record.is_union and (found := list(under(record.fields, path[1:]))):
            return iter(found)
    return under(record.fields, path, passed)
