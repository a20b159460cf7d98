"""Sets what a writer sent against what a reader got."""

from collections.abc import Iterator
from typing import NamedTuple

from payloadbench.evolution.describing import shown, unit_of
from payloadbench.evolution.pairing import Pair, pair_members, pair_records
from payloadbench.evolution.probes import is_union
from payloadbench.evolution.types import Effect
from payloadbench.evolution.versions.base import Version
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Nullable,
    Record,
    Scalar,
    Type,
    Value,
)


class Place(NamedTuple):
    """A field. One side may lack it, and the message as a whole has neither."""

    pair: Pair
    sent: Field | None
    read: Field | None
    # Of the value, which may lie deeper in a list or map.
    path: str

    @classmethod
    def of(cls, pair: Pair, sent: Field | None, read: Field | None, above: str) -> "Place":
        field = sent or read
        return cls(pair, sent, read, f"{above}.{field.name}" if field and field.name else above)

    def under(self, step: str) -> "Place":
        return Place(self.pair, self.sent, self.read, self.path + step)


class Difference(NamedTuple):
    place: Place
    effect: Effect
    example: str


Differences = Iterator[Difference]


class Comparer:
    def __init__(self, writer: Version, reader: Version, reader_is_new: bool) -> None:
        self.writer, self.reader, self.reader_is_new = writer, reader, reader_is_new
        # Each pair that has been met, with its first path. Tables are met through their fields.
        self.pairs: dict[tuple[str, str], tuple[Pair, str]] = {}
        self.enums: dict[tuple[str, str], tuple[dict[str, Member], Place]] = {}
        self.tables: list[tuple[Pair, str]] = []
        # While probes are tried, the tables inside a value are empty and say nothing.
        self.follows_tables = False
        self._absences: dict[Pair, list[Difference]] = {}
        self._members: dict[tuple[bool, str], dict[int, list[Member]]] = {}

    def pair(self, sent: Record, read: Record, path: str) -> Pair:
        key = sent.name, read.name
        if key not in self.pairs:
            self.pairs[key] = pair_records(self.writer, sent, self.reader, read), path
            if self.writer.is_table(sent) and self.reader.is_table(read):
                self.tables.append(self.pairs[key])
        return self.pairs[key][0]

    def table(self, pair: Pair, sent: Value, got: Value, path: str) -> Differences:
        yield from self.fields(pair, sent, got, path)
        for place, effect, example in self.absences(pair):
            if place.sent is None or place.sent.name not in sent:
                yield Difference(Place.of(pair, place.sent, place.read, path), effect, example)

    def absences(self, pair: Pair) -> list[Difference]:
        """What goes wrong when a field is not written. Their paths start at the record."""
        if pair not in self._absences:
            links: list[tuple[Field | None, Field]] = [(None, field) for field in pair.unpaired]
            links += [
                (pair.fields[name], field)
                for name, field in pair.partners.items()
                if self.writer.may_omit(pair.sent, pair.fields[name])
            ]
            found = (self._absence(pair, sent, read) for sent, read in links)
            self._absences[pair] = [each for each in found if each]
        return self._absences[pair]

    def _absence(self, pair: Pair, sent: Field | None, read: Field) -> Difference | None:
        place = Place.of(pair, sent, read, "")
        if self.reader.requires(pair.read, read):
            return Difference(place, "fails", "a message without it is refused")
        if sent is None:
            return None
        meant, seen = self.writer.unset(pair.sent, sent), self.reader.unset(pair.read, read)
        if meant is None or seen is None:
            differs = sent.type == read.type and meant is not seen
        else:
            alike = isinstance(meant, str | bytes) == isinstance(seen, str | bytes)
            found = self.values(place, sent.type, meant, read.type, seen)
            differs = alike and any(each.effect == "misreads" for each in found)
        return self._misread(place, sent.type, meant, read.type, seen) if differs else None

    def fields(self, pair: Pair, sent: Value, got: Value, path: str) -> Differences:
        for name, value in sent.items():
            field, partner = pair.fields[name], pair.partners.get(name)
            place = Place.of(pair, field, partner, path)
            if (usurper := pair.usurpers.get(name)) and usurper.name in got:
                example = f"{self._sent(field.type, value)} is read as the field {usurper.name}"
                yield Difference(place, "misreads", example)
            elif partner is None:
                if self._misses(pair.read, field.number):
                    yield self._lost(place, field.type, value)
            elif partner.name in got:
                yield from self.values(place, field.type, value, partner.type, got[partner.name])
            else:
                yield from self._missing(place, field, value, partner)

    def _missing(self, place: Place, field: Field, value: Value, partner: Field) -> Differences:
        seen = self.reader.unset(place.pair.read, partner)
        is_empty = isinstance(field.type, ListOf | MapOf) and not value
        if value is None or is_empty:
            return
        if self.reader.by_number and self.reader.requires(place.pair.read, partner):
            yield Difference(place, "fails", f"{self._sent(field.type, value)} is refused")
        elif isinstance(field.type, ListOf) and isinstance(partner.type, ListOf):
            yield from self.values(place, field.type, value, partner.type, [])
        elif isinstance(field.type, MapOf) and isinstance(partner.type, MapOf):
            yield from self.values(place, field.type, value, partner.type, {})
        elif isinstance(seen, str | bytes) and self.writer.model.record(field.type):
            yield self._misread(place, field.type, value, partner.type, seen)
        elif seen is None or any(self.values(place, field.type, value, partner.type, seen)):
            yield from self._dropped(place, field.type, value, partner.type)

    def _dropped(self, place: Place, type_: Type, value: Value, read: Type) -> Differences:
        """A reader may set aside an enum's value or a union's branch that it does not have."""
        number = self._unknown(place, type_, value, read)
        definition = self.reader.model.enum(read) or self.reader.model.record(read)
        if number is None or definition is None or self._misses(definition, number):
            yield self._lost(place, type_, value)

    def _misses(self, definition: Definition, number: int) -> bool:
        """An old reader is meant to pass over what is new. A new one must have given it up."""
        return self.reader_is_new and not self.reader.retires(definition, number)

    def _unknown(self, place: Place, type_: Type, value: Value, read: Type) -> int | None:
        """The number of the value or branch, if the reader has nothing for it."""
        sent, expected = self.writer.model.enum(type_), self.reader.model.enum(read)
        if sent and expected:
            return None if self._meant(place, sent, value, expected) else value
        union, wanted = _union(self.writer, type_), _union(self.reader, read)
        if union and wanted and value:
            pair, name = self.pair(union, wanted, place.path), next(iter(value))
            return None if name in pair.partners else pair.fields[name].number
        return None

    def values(self, place: Place, type_: Type, sent: Value, read: Type, got: Value) -> Differences:
        type_, read = (t.inner if isinstance(t, Nullable) else t for t in (type_, read))
        if not self.reader.by_number:
            # Avro may move a value into a union, out of one, or to a branch of a wider type.
            type_, sent = _branch(self.writer, type_, sent)
            read, got = _branch(self.reader, read, got)
        if sent is None or got is None:
            if sent is not got:
                yield self._misread(place, type_, sent, read, got)
        elif isinstance(type_, MapOf) or isinstance(read, MapOf):
            yield from self._maps(place, type_, sent, read, got)
        elif isinstance(type_, ListOf) or isinstance(read, ListOf):
            yield from self._lists(place, type_, sent, read, got)
        else:
            found = list(self._single(place, type_, sent, read, got))
            written, taken = self.writer.width(type_), self.reader.width(read)
            if not found and written and taken and taken > written:
                example = f"{taken} bytes are read from a value of {written}"
                found = [Difference(place, "misreads", example)]
            yield from found

    def _single(
        self, place: Place, type_: Type, sent: Value, read: Type, got: Value
    ) -> Differences:
        record, expected = self.writer.model.record(type_), self.reader.model.record(read)
        enum, wanted = self.writer.model.enum(type_), self.reader.model.enum(read)
        if (
            record
            and expected
            and self._kind(self.writer, record) == self._kind(self.reader, expected)
        ):
            pair = self.pair(record, expected, place.path)
            if not self.writer.is_table(record):
                yield from self._inline(place, pair, type_, sent, read, got)
            elif self.follows_tables:
                yield from self.table(pair, sent, got, place.path)
        elif enum and wanted:
            yield from self._enums(place, enum, type_, sent, wanted, read, got)
        elif record or expected or not _same(self.writer, type_, sent, self.reader, read, got):
            yield self._misread(place, type_, sent, read, got)

    @staticmethod
    def _kind(version: Version, record: Record) -> str:
        return "table" if version.is_table(record) else "union" if is_union(record) else "struct"

    def _inline(
        self, place: Place, pair: Pair, type_: Type, sent: Value, read: Type, got: Value
    ) -> Differences:
        if not is_union(pair.sent):
            yield from self.fields(pair, sent, got, place.path)
        elif sent and not got:
            yield from self._dropped(place, type_, sent, read)
        elif sent:
            ((name, value),), ((other, seen),) = sent.items(), got.items()
            partner = pair.partners.get(name)
            if partner is None or partner.name != other:
                yield self._misread(place, type_, sent, read, got)
            else:
                branch = pair.fields[name].type
                yield from self.values(place.under(f".{name}"), branch, value, partner.type, seen)

    def _enums(
        self, place: Place, enum: Enum, type_: Type, sent: int, wanted: Enum, read: Type, got: int
    ) -> Differences:
        if enum.flags and sent == got and sent & (sent - 1):
            for bit in (member.number for member in enum.members if member.number & sent):
                yield from self._enums(place, enum, type_, bit, wanted, read, bit)
            return
        meant = self._meant(place, enum, sent, wanted)
        if got in meant:
            return
        is_named = sent in self._by_number(enum, is_read=False)
        is_taken = got in self._by_number(wanted, is_read=True)
        # Avro's reader gives its enum's default for a symbol that it lacks, as it is meant to.
        if meant or (self.reader.by_number and (sent != got or (is_named and is_taken))):
            yield self._misread(place, type_, sent, read, got)
        elif is_named:
            yield from self._dropped(place, type_, sent, read)

    def _meant(self, place: Place, enum: Enum, number: int, wanted: Enum) -> list[int]:
        """The reader's numbers for the writer's. Aliases can make them several."""
        key = enum.name, wanted.name
        if key not in self.enums:
            self.enums[key] = pair_members(enum, wanted), place
        partners = self.enums[key][0]
        members = self._by_number(enum, is_read=False).get(number, [])
        return [partners[member.name].number for member in members if member.name in partners]

    def _by_number(self, enum: Enum, is_read: bool) -> dict[int, list[Member]]:
        if (is_read, enum.name) not in self._members:
            found = self._members[is_read, enum.name] = {}
            for member in enum.members:
                found.setdefault(member.number, []).append(member)
        return self._members[is_read, enum.name]

    def _lists(self, place: Place, type_: Type, sent: Value, read: Type, got: Value) -> Differences:
        (item, items), (wanted, seen) = _items(type_, sent, read), _items(read, got, type_)
        if self.reader_is_new:
            wanted, seen = _heads(self.reader, wanted, seen, self.writer.model.record(item))
        else:
            item, items = _heads(self.writer, item, items, self.reader.model.record(wanted))
        inside = place.under("[]" * isinstance(type_, ListOf))
        if len(seen) < len(items):
            known = []
            for each in items:
                if self._unknown(inside, item, each, wanted) is None:
                    known.append(each)
                else:
                    yield from self._dropped(inside, item, each, wanted)
            items = known
        if len(seen) < len(items):
            example = f"{self._sent(type_, sent)} is read as {shown(self.reader, read, got)}"
            yield Difference(place, "loses", example) if seen else self._lost(place, type_, sent)
        elif len(seen) > len(items):
            yield self._misread(place, type_, sent, read, got)
        else:
            for each, other in zip(items, seen, strict=True):
                yield from self.values(inside, item, each, wanted, other)
            written, taken = self.writer.width(item), self.reader.width(wanted)
            if written and taken and taken < written and len(items) > 1:
                yield Difference(place, "misreads", f"items of {written} bytes are read as {taken}")

    def _maps(self, place: Place, type_: Type, sent: Value, read: Type, got: Value) -> Differences:
        written, taken = _entries(self.writer, type_, sent), _entries(self.reader, read, got)
        if written is None or taken is None:
            yield self._misread(place, type_, sent, read, got)
            return
        (key, item, entries), (read_key, wanted, seen) = written, taken
        inside, left = place.under(".*"), {_plain(k): (k, v) for k, v in seen}
        unmatched = []
        for each, value in entries:
            if found := left.pop(_plain(each), None):
                yield from self.values(place, key, each, read_key, found[0])
                if value is None or found[1] is not None:
                    yield from self.values(inside, item, value, wanted, found[1])
            else:
                unmatched.append((each, value))
        for each, value in unmatched:
            if left:
                other = shown(self.reader, read_key, left.pop(next(iter(left)))[0])
                example = f"the key {self._sent(key, each)} is read as {other}"
                yield Difference(place, "misreads", example)
            elif self._unknown(inside, item, value, wanted) is not None:
                yield from self._dropped(inside, item, value, wanted)
            else:
                yield Difference(place, "loses", f"an entry for {self._sent(key, each)} is lost")

    def _sent(self, type_: Type, value: Value) -> str:
        return shown(self.writer, type_, value)

    def _lost(self, place: Place, type_: Type, value: Value) -> Difference:
        return Difference(place, "loses", f"{self._sent(type_, value)} is lost")

    def _misread(
        self, place: Place, type_: Type, sent: Value, read: Type, got: Value
    ) -> Difference:
        example = f"{self._sent(type_, sent)} is read as {shown(self.reader, read, got)}"
        return Difference(place, "misreads", example)


