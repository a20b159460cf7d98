"""The changes that do no harm on the wire, and which of them the readers of JSON see."""

from collections.abc import Iterator

from payloadbench.evolution.describing import short, spelled
from payloadbench.evolution.differences import Place
from payloadbench.evolution.pairing import Pair
from payloadbench.evolution.trial import Trial
from payloadbench.evolution.types import Remark
from payloadbench.model.paths import path_of
from payloadbench.model.types import Enum, Field, Member, Ref


def remarks(old: Trial, new: Trial) -> list[Remark]:
    """From the pairs that were met. In `new`, the writer is the base."""
    broken = {(p.sent.name, sent) for p, sent, _, _ in new.findings}
    broken |= {(p.read.name, read) for p, _, read, _ in old.findings}
    broken_new = {(p.read.name, read) for p, _, read, _ in new.findings}
    broken_new |= {(p.sent.name, sent) for p, sent, _, _ in old.findings}
    found: list[Remark] = []
    harmed = {f.path.removesuffix("[]") for t in (old, new) for f in t.findings.values()}
    for pair, path in new.comparer.pairs.values():
        # What is wrong with a struct or a union is told of the field that holds it.
        if not new.writer.is_table(pair.sent) and path_of(path).removesuffix("[]") in harmed:
            continue
        found += _renamed_type(pair.sent.name, pair.read.name, path)
        for field in pair.sent.fields:
            if (pair.sent.name, field.name) not in broken:
                found += _of_field(new, pair, field, path)
        found += [
            _remark(Place.of(pair, None, field, path).path, "is new")
            for field in pair.unpaired
            if (pair.read.name, field.name) not in broken_new
        ]
    for (before, after), (partners, place) in new.comparer.enums.items():
        enums = new.writer.model.enum(Ref(before)), new.reader.model.enum(Ref(after))
        is_broken = place.sent and (place.pair.sent.name, place.sent.name) in broken
        if enums[0] and enums[1] and not is_broken:
            found += _renamed_type(before, after, place.path)
            found += _of_enum(enums[0], enums[1], partners, place.path)
    return found


def _remark(path: str, change: str, json_sees: bool = False) -> Remark:
    return Remark(path=path_of(path), change=change, json_sees=json_sees)


def _renamed_type(before: str, after: str, path: str) -> Iterator[Remark]:
    if before != after:
        old, new = (before, after) if short(before) == short(after) else map(short, (before, after))
        yield _remark(path, f"has its type {old} renamed to {new}")


def _of_field(trial: Trial, pair: Pair, field: Field, above: str) -> Iterator[Remark]:
    partner = pair.partners.get(field.name)
    path = Place.of(pair, field, partner, above).path
    if partner is None:
        yield _remark(path, "was removed")
        return
    if field.name != partner.name:
        yield _remark(path, f"was renamed to {partner.name}", field.key != partner.key)
    elif field.key != partner.key:
        yield _remark(path, f"has the JSON name {partner.key}, not {field.key}", True)
    sides = (trial.writer, field.type), (trial.reader, partner.type)
    # With every name of a type taken out, what is left is its shape.
    if len({spelled(version, type_, named=False) for version, type_ in sides}) > 1:
        before, after = (spelled(version, type_) for version, type_ in sides)
        yield _remark(path, f"went from {before} to {after}", trial.reader.by_number)


def _of_enum(before: Enum, after: Enum, partners: dict[str, Member], path: str) -> Iterator[Remark]:
    for member in before.members:
        partner = partners.get(member.name)
        if partner is None:
            yield _remark(path, f"no longer has the value {member.name}")
        elif partner.name != member.name:
            change = f"has its value {member.name} renamed to {partner.name}"
            yield _remark(path, change, member.key != partner.key)
    taken = {member.name for member in partners.values()}
    for member in after.members:
        if member.name not in taken:
            yield _remark(path, f"has the new value {member.name}, which old readers do not know")
