"""What one change saves, found by encoding the records that have its field.

Encoding a whole upload again for each change would take time in proportion to both. But values of
one length save the same, so a few records stand for all those that are like them.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from operator import itemgetter

from payloadbench.formats.base import Coder
from payloadbench.model.binding import Binder
from payloadbench.model.exact.base import spread
from payloadbench.model.types import ListOf, MapOf, Model, Record, Value
from payloadbench.tuning.editors.base import Proposal

# One would do, but for FlatBuffers' padding, which depends on the other fields.
_ALIKE = 8


class Specimens:
    """Records of one payload before and after a change, each with how many it stands for."""

    def __init__(self, proposal: Proposal, group: int, old: Model, new: Binder) -> None:
        column = proposal.columns[0]
        self.root, name = column.record.name, column.field.name
        touched = [each.field.name for each in proposal.columns]
        shapes = _Shapes(proposal.wire, is_retyped=proposal.kind not in ("packed", "field_number"))
        alike: dict[Hashable, list[Value]] = defaultdict(list)
        owners = column.owners[group]
        kinds = [shapes.each([owner.get(field) for owner in owners]) for field in touched]
        for kind, owner in zip(zip(*kinds, strict=True), owners, strict=True):
            alike[kind].append(owner)
        self.before: list[Value] = []
        self.weights: list[float] = []
        for owners in alike.values():
            few = spread(owners, _ALIKE)
            self.before += [_hollow(old, column.record, owner, touched) for owner in few]
            self.weights += [len(owners) / len(few)] * len(few)
        self.after = self.before
        if shapes.is_retyped:
            record = new.matchers[self.root].record
            bind = new.of(next(field.type for field in record.fields if field.name == name))
            written = itemgetter("value") if proposal.kind == "wrapper" else lambda value: value
            self.after = [
                each | {name: bind(written(each[name]))} if name in each else each
                for each in self.before
            ]

    def saving(self, old: Coder, new: Coder) -> float:
        sizes = old.encode(self.before, self.root), new.encode(self.after, self.root)
        return sum(
            (len(before) - len(after)) * weight
            for before, after, weight in zip(*sizes, self.weights, strict=True)
        )


class _Shapes:
    """Equal for two values that take as many bytes as each other, both before and after."""

    def __init__(self, wire: dict[Value, Value], is_retyped: bool) -> None:
        self.wire, self.is_retyped = wire, is_retyped

    def each(self, values: list[Value]) -> Iterable[Hashable]:
        if {list, dict} & set(map(type, values)):
            return map(self.of, values)
        return map({value: self.of(value) for value in set(values)}.__getitem__, values)

    def of(self, value: Value) -> Hashable:
        if type(value) is list:
            return tuple(map(self.of, value))
        if type(value) is dict:
            return tuple(map(self.of, value.values())) if self.is_retyped else len(value)
        return _length(value), _length(self.wire.get(value))


def _length(value: Value) -> Hashable:
    if type(value) is int:
        return value < 0, (~value if value < 0 else value).bit_length()
    if type(value) is str:
        return len(value) if value.isascii() else value
    return len(value) if type(value) is bytes else value is not None and 1 + bool(value)


def _hollow(model: Model, record: Record, value: Value, kept: Sequence[str] = ()) -> Value:
    """Without what its other fields hold in lists and maps, which may be most of the upload."""
    hollow = {}
    for field in record.fields:
        if field.name not in value:
            continue
        item, inner = value[field.name], model.record(field.type)
        if field.name in kept or record.layout == "struct":
            hollow[field.name] = item
        elif isinstance(field.type, ListOf | MapOf):
            hollow[field.name] = type(item)()
        else:
            hollow[field.name] = _hollow(model, inner, item) if inner and item else item
    return hollow