def _union(version: Version, type_: Type) -> Record | None:
    record = version.model.record(type_)
    return record if record and is_union(record) and not version.is_table(record) else None


def _branch(version: Version, type_: Type, value: Value) -> tuple[Type, Value]:
    if value and (union := _union(version, type_)):
        ((name, inner),) = value.items()
        return next(field.type for field in union.fields if field.name == name), inner
    return type_, value


def _items(type_: Type, value: Value, other: Type) -> tuple[Type, list[Value]]:
    """Protobuf reads one value as a list of one. FlatBuffers' bytes are a vector."""
    if isinstance(type_, ListOf):
        return type_.item, value
    is_bytewise = isinstance(other, ListOf) and other.item in (Scalar("int8"), Scalar("uint8"))
    if is_bytewise and isinstance(value, bytes):
        return Scalar("uint8"), list(value)
    return type_, [value]


def _heads(
    version: Version, item: Type, items: list[Value], before: Record | None
) -> tuple[Type, list[Value]]:
    """Cap'n Proto lets a list's item grow into a struct that starts with it."""
    record = None if before else version.model.record(item)
    if not record or not (head := version.head(record)):
        return item, items
    return head.type, [each.get(head.name, version.model.default(head)) for each in items]


def _entries(
    version: Version, type_: Type, value: Value
) -> tuple[Type, Type, list[tuple[Value, Value]]] | None:
    """A map's types and entries. On the wire, a list of records of two fields can be one."""
    if isinstance(type_, MapOf):
        return type_.key, type_.value, list(value.items())
    record = version.model.record(type_.item) if isinstance(type_, ListOf) else None
    fields = sorted(record.fields, key=lambda field: field.number) if record else []
    if record is None or [field.number for field in fields] != [1, 2]:
        return None
    key, item = fields
    if version.model.record(key.type) or isinstance(key.type, ListOf | MapOf):
        return None
    blank = {field.name: version.unset(record, field) for field in fields}
    return key.type, item.type, [((blank | e)[key.name], (blank | e)[item.name]) for e in value]


def _plain(value: Value) -> Value:
    return value.encode() if isinstance(value, str) else value


def _same(
    writer: Version, type_: Type, sent: Value, reader: Version, read: Type, got: Value
) -> bool:
    units = unit_of(type_), unit_of(read)
    if all(units) and units[0] != units[1]:
        return not sent
    if isinstance(got, str) and (enum := writer.model.enum(type_)) and not writer.by_number:
        # An Avro datum does not tell a symbol from a string, where a union has both.
        return enum.members[sent].name == got
    return bool(_plain(sent) == _plain(got) or (sent != sent and got != got))
