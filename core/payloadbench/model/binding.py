"""Binds documents to a Model, giving the values that encoders take.

Binding refuses what contradicts the Model. What it merely drops or rounds is found afterwards by
`fidelity`, which compares the decoded result with the document.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import TypeAlias

from payloadbench.model import well_known
from payloadbench.model.binding_scalars import bind_enum, bind_scalar
from payloadbench.model.branches import attempts
from payloadbench.model.embedded import Packer, embedded_record, is_unpacked, open_any, packer_of
from payloadbench.model.matching import NO_BRANCH, Matcher, Matchers, entry_of, holds_null, untag
from payloadbench.model.paths import MismatchError, key_step, listed
from payloadbench.model.spellings import key_document
from payloadbench.model.types import (
    Document,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
)

Bind: TypeAlias = Callable[[Document], Value]
# A key, the name of its field, how to bind it, whether null is a value there, and the class whose
# values need no binding.
_Step: TypeAlias = tuple[str, str, Bind, bool, type | None]
_AS_THEY_ARE: dict[Type, type] = {
    Scalar("string"): str,
    Scalar("bool"): bool,
    Scalar("float64"): float,
}


class Binder:
    """Makes one function per type, and one plan per record and set of keys."""

    def __init__(self, model: Model, packer: Packer | None = None) -> None:
        self.model = model
        self.packer = packer
        self.matchers = Matchers(model)
        self.of = cache(self._make)
        # What the documents so far have met.
        self.loose_keys: dict[str, str] = {}
        self.unknown_keys: set[tuple[str, str]] = set()
        # By record and field: the key that first gave it.
        self.filled: dict[tuple[str, str], str] = {}

    def bind(self, document: Document) -> Value:
        """Raises `MismatchError`."""
        return self.of(self.model.root)(document)

    def fits(self, type_: Type, document: Document) -> bool:
        try:
            self.of(type_)(document)
        except MismatchError:
            return False
        return True

    def _make(self, type_: Type) -> Bind:
        match type_:
            case Scalar():
                nested = embedded_record(type_)
                plain = bind_scalar(type_, self.model)
                return self._embedded(nested, plain) if nested else plain
            case Nullable(inner):
                bind = self.of(inner)
                return lambda value: None if value is None else bind(value)
            case ListOf():
                return self._list(type_)
            case MapOf():
                return self._map(type_)
        enum = self.model.enum(type_)
        return bind_enum(enum) if enum else self._record(self.matchers[type_.name])

    def _embedded(self, nested: Ref, plain: Bind) -> Bind:
        def bind(value: Document) -> Value:
            if not is_unpacked(nested, value):
                return plain(value)
            return packer_of(self.packer).encode([self.of(nested)(value)], nested.name)[0]

        return bind

    def _list(self, list_: ListOf) -> Bind:
        item = self.of(list_.item)
        entry = entry_of(list_, self.model)

        def bind(value: Document) -> Value:
            if type(value) is not list:
                if entry and type(value) is dict:
                    return self._entries(entry, value)
                raise MismatchError.expected("a list", value)
            if list_.length not in (None, len(value)):
                raise MismatchError(f"expected {list_.length} items, but found {len(value)}")
            items: list[Value] = []
            try:
                # Unlike a comprehension, this keeps what came before a failure: its index.
                items.extend(map(item, value))
            except MismatchError as error:
                raise error.under(f"[{len(items)}]") from None
            return items

        return bind

    def _entries(self, entry: Record, value: dict[str, Document]) -> list[Value]:
        bind, key_type = self.of(Ref(entry.name)), entry.fields[0].type
        entries = []
        for key, item in value.items():
            try:
                entries.append(bind({"key": key_document(key, key_type), "value": item}))
            except MismatchError as error:
                error.steps = error.steps.removeprefix(".value").removeprefix(".key")
                raise error.under(key_step(key)) from None
        return entries

    def _map(self, map_: MapOf) -> Bind:
        bind_key, bind_item = self.of(map_.key), self.of(map_.value)

        def bind(value: Document) -> Value:
            if type(value) is not dict:
                raise MismatchError.expected("an object", value)
            entries = {}
            for key, item in value.items():
                try:
                    entries[bind_key(key_document(key, map_.key))] = bind_item(item)
                except MismatchError as error:
                    raise error.under(key_step(key)) from None
            return entries

        return bind

    def _record(self, matcher: Matcher) -> Bind:
        record = matcher.record
        table = self._any(matcher) if record.logical == "any" else self._table(matcher)

        def bind(value: Document) -> Value:
            reading = matcher.reading(value)
            if reading == "table":
                return table(value)
            if reading == "union":
                return self._union(matcher, value)
            if reading == "string":
                fields = well_known.parse(matcher.form, value)
                if "nanos" in fields:
                    fields["nanos"] = math.trunc(fields["nanos"])
                return table(fields)
            (field,) = record.fields
            if value is None and field.presence == "optional":
                return {}
            self.filled.setdefault((record.name, field.name), field.key)
            return {field.name: self.of(field.type)(value)}

        return bind

    def _any(self, matcher: Matcher) -> Bind:
        table = self._table(matcher)

        def bind(value: Document) -> Value:
            if type(value) is not dict or "@type" not in value:
                return table(value)
            content, document = open_any(value, self.model)
            (packed,) = packer_of(self.packer).encode([self.of(content)(document)], content.name)
            return table({"type_url": value["@type"], "value": packed})

        return bind

    def _table(self, matcher: Matcher) -> Bind:
        record = matcher.record
        plans: dict[tuple[str, ...], tuple[list[_Step], list[Field]]] = {}
        required = {field.name for field in record.fields if field.presence == "required"}
        oneofs = {field.name: field.oneof for field in record.fields if field.oneof}

        def bind(value: Document) -> Value:
            if type(value) is not dict:
                raise MismatchError.expected(f"an object ({record.name})", value)
            keys = tuple(value)
            if keys not in plans:
                plans[keys] = self._plan(matcher, keys)
            steps, tagged = plans[keys]
            fields = {}
            for key, name, bind_field, takes_null, plain in steps:
                item = value[key]
                if type(item) is plain:
                    fields[name] = item
                elif item is not None or takes_null:
                    try:
                        fields[name] = bind_field(item)
                    except MismatchError as error:
                        raise error.under(key_step(key)) from None
            for field in tagged:
                if value.get(field.key) is not None:
                    fields[field.name] = self._by_tag(field, value)
            if len(fields) < len(steps) and not required <= fields.keys():
                raise _missing(record, required - fields.keys())
            if oneofs:
                _check_oneofs(oneofs, fields)
            return fields

        return bind

    def _plan(self, matcher: Matcher, keys: tuple[str, ...]) -> tuple[list[_Step], list[Field]]:
        record, match = matcher.record, matcher.match(keys)
        if missing := {field.name for field in match.absent if field.presence == "required"}:
            raise _missing(record, missing)
        self.loose_keys |= {key: field.name for key, field in match.loose}
        self.unknown_keys |= {(record.name, key) for key in match.unknown}
        for key, field in match.bound:
            self.filled.setdefault((record.name, field.name), key)
        tagged = [f for key, f in match.bound if f.tag_key in keys and key == f.key]
        steps = [
            (key, f.name, self.of(f.type), self._takes_null(f), _AS_THEY_ARE.get(f.type))
            for key, f in match.bound
            if f not in tagged
        ]
        return steps, tagged

    def _takes_null(self, field: Field) -> bool:
        is_null = isinstance(field.type, Nullable) or field.type == Scalar("null")
        return is_null or holds_null(field.type, self.model)

    def _by_tag(self, field: Field, parent: dict[str, Document]) -> Value:
        def bind(type_: Type, tag: Document, value: Document) -> Value:
            if isinstance(type_, ListOf):
                if type(tag) is not list or type(value) is not list or len(tag) != len(value):
                    raise MismatchError(f"expected a list as long as {field.tag_key}")
                return [bind(type_.item, *pair) for pair in zip(tag, value, strict=True)]
            assert isinstance(type_, Ref)
            matcher = self.matchers[type_.name]
            branch = matcher.branch(tag)
            if branch is None and tag in NO_BRANCH:
                return {}
            if branch is None:
                names = listed([f.key for f in matcher.record.fields])
                raise MismatchError.expected(f"{field.tag_key} to be one of {names}", tag)
            self.filled.setdefault((type_.name, branch.name), branch.key)
            return {branch.name: self.of(branch.type)(value)}

        try:
            return bind(field.type, parent[field.tag_key or ""], parent[field.key])
        except MismatchError as error:
            raise error.under(key_step(field.key)) from None

    def _union(self, matcher: Matcher, value: Document) -> Value:
        record = matcher.record
        bare = ((field, value) for field in attempts(record, value, self.matchers))
        tagged = matcher.tagged(value)
        deepest = None
        for field, content in chain([(tagged, untag(value))] if tagged else [], bare):
            try:
                bound = {field.name: self.of(field.type)(content)}
            except MismatchError as error:
                if content is not value:
                    error.under(key_step(field.key))
                if error.steps and deepest:
                    # Trying every branch at every level would take exponential time.
                    break
                deepest = deepest or (error if error.steps else None)
            else:
                self.filled.setdefault((record.name, field.name), field.key)
                return bound
        if value == {} and record.layout == "union":
            return {}
        names = listed([field.key for field in record.fields])
        raise deepest or MismatchError.expected(f"one of {names}", value)


def _missing(record: Record, names: set[str]) -> MismatchError:
    keys = [field.key for field in record.fields if field.name in names]
    return MismatchError(f"{record.name} requires {listed(keys)}, which the payload lacks")


def _check_oneofs(oneofs: dict[str, str], fields: dict[str, Value]) -> None:
    chosen: dict[str, str] = {}
    for name in fields:
        if name in oneofs and chosen.setdefault(oneofs[name], name) != name:
            first = chosen[oneofs[name]]
            raise MismatchError(f"only one of {first} and {name} may be set")
