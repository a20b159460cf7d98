"""One direction: everything that a writer can send, and what it did send, given to a reader."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from payloadbench.evolution.describing import Declared, cause, shown
from payloadbench.evolution.differences import Comparer, Difference, Differences, Place
from payloadbench.evolution.pairing import Pair
from payloadbench.evolution.probes import Probes, is_union
from payloadbench.evolution.types import EFFECTS, Direction, Effect, Finding, Readers
from payloadbench.evolution.versions.base import UnreadableError, Version
from payloadbench.model.paths import path_of
from payloadbench.model.types import Field, Record, Value

# A pair, the names of the writer's and the reader's field, and what happens.
_Key = tuple[Pair, str | None, str | None, Effect]
_LONGEST_REASON = 200


class Trial:
    def __init__(self, writer: Version, reader: Version, readers: Readers) -> None:
        self.writer, self.reader, self.readers = writer, reader, readers
        self.comparer = Comparer(writer, reader, readers == "new")
        self.findings: dict[_Key, Finding] = {}
        self._probes = Probes(writer)
        sent, read = (version.model.record(version.model.root) for version in (writer, reader))
        assert sent is not None
        assert read is not None
        self._root = Place(self.comparer.pair(sent, read, ""), None, None, "")
        # The fields that a probe failed on, by the name of the writer's record.
        self._failing: dict[str, list[Difference]] = defaultdict(list)

    def run(self, messages: Sequence[bytes]) -> Direction:
        refusal = self.reader.refusal(self.writer)
        always = [Difference(self._root, "fails", refusal)] if refusal else []
        self._note_probed(iter(always))
        # It grows as the fields of one table lead to the next.
        for pair, path in self.comparer.tables:
            self._probe(pair, path)
        self.comparer.follows_tables = True
        damaged = sum(self._note_sampled([*always, *self._read(each)]) for each in messages)
        findings = sorted(
            self.findings.values(),
            # What goes wrong in silence does the most harm.
            key=lambda f: (not f.messages, ("misreads", "fails", "loses").index(f.effect)),
        )
        return Direction(
            readers=self.readers,
            outcome=max((f.effect for f in findings), key=EFFECTS.index) if findings else "fine",
            samples=len(messages),
            damaged=damaged,
            findings=findings,
        )

    def _probe(self, pair: Pair, path: str) -> None:
        absences = [
            each._replace(place=Place.of(pair, each.place.sent, each.place.read, path))
            for each in self.comparer.absences(pair)
        ]
        self._note_probed(each for each in absences if each.effect == "fails")
        for field in pair.sent.fields:
            partner = pair.partners.get(field.name)
            for value in self._values(pair.sent, field):
                self._note_probed(self._try(pair, [field], value, path))
            inner = self.writer.nested(pair.sent, field)
            if inner and partner and (other := self.reader.nested(pair.read, partner)):
                self.comparer.pair(inner, other, f"{path}.{field.name}")
        for fields in _newly_exclusive(pair):
            value = {f.name: v[f.name] for f in fields for v in self._values(pair.sent, f)[:1]}
            self._note_probed(self._try(pair, fields, value, path))
        self._note_probed(iter(absences))

    def _values(self, record: Record, field: Field) -> list[Value]:
        """Records with just this field. What the writer would leave out is tried as an absence."""
        values = self._probes.of(field.type)
        if not self.writer.may_omit(record, field):
            return [{field.name: v} for v in values] + [{}] * (field.presence == "optional")
        omitted = self.writer.unset(record, field) if field.presence != "optional" else None
        return [{field.name: value} for value in values if value != omitted]

    def _try(self, pair: Pair, fields: Sequence[Field], value: Value, path: str) -> Differences:
        partners = tuple(pair.partners[f.name] for f in fields if f.name in pair.partners)
        sent, expected = (
            replace(pair.sent, fields=tuple(fields)),
            replace(pair.read, fields=partners),
        )
        try:
            got = self.reader.read_part(self.writer, sent, expected, value)
        except UnreadableError:
            what = [shown(self.writer, field.type, value.get(field.name)) for field in fields]
            place = Place.of(pair, fields[0], pair.partners.get(fields[0].name), path)
            yield Difference(place, "fails", f"{' with '.join(what)} cannot be read")
        else:
            yield from self.comparer.fields(pair, value, got, path)

    def _read(self, message: bytes) -> Differences:
        sent = self.writer.read(self.writer, message)
        try:
            got = self.reader.read(self.writer, message)
        except UnreadableError as error:
            reason = str(error)[:_LONGEST_REASON].rstrip(".")
            whole = Difference(self._root, "fails", f"a message cannot be read: {reason}")
            yield from list(self._culprits(sent)) or [whole]
        else:
            yield from self.comparer.table(self._root.pair, sent, got, "")

    def _culprits(self, sent: Value) -> Differences:
        """A library does not say which field it failed on, so each suspect is tried alone."""
        tables: list[tuple[Record, Value]] = []
        self._probes.hollowed(self.writer.model.root, sent, tables)
        blamed = set()
        for record, value in tables:
            for suspect in self._failing.get(record.name, ()):
                (pair, field, _, _), key = suspect.place, _key(suspect)
                if key in blamed:
                    continue
                if field is None or (
                    field.name not in value and self.writer.may_omit(record, field)
                ):
                    found = [d for d in self.comparer.absences(pair) if _key(d) == key]
                else:
                    alone = {field.name: value[field.name]} if field.name in value else {}
                    found = [d for d in self._try(pair, [field], alone, "") if _key(d) == key]
                if found:
                    blamed.add(key)
                    yield suspect._replace(example=found[0].example)

    def _note_probed(self, differences: Differences) -> None:
        """Only a field's first: the most ordinary value that shows it."""
        for difference in differences:
            pair, sent, read, _ = key = _key(difference)
            if not any((pair, sent, read, effect) in self.findings for effect in EFFECTS):
                self.findings[key] = self._finding(difference, difference.example)
                if difference.effect == "fails" and (sent is not None or read is not None):
                    self._failing[pair.sent.name].append(difference)

    def _note_sampled(self, differences: list[Difference]) -> bool:
        firsts = {_key(difference): difference for difference in reversed(differences)}
        for key, difference in reversed(firsts.items()):
            if key not in self.findings:
                self.findings[key] = self._finding(difference, "")
            finding = self.findings[key]
            if not finding.messages:
                finding.path, finding.sample = path_of(difference.place.path), difference.example
            finding.messages += 1
        return bool(firsts)

    def _finding(self, difference: Difference, example: str) -> Finding:
        pair, sent, read, path = difference.place
        written: Declared | None = (self.writer, pair.sent, sent) if sent else None
        wanted: Declared | None = (self.reader, pair.read, read) if read else None
        why = (
            cause(written, wanted, self.reader)
            if self.readers == "new"
            else cause(wanted, written, self.writer)
        )
        return Finding(path=path_of(path), effect=difference.effect, cause=why, example=example)


def _key(difference: Difference) -> _Key:
    pair, sent, read, _ = difference.place
    return pair, sent.name if sent else None, read.name if read else None, difference.effect


def _newly_exclusive(pair: Pair) -> Iterator[tuple[Field, Field]]:
    """Fields that the writer may set together, while the reader keeps only one."""
    groups: dict[str, dict[str, Field]] = defaultdict(dict)
    for name, partner in pair.partners.items():
        field = pair.fields[name]
        if (group := _group(pair.read, partner)) is not None:
            own = _group(pair.sent, field)
            groups[group].setdefault(f".{name}" if own is None else own, field)
    for fields in groups.values():
        yield from pairwise(fields.values())


def _group(record: Record, field: Field) -> str | None:
    return "" if is_union(record) else field.oneof
