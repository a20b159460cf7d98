"""The bytes of Protobuf messages, counted by walking the wire format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from payloadbench.model.paths import key_step
from payloadbench.model.types import Field, ListOf, MapOf, Model, Record, Scalar, Type
from payloadbench.prepare.breakdown.tally import Tally

# By record and field, the key that the payload uses, so that paths agree across formats.
Keys = Mapping[tuple[str, str], str]

_VARINT, _FIXED64, _LENGTH, _START_GROUP, _END_GROUP, _FIXED32 = range(6)


@dataclass(slots=True)
class _Place:
    """A field at one path. A map's entry is a record of its own, as on the wire."""

    steps: str
    record: Record | None
    above: dict[str, "_Place"]
    is_map_key: bool = False
    fields: dict[int, "_Place"] | None = None
    key_bytes: int = 0
    value_bytes: int = 0


def tally_protobuf(model: Model, messages: Sequence[bytes], keys: Keys) -> Tally:
    walker = _Walker(model, keys)
    root = walker.place("", model.record(model.root), {})
    for message in messages:
        walker.walk(root, message, 0, len(message))
    tally = Tally()
    for place in walker.places:
        tally.keys[place.steps] += place.key_bytes
        (tally.keys if place.is_map_key else tally.values)[place.steps] += place.value_bytes
    return tally


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] > 0x7F:
        number |= (data[at] & 0x7F) << shift
        shift, at = shift + 7, at + 1
    return number | data[at] << shift, at + 1


class _Walker:
    def __init__(self, model: Model, keys: Keys) -> None:
        self.model = model
        self.keys = keys
        self.places: list[_Place] = []

    def place(self, steps: str, record: Record | None, above: dict[str, _Place]) -> _Place:
        self.places.append(_Place(steps, record, above))
        return self.places[-1]

    def child(self, parent: _Place, number: int) -> _Place:
        record = parent.record
        field = next((f for f in record.fields if f.number == number), None) if record else None
        if record is None or field is None:
            return self.place(f"{parent.steps}.(unknown fields)", None, {})
        above = parent.above
        steps = parent.steps
        if record.layout == "table":
            # A recursive record's fields are counted at its outermost path.
            above = {record.name: parent} | above
            key = self.keys.get((record.name, field.name), field.key)
            steps = above[record.name].steps + key_step(key)
        elif record.name in above:
            steps = above[record.name].steps
        elif record.layout != "entry":
            above = {record.name: parent} | above
        steps, inner = self.content(steps, field.type)
        child = self.place(steps, inner, above)
        child.is_map_key = record.layout == "entry" and number == 1
        return child

    def content(self, steps: str, type_: Type) -> tuple[str, Record | None]:
        if isinstance(type_, MapOf):
            fields = (Field("key", Scalar("string"), 1), Field("value", type_.value, 2))
            return f"{steps}.*", Record("", fields, "entry")
        if isinstance(type_, ListOf):
            return f"{steps}[]", self.model.record(type_.item)
        record = self.model.record(type_)
        return steps, None if record and record.logical else record

    def walk(self, parent: _Place, data: bytes, at: int, end: int) -> int:
        """Returns where the message or group ends."""
        fields = parent.fields = parent.fields or {}
        while at < end:
            start, tag = at, data[at]
            tag, at = (tag, at + 1) if tag < 0x80 else _varint(data, at)
            wire = tag & 7
            if wire == _END_GROUP:
                parent.key_bytes += at - start
                break
            place = fields.get(tag >> 3) or fields.setdefault(
                tag >> 3, self.child(parent, tag >> 3)
            )
            if wire == _LENGTH:
                length, at = (data[at], at + 1) if data[at] < 0x80 else _varint(data, at)
            elif wire == _VARINT:
                length = _varint(data, at)[1] - at
            else:
                length = {_FIXED64: 8, _FIXED32: 4, _START_GROUP: 0}[wire]
            place.key_bytes += at - start
            if wire == _START_GROUP:
                at = self.walk(place, data, at, end)
            elif wire == _LENGTH and place.record:
                self.walk(place, data, at, at + length)
            else:
                place.value_bytes += length
            at += length
        return at
