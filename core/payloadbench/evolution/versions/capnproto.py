"""Cap'n Proto. Packing changes no field, so the plain encoding stands for both."""

from collections.abc import Iterator
from dataclasses import replace as changed
from typing import Self

from msgspec.structs import replace

from payloadbench.errors import LimitError
from payloadbench.evolution.versions.base import UnreadableError, Version, with_fields
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.decoder import Decoder
from payloadbench.formats.capnproto.encoder import Encoder
from payloadbench.formats.capnproto.layout import Layout, Slot, bits_of, stored_kind
from payloadbench.formats.capnproto.mirror import mirror
from payloadbench.formats.capnproto.writing import type_name
from payloadbench.limits import Limits
from payloadbench.model.types import Definition, Field, Model, Record, Ref, Scalar, Value


class CapnProtoVersion(Version):
    """A group is nothing on the wire, so its fields are taken for their struct's own."""

    number_word = "ordinal"
    a_place = "a place"
    displaced = "a change to another field moved it"

    def __init__(self, schema: Schema) -> None:
        assert isinstance(schema.model.root, Ref)
        self._root = schema.model.root.name
        layout = mirror(schema.compiled).layout
        flat = {each.name: list(_flat(schema.model, layout, each)) for each in _records(schema)}
        self.model = with_fields(schema.model, lambda each: [f for f, _ in flat[each.name]])
        self._layout = {
            name: changed(layout[name], slots={field.name: slot for field, slot in fields})
            for name, fields in flat.items()
        }
        self._encoder = Encoder(self.model, self._layout)
        self._limits = Limits()
        self._allowance = Allowance()
        self._decoder = _SparseDecoder(self.model, self._layout, self._allowance)

    def read(self, writer: Self, message: bytes, root: str | None = None) -> Value:
        # A pointer that the writer's schema lacks has never been followed.
        self._allowance.renew(None if writer is self else self._limits)
        try:
            return self._decoder.decode(message, root or self._root)
        except (MalformedError, LimitError, RecursionError) as error:
            reason = error if isinstance(error, MalformedError) else "its pointers never end"
            raise UnreadableError(str(reason)) from None

    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        return self.read(writer, writer._encoder.encode(value, sent.name), expected.name)

    def unset(self, record: Record, field: Field) -> Value:
        is_plain = field.presence == "implicit"
        return self.model.default(field) if is_plain else field.default

    def retires(self, definition: Definition, number: int) -> bool:
        return False

    def occupants(self, writer: Self, sent: Record, read: Record) -> dict[str, Field]:
        """An ordinal only decides where the compiler puts a field, which is what counts."""
        cells: dict[tuple[str, int], list[tuple[Field, Slot]]] = {}
        for field, slot, cell in self._cells(read):
            cells.setdefault(cell, []).append((field, slot))
        found: dict[str, Field] = {}
        for field, slot, cell in writer._cells(sent):
            for other, place in cells.get(cell, ()):
                if all(dict(slot.tags).get(at, 0) == which for at, which in place.tags):
                    found.setdefault(field.name, other)
        return found

    def _cells(self, record: Record) -> Iterator[tuple[Field, Slot, tuple[str, int]]]:
        """Each bit and pointer that a field takes. A `Void` has only its discriminant."""
        for field in record.fields:
            slot = self._layout[record.name].slots[field.name]
            kind = stored_kind(self.model, field.type)
            cells = [slot.offset + at for at in range(bits_of(kind) if kind else 1)]
            for at in cells or [tag.offset for tag in slot.tags[-1:]]:
                yield field, slot, (slot.place, at)

    def head(self, record: Record) -> Field | None:
        return next((field for field in record.fields if field.number == 0), None)

    def scalar_name(self, scalar: Scalar) -> str:
        return type_name(scalar)


class _SparseDecoder(Decoder):
    """Leaves out a number that has its default, since it cannot be told from an absent one."""

    def read_fields(self, name: str, own: bytes, pointers_at: int) -> Value:
        value, record = super().read_fields(name, own, pointers_at), self._model.record(Ref(name))
        assert record
        for field in record.fields:
            # A null pointer is absent already.
            is_plain = field.presence == "implicit" and field.name in value
            if is_plain and value[field.name] == self._model.default(field):
                del value[field.name]
        return value


def _records(schema: Schema) -> list[Record]:
    return [each for each in schema.model.definitions.values() if isinstance(each, Record)]


def _flat(model: Model, layout: Layout, record: Record) -> Iterator[tuple[Field, Slot]]:
    for field in record.fields:
        slot, group = layout[record.name].slots[field.name], model.record(field.type)
        if slot.place != "group" or group is None:
            yield field, slot
            continue
        for inner, place in _flat(model, layout, group):
            oneof = field.oneof or (inner.oneof and f"{field.name}.{inner.oneof}")
            name, key = f"{field.name}.{inner.name}", f"{field.key}.{inner.key}"
            moved = replace(inner, name=name, json_name=key, oneof=oneof)
            if slot.tags:
                default = model.default(inner) if inner.presence == "implicit" else inner.default
                is_first = not any(tag.value for tag in slot.tags)
                moved = replace(moved, presence="optional", default=default if is_first else None)
            yield moved, changed(place, tags=slot.tags + place.tags)
