"""Which of a record's fields a document's keys, or its bare value, belong to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from payloadbench.model.names import fold
from payloadbench.model.paths import MismatchError
from payloadbench.model.spellings import Meaning, enum_meaning
from payloadbench.model.types import Document, Field, ListOf, MapOf, Model, Record, Type
from payloadbench.model.well_known import string_form

Reading = Literal["table", "wrapper", "union", "string"]
# How FlatBuffers' JSON tags a union that holds nothing.
NO_BRANCH = ("NONE", 0)


@dataclass(frozen=True)
class Match:
    bound: list[tuple[str, Field]]
    # Keys that matched only with case and separators ignored.
    loose: list[tuple[str, Field]]
    unknown: list[str]
    absent: list[Field]


class Matcher:
    def __init__(self, record: Record, model: Model) -> None:
        self.record = record
        self.model = model
        self.form = string_form(record)
        fields = record.fields
        self._exact = {f.key: f for f in fields} | {f.name: f for f in fields}
        self._folded: dict[str, Field | None] = {}
        for field in fields:
            for name in {fold(field.name), fold(field.key)}:
                self._folded[name] = None if name in self._folded else field
        self._matches: dict[tuple[str, ...], Match] = {}
        # Of a union: its branches in order, by an object's keys and tags.
        self.rankings: dict[tuple[object, ...], list[Field]] = {}
        self._is_union = record.layout in ("union", "choice")
        self._lone = fields[0] if len(fields) == 1 else None
        # Uploaded schemas do not mark their wrappers and choices. Those that we write, and many
        # that people write, have these shapes.
        self._like_choice = len(fields) > 1 and all(
            f.oneof and f.oneof == fields[0].oneof and fold(f.name).endswith("value")
            for f in fields
        )
        self._wraps_objects = self._lone is not None and (
            self._lone.name in ("value", "entries") and self._takes_objects(self._lone.type)
        )

    @cached_property
    def _branches(self) -> list[tuple[Field, Record]]:
        return [(f, found) for f in self.record.fields if (found := self.model.record(f.type))]

    @cached_property
    def has_wrappers(self) -> bool:
        return any(len(found.fields) == 1 for _, found in self._branches)

    @cached_property
    def tag_keys(self) -> set[str]:
        """Of a union: the keys of its branches' enums, whose values may tell them apart."""
        fields = (field for _, found in self._branches for field in found.fields)
        return {field.key for field in fields if self.model.enum(field.type)}

    @cached_property
    def by_keys(self) -> dict[frozenset[str], Field]:
        """Of a union without such enums: the first branch that has just these keys."""
        if self.tag_keys:
            return {}
        tables = [(f, found) for f, found in self._branches if found.layout == "table"]
        return {frozenset(each.key for each in found.fields): f for f, found in reversed(tables)}

    def _takes_objects(self, type_: Type) -> bool:
        return isinstance(type_, MapOf) or bool(
            self.model.record(type_) or entry_of(type_, self.model)
        )

    def field(self, key: str) -> Field | None:
        return self._exact.get(key) or self._folded.get(fold(key))

    def match(self, keys: tuple[str, ...]) -> Match:
        if keys not in self._matches:
            self._matches[keys] = self._match(keys)
        return self._matches[keys]

    def _match(self, keys: tuple[str, ...]) -> Match:
        found: dict[str, tuple[str, Field]] = {}
        tags = {field.tag_key for field in self.record.fields}
        for key in sorted(keys, key=lambda key: key not in self._exact):
            field = self.field(key)
            if field and (key in self._exact or key not in tags):
                found.setdefault(field.name, (key, field))
        bound = [found[field.name] for field in self.record.fields if field.name in found]
        used = {key for key, _ in bound} | tags
        return Match(
            bound,
            loose=[(key, field) for key, field in bound if key not in self._exact],
            unknown=[key for key in keys if key not in used],
            absent=[field for field in self.record.fields if field.name not in found],
        )

    def reading(self, value: Document) -> Reading:
        """How to take `value` as this record."""
        if self._is_union:
            return "union"
        if self.record.layout == "wrapper":
            return "wrapper"
        if type(value) is dict:
            if self._wraps_objects and not self._names_lone_field(value):
                return "wrapper"
            if self._like_choice and not self.match(tuple(value)).bound:
                takes = any(self._takes_objects(field.type) for field in self.record.fields)
                return "union" if takes and value else "table"
            return "table"
        if self.form and type(value) is str:
            return "string"
        if self._lone and (
            self._lone.name == "value"
            or (type(value) is list and isinstance(self._lone.type, ListOf))
        ):
            return "wrapper"
        return "union" if self._like_choice else "table"

    def _names_lone_field(self, value: dict[str, Document]) -> bool:
        # Only a record with a wrapper's name is taken as one when the document could be either.
        name = self.record.name.rpartition(".")[2].rstrip("0123456789")
        if not (name.startswith(("Optional", "Root")) or name.endswith(("Map", "List", "Value"))):
            return True
        return len(value) == 1 and bool(self.match(tuple(value)).bound) and self._nests(value)

    def _nests(self, value: dict[str, Document]) -> bool:
        (inner,) = value.values()
        return type(inner) in (dict, list)

    def tagged(self, value: Document) -> Field | None:
        """The branch that a value such as {"string": "x"} names."""
        if self.record.layout == "choice" or type(value) is not dict:
            return None
        keys = [key for key, inner in value.items() if inner is not None] or list(value)
        return self.field(keys[0]) if len(keys) == 1 else None

    def branch(self, tag: Document) -> Field | None:
        """The branch that a sibling key names, by name or by number."""
        if type(tag) is str:
            return self.field(tag) or self.field(tag.replace(".", "_"))
        return next((f for f in self.record.fields if type(tag) is int and f.number == tag), None)


def untag(value: dict[str, Document]) -> Document:
    return next((inner for inner in value.values() if inner is not None), None)


def entry_of(type_: Type, model: Model) -> Record | None:
    """The item of a list that stands for a map."""
    record = model.record(type_.item) if isinstance(type_, ListOf) else None
    is_entry = record is not None and [field.name for field in record.fields] == ["key", "value"]
    return record if is_entry else None


def holds_null(type_: Type, model: Model) -> bool:
    """Whether null is one of the type's own values, as it is for `google.protobuf.Value`."""
    record = model.record(type_)
    if record is None:
        return _is_null(type_, model)
    is_union = record.layout in ("union", "choice")
    branches = (
        f for f in record.fields if is_union or (f.oneof and fold(f.name).endswith("value"))
    )
    return any(_is_null(field.type, model) for field in branches)


def _is_null(type_: Type, model: Model) -> bool:
    record = model.record(type_)
    enum = model.enum(record.fields[0].type if record and record.layout == "wrapper" else type_)
    return bool(enum and enum.null)


class Matchers(dict[str, Matcher]):
    """A Model's matchers by record name, made as they are needed."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._meanings: dict[str, Meaning] = {}

    def allows(self, field: Field, value: Document) -> bool:
        """False for a name that the field's enum lacks."""
        if type(value) is not str or not (enum := self.model.enum(field.type)):
            return True
        if enum.name not in self._meanings:
            self._meanings[enum.name] = enum_meaning(enum)
        try:
            self._meanings[enum.name](value)
        except MismatchError:
            return False
        return True

    def __missing__(self, name: str) -> Matcher:
        record = self.model.definitions[name]
        assert isinstance(record, Record)
        self[name] = Matcher(record, self.model)
        return self[name]
