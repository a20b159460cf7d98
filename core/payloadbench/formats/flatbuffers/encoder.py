"""Values to FlatBuffers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from payloadbench.errors import UnsupportedError
from payloadbench.formats.flatbuffers import flexible
from payloadbench.formats.flatbuffers.builder import Builder, Shape, Slot
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.formats.flatbuffers.wire import (
    Inlines,
    default_of,
    has_type_slot,
    is_union,
    scalar_kind,
)
from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.logical import Embedded
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type, Value

Write = Callable[[Builder, Value], int]


class _Plan(NamedTuple):
    """How one field becomes a cell: `pack` if it is inline, and otherwise `write`."""

    slot: Slot
    pack: Callable[[Value], bytes] | None = None
    # Compared as bytes, so that -0.0 is kept beside a default of 0.0.
    default: bytes | None = None
    write: Write | None = None
    # A union's type slot, and what makes its cell.
    tag: tuple[Slot, Callable[[Builder, Value], bytes | int]] | None = None


@dataclass
class _Table:
    plans: dict[str, _Plan]
    alignment: int
    shapes: dict[tuple[object, ...], Shape] = field(default_factory=dict)


class Encoder:
    def __init__(self, model: Model, layout: Layout) -> None:
        self._model = model
        self._layout = layout
        self._inlines = Inlines(model, layout.structs)
        self._tables: dict[str, _Table] = {}

    def encode(self, value: Value, root: str, identifier: bytes) -> bytes:
        if root == DYNAMIC.name:
            return flexible.pack(value)
        builder = Builder()
        try:
            return builder.finish(self._write_table(builder, root, value), identifier)
        except UnicodeEncodeError:
            raise UnsupportedError(
                "FlatBuffers strings are UTF-8, which cannot hold half of a surrogate pair."
            ) from None

    def _write_table(self, builder: Builder, name: str, value: Value) -> int:
        table = self._tables.get(name) or self._plan_table(name)
        plans = table.plans
        slots: list[Slot] = []
        cells: list[bytes | int] = []
        for key, item in value.items():
            slot, pack, default, write, tag = plans[key]
            if pack:
                cell = pack(item)
                if cell == default:
                    continue
                cells.append(cell)
            elif write:
                # A union with no branch set is NONE, which is not written.
                if tag and item == {}:
                    continue
                if tag:
                    slots.append(tag[0])
                    cells.append(tag[1](builder, item))
                cells.append(write(builder, item))
            slots.append(slot)
        start = builder.size % table.alignment
        shape_key = (start, *slots)
        shape = table.shapes.get(shape_key)
        if shape is None:
            shape = table.shapes[shape_key] = Shape(slots, start)
        return builder.table(shape, cells)

    def _plan_table(self, name: str) -> _Table:
        fields = self._record(Ref(name)).fields
        plans = {field.name: self._plan_field(name, field) for field in fields}
        alignment = max([4, *(plan.slot.alignment for plan in plans.values())])
        table = self._tables[name] = _Table(plans, alignment)
        return table

    def _plan_field(self, table: str, field: Field) -> _Plan:
        sorted_by_size = table not in self._layout.original_order
        if inline := self._inlines.of(field.type):
            rank = inline.size if sorted_by_size and scalar_kind(self._model, field.type) else 4
            slot = Slot(field.number, inline.size, inline.alignment, inline=True, rank=rank)
            default = default_of(self._model, field)
            return _Plan(slot, inline.pack, None if default is None else inline.pack(default))
        write = self._writer(field.type, (table, field.name))
        if not has_type_slot(self._model, field):
            return _Plan(Slot(field.number), write=write)
        if isinstance(field.type, ListOf):
            numbers = self._numbers(field.type.item)

            def write_tags(builder: Builder, items: Value) -> int:
                tags = bytes(numbers[next(iter(item))] if item else 0 for item in items)
                return builder.vector(tags, len(tags), 1)

            return _Plan(Slot(field.number), write=write, tag=(Slot(field.number - 1), write_tags))
        cells = {name: bytes([number]) for name, number in self._numbers(field.type).items()}
        slot = Slot(field.number - 1, 1, 1, inline=True, rank=1 if sorted_by_size else 4)
        return _Plan(
            Slot(field.number), write=write, tag=(slot, lambda _, item: cells[next(iter(item))])
        )

    def _writer(self, type_: Type, owner: tuple[str, str]) -> Write:
        alignment = self._layout.vector_alignments.get(owner, 1)
        match type_:
            case Scalar("string"):
                return Builder.shared_string if owner in self._layout.shared else Builder.string
            case Scalar(logical=Embedded()):
                # A buffer's length is a multiple of the alignment that it needs.
                return lambda out, data: out.vector(data, len(data), 4 if len(data) % 8 else 8)
            case Scalar():
                return lambda out, data: out.vector(data, len(data), alignment)
            case ListOf(item):
                if inline := self._inlines.of(item):
                    pack, alignment = inline.pack_many, max(alignment, inline.alignment)
                    return lambda out, items: out.vector(pack(items), len(items), alignment)
                write = self._writer(item, owner)
                return lambda out, items: out.offsets([write(out, each) for each in items])
        record = self._record(type_)
        if is_union(self._model, type_):
            return self._union_writer(record)
        if struct := self._inlines.of(type_):
            return lambda out, value: out.block(struct.pack(value), struct.alignment)
        return lambda out, value: self._write_table(out, record.name, value)

    def _union_writer(self, union: Record) -> Write:
        branches = {f.name: self._writer(f.type, (union.name, f.name)) for f in union.fields}

        def write(builder: Builder, value: Value) -> int:
            for name, item in value.items():
                return branches[name](builder, item)
            return 0

        return write

    def _numbers(self, union: Type) -> dict[str, int]:
        return {field.name: field.number for field in self._record(union).fields}

    def _record(self, type_: Type) -> Record:
        record = self._model.record(type_)
        assert record is not None
        return record
