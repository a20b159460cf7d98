"""Compares what a format decoded with the document that it was given."""

from functools import cache, partial
from typing import TypeAlias

from payloadbench.model import well_known
from payloadbench.model.binding import Binder
from payloadbench.model.changes import Changes, added, changed, dropped, merge
from payloadbench.model.embedded import embedded_record, is_unpacked, open_any, packer_of
from payloadbench.model.fidelity_scalars import Check, check_enum, check_scalar
from payloadbench.model.logical import Exact
from payloadbench.model.matching import Match, Matcher, entry_of, holds_null, untag
from payloadbench.model.paths import key_step
from payloadbench.model.spellings import key_document
from payloadbench.model.types import (
    Document,
    Field,
    ListOf,
    MapOf,
    Nullable,
    Ref,
    Scalar,
    Type,
    Value,
)

_Plan: TypeAlias = tuple[list[tuple[str, Field, Check]], Match]
_EMPTY: tuple[Value, ...] = (None, [], {})


class Comparer:
    def __init__(self, binder: Binder) -> None:
        self.binder = binder
        self.model = binder.model
        self.of = cache(self._make)
        # Set once null, absent and empty, or absent and a default, have traded places.
        self.traded_empty = False
        self.traded_default = False

    def compare(self, documents: list[Document], decoded: list[Value]) -> Changes:
        return _each(self.of(self.model.root), documents, decoded, "")

    def _make(self, type_: Type) -> Check:
        match type_:
            case Scalar():
                nested = embedded_record(type_)
                plain = check_scalar(type_, self.model)
                return self._embedded(nested, plain) if nested else plain
            case Nullable(inner):
                return _nullable(self.of(inner))
            case ListOf():
                return self._list(type_)
            case MapOf(key, value):
                check = self.of(value)
                # The keys of a dynamic object, such as a Struct, are field names and not data.
                named = holds_null(value, self.model)
                return lambda sent, got: self._map(key, check, sent, got, named)
        enum = self.model.enum(type_)
        return check_enum(enum) if enum else self._record(self.binder.matchers[type_.name])

    def _embedded(self, nested: Ref, plain: Check) -> Check:
        def check(sent: Document, got: Value) -> Changes:
            return (
                self._unpacked(nested, sent, got) if is_unpacked(nested, sent) else plain(sent, got)
            )

        return check

    def _unpacked(self, content: Ref, sent: Document, got: bytes) -> Changes:
        (value,) = packer_of(self.binder.packer).decode([got], content.name)
        return self.of(content)(sent, value)

    def _list(self, list_: ListOf) -> Check:
        item = self.of(list_.item)
        entry = entry_of(list_, self.model)

        def check(sent: Document, got: Value) -> Changes:
            if entry and type(sent) is dict:
                key, value = entry.fields
                by_key = {found.get("key", self.model.default(key)): found for found in got}
                named = holds_null(value.type, self.model)
                return self._map(key.type, partial(self._field, value), sent, by_key, named)
            return _each(item, sent, got, "[]")

        return check

    def _map(
        self, key_type: Type, check: Check, sent: Document, got: Value, named: bool
    ) -> Changes:
        bind_key = self.binder.of(key_type)
        changes: Changes = None
        unseen = dict(got)
        for key, item in sent.items():
            bound = bind_key(key_document(key, key_type))
            found = check(item, unseen.pop(bound)) if bound in unseen else dropped(item)
            if found:
                changes = merge(changes, key_step(key) if named else ".*", found)
        for item in unseen.values():
            changes = merge(changes, ".*", added(item))
        return changes

    def _record(self, matcher: Matcher) -> Check:
        record = matcher.record
        table = self._table(matcher)

        def check(sent: Document, got: Value) -> Changes:
            reading = matcher.reading(sent)
            if reading == "union":
                return self._union(matcher, sent, got)
            if reading == "wrapper":
                return self._wrapper(record.fields[0], sent, got)
            if reading == "string" and isinstance(matcher.form, Exact):
                back = well_known.render(matcher.form, got)
                return None if back == sent else changed(sent, back)
            if reading == "string":
                fields = well_known.parse(matcher.form, sent)
                same = all(got.get(name, value * 0) == value for name, value in fields.items())
                return None if same else changed(sent, well_known.render(matcher.form, got))
            if record.logical == "any" and "@type" in sent:
                if got.get("type_url") != sent["@type"]:
                    return changed(sent["@type"], got.get("type_url"))
                return self._unpacked(*open_any(sent, self.model), got.get("value", b""))
            return table(sent, got)

        return check

    def _wrapper(self, field: Field, sent: Document, got: Value) -> Changes:
        # Outside a record's fields, null and empty are different values.
        if sent is None and field.presence == "optional":
            return changed(None, got[field.name]) if got else None
        if field.name in got:
            return self.of(field.type)(sent, got[field.name])
        return self._unsent(field, sent)

    def _table(self, matcher: Matcher) -> Check:
        plans: dict[tuple[str, ...], _Plan] = {}

        def check(sent: Document, got: Value) -> Changes:
            keys = tuple(sent)
            if keys not in plans:
                match = matcher.match(keys)
                plans[keys] = [(key, f, self.of(f.type)) for key, f in match.bound], match
            steps, match = plans[keys]
            changes: Changes = None
            for key, field, check_field in steps:
                item = sent[key]
                if item is None or field.name not in got:
                    found = self._field(field, item, got)
                elif field.tag_key in sent and key == field.key:
                    found = self._by_tag(field.type, sent[field.tag_key], item, got[field.name])
                else:
                    found = check_field(item, got[field.name])
                if found:
                    changes = merge(changes, key_step(key), found)
            for key in match.unknown:
                if sent[key] in _EMPTY:
                    self.traded_empty = True
                else:
                    changes = merge(changes, key_step(key), dropped(sent[key]))
            for field in match.absent:
                if (field.name in got or field.presence == "implicit") and (
                    found := self._not_given(field, got)
                ):
                    changes = merge(changes, key_step(field.key), found)
            return changes

        return check

    def _field(self, field: Field, sent: Document, record: Value) -> Changes:
        if field.name in record and (sent is not None or holds_null(field.type, self.model)):
            return self.of(field.type)(sent, record[field.name])
        if sent is None:
            self.traded_empty = True
            return self._not_given(field, record)
        if sent in _EMPTY and isinstance(field.type, ListOf | MapOf):
            self.traded_empty = True
            return None
        return self._unsent(field, sent)

    def _unsent(self, field: Field, sent: Document) -> Changes:
        """The document gave a value, and the decoded record has none."""
        default = self.model.default(field) if field.presence == "implicit" else None
        return dropped(sent) if default is None else self.of(field.type)(sent, default)

    def _not_given(self, field: Field, record: Value) -> Changes:
        """The document gave no value, and the decoded record may have one."""
        default = self.model.default(field) if field.presence == "implicit" else None
        got = record.get(field.name, default)
        if got is None:
            return None
        if isinstance(field.type, ListOf | MapOf) and not got:
            self.traded_empty = True
        elif got in (default, field.default) or (got != got and default != default):
            self.traded_default = True
        else:
            return added(got)
        return None

    def _by_tag(self, type_: Type, tag: Document, sent: Document, got: Value) -> Changes:
        if isinstance(type_, ListOf):
            pairs = list(zip(tag, sent, strict=True))
            return _each(lambda p, g: self._by_tag(type_.item, p[0], p[1], g), pairs, got, "[]")
        assert isinstance(type_, Ref)
        branch = self.binder.matchers[type_.name].branch(tag)
        if branch is None or branch.name not in got:
            return dropped(sent) if sent or branch else None
        return self.of(branch.type)(sent, got[branch.name])

    def _union(self, matcher: Matcher, sent: Document, got: Value) -> Changes:
        branch = next((field for field in matcher.record.fields if field.name in got), None)
        if branch is None:
            return None if sent == {} else dropped(sent)
        check = self.of(branch.type)
        if matcher.tagged(sent) == branch and self._is_tag(branch, sent):
            return merge(None, key_step(branch.key), check(untag(sent), got[branch.name]))
        return check(sent, got[branch.name])

    def _is_tag(self, branch: Field, sent: Document) -> bool:
        """A lone key may name the branch or lie inside it. Binding tries the former first."""
        inner = self.model.record(branch.type)
        could_be_bare = isinstance(branch.type, MapOf) or (
            inner is not None and bool(self.binder.matchers[inner.name].match(tuple(sent)).bound)
        )
        return not could_be_bare or self.binder.fits(branch.type, untag(sent))


def _nullable(check: Check) -> Check:
    def nullable(sent: Document, got: Value) -> Changes:
        if sent is None or got is None:
            return None if sent is got else changed(sent, got)
        return check(sent, got)

    return nullable


def _each(check: Check, sent: list[Document], got: list[Value], step: str) -> Changes:
    changes: Changes = None
    for found in filter(None, map(check, sent, got)):
        changes = merge(changes, step, found)
    for item in sent[len(got) :]:
        changes = merge(changes, step, dropped(item))
    for item in got[len(sent) :]:
        changes = merge(changes, step, added(item))
    return changes
