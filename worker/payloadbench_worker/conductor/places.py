"""Finds the paths of values that a codec changed, in the words of a format's own changes."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from payloadbench.formats.registry import FORMATS
from payloadbench.model.branches import ranked
from payloadbench.model.matching import Matchers, entry_of
from payloadbench.model.numbers import NUMBERS
from payloadbench.model.paths import key_step, path_of, show
from payloadbench.model.types import ListOf, MapOf, Nullable, Record, Type, Value
from payloadbench.results import Change
from payloadbench_worker.conductor.leaves import NAN
from payloadbench_worker.conductor.plan import Case

# How often each value stands at each path.
Places: TypeAlias = Counter[tuple[str, Hashable]]
# They are stored with each of the codec's figures.
_MOST_CHANGES = 10


def places_of(case: Case, values: list[Value]) -> Places:
    walk = _Walk(case)
    return Counter(
        place for value in values for place in walk.leaves(case.schema.model.root, value, "")
    )


def as_changes(lost: Places) -> list[Change]:
    """The most frequent first."""
    changes: dict[tuple[str, bool], Change] = {}
    for (steps, leaf), count in lost.items():
        is_number = type(leaf) in NUMBERS
        example = "NaN" if leaf == NAN else show(leaf)
        new = Change(
            path=path_of(steps),
            kind="rounded" if is_number else "changed",
            count=0,
            example=example,
        )
        changes.setdefault((steps, is_number), new).count += count
    return sorted(changes.values(), key=lambda change: -change.count)[:_MOST_CHANGES]


class _Walk:
    def __init__(self, case: Case) -> None:
        self.model = case.schema.model
        self.matchers = Matchers(self.model)
        # Without a schema language, values are the documents themselves.
        self.is_document = FORMATS[case.bundle.format].language is None

    def leaves(self, type_: Type, value: Value, steps: str) -> Iterator[tuple[str, Hashable]]:
        if isinstance(value, dict | list):
            for inner, item, step in self._parts(type_, value):
                yield from self.leaves(inner, item, steps + step)
        elif value is not None:
            yield steps, NAN if value != value else value

    def _parts(self, type_: Type, value: Value) -> Iterator[tuple[Type, Value, str]]:
        """A key that no field has may be data, so it is never named."""
        record = self.model.record(type_)
        if isinstance(type_, Nullable):
            yield type_.inner, value, ""
        elif record and self.is_document and record.layout in ("wrapper", "choice"):
            yield ranked(record, value, self.matchers)[0].type, value, ""
        elif record and isinstance(value, dict):
            yield from self._fields(record, value)
        elif isinstance(value, dict):
            inner = type_.value if isinstance(type_, MapOf) else type_
            yield from ((inner, item, ".*") for item in value.values())
        else:
            inner = type_.item if isinstance(type_, ListOf) else type_
            entry = entry_of(type_, self.model)
            step = ".*" if entry and entry.layout == "entry" else "[]"
            yield from ((inner, item, step) for item in value)

    def _fields(self, record: Record, value: Value) -> Iterator[tuple[Type, Value, str]]:
        is_bare = record.layout in ("wrapper", "choice", "entry")
        for field in record.fields:
            item = value.get(field.key if self.is_document else field.name)
            yield field.type, item, "" if is_bare else key_step(field.key)
