"""FlatBuffers to values, trusting nothing in the buffer."""

import struct
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.flatbuffers import flexible
from payloadbench.formats.flatbuffers.wire import (
    Inline,
    Inlines,
    StructLayout,
    default_of,
    has_type_slot,
)
from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.logical import Embedded
from payloadbench.model.types import Field, ListOf, Model, Ref, Scalar, Type, Value, innermost

# Reads the cell at a position.
Read = Callable[[bytes, int], Value]

_U16 = struct.Struct("<H").unpack_from
_U32 = struct.Struct("<I").unpack_from
_I32 = struct.Struct("<i").unpack_from


class _Plan(NamedTuple):
    """How to read the tables that share one vtable."""

    cells: list[tuple[str, int, Read]]
    # Required scalars that the writer left out for being the default.
    defaults: dict[str, Value]
    unknown: list[str]


class Decoder:
    def __init__(
        self, model: Model, structs: Mapping[str, StructLayout], allowance: Allowance
    ) -> None:
        # What the buffers held that the Model lacks, and how often.
        self.unknown: Counter[str] = Counter()
        self._model = model
        self._inlines = Inlines(model, structs)
        self._allowance = allowance
        self._plans: dict[tuple[str, bytes], _Plan] = {}
        self._readers: dict[Type, Read] = {}

    def decode(self, data: bytes, root: str) -> Value:
        """Raises `MalformedError` if `data` is not a buffer of this root."""
        if root == DYNAMIC.name:
            return flexible.unpack(data, self._allowance)
        try:
            return self._read_table(root, data, 0)
        except (struct.error, IndexError):
            raise MalformedError("an offset points outside the buffer") from None
        except UnicodeDecodeError:
            raise MalformedError("a string is not UTF-8") from None

    def _read_table(self, name: str, data: bytes, cell: int) -> Value:
        at = cell + _U32(data, cell)[0]
        start = at - _I32(data, at)[0]
        size = _U16(data, start)[0] if start >= 0 else 0
        vtable = data[start : start + size]
        if at % 4 or size < 4 or size % 2 or len(vtable) < size:
            raise MalformedError(f"there is no valid table at byte {at:,}")
        plan = self._plans.get((name, vtable))
        if plan is None:
            plan = self._plans[name, vtable] = self._plan(name, vtable)
        cells, defaults, unknown = plan
        allowance = self._allowance
        allowance.enter(len(cells) + len(unknown))
        value = {}
        for key, offset, read in cells:
            if (item := read(data, at + offset)) is not None:
                value[key] = item
        allowance.depth += 1
        if defaults:
            value.update(defaults)
        if unknown:
            self.unknown.update(unknown)
        return value

    def _plan(self, name: str, vtable: bytes) -> _Plan:
        record = self._model.record(Ref(name))
        assert record is not None
        entries = struct.unpack(f"<{len(vtable) // 2}H", vtable)[2:]
        offsets = {slot: offset for slot, offset in enumerate(entries) if offset}
        plan = _Plan([], {}, [])
        for field in record.fields:
            offset = offsets.pop(field.number, 0)
            tagged = has_type_slot(self._model, field)
            tag = offsets.pop(field.number - 1, 0) if tagged else 0
            if offset and not tagged:
                plan.cells.append((field.name, offset, self._reader(field.type)))
            elif offset and tag:
                plan.cells.append((field.name, offset, self._union_reader(field, tag - offset)))
            elif field.presence == "required":
                if (default := default_of(self._model, field)) is None:
                    raise MalformedError(f"the required field {name}.{field.name} is missing")
                plan.defaults[field.name] = default
        plan.unknown.extend(f"{name}.#{slot}" for slot in offsets)
        return plan

    def _reader(self, type_: Type) -> Read:
        if type_ not in self._readers:
            self._readers[type_] = self._new_reader(type_)
        return self._readers[type_]

    def _new_reader(self, type_: Type) -> Read:
        if inline := self._inlines.of(type_):
            return inline.unpack if inline.size <= 8 else self._charged(inline)
        match type_:
            case Scalar("string"):
                return self._read_string
            case Scalar(logical=Embedded(record)):
                return self._nested_reader(record)
            case Scalar(logical="octets"):
                return self._read_octets
            case Scalar():
                return self._read_bytes
            case ListOf(item):
                return self._vector_reader(item)
        assert isinstance(type_, Ref)
        name = type_.name
        return lambda data, cell: self._read_table(name, data, cell)

    def _charged(self, inline: Inline) -> Read:
        def read(data: bytes, at: int) -> Value:
            self._allowance.spend(inline.size // 8, 0)
            return inline.unpack(data, at)

        return read

    def _read_string(self, data: bytes, cell: int) -> str:
        at = cell + _U32(data, cell)[0] + 4
        end = at + _U32(data, at - 4)[0]
        if data[end]:
            raise MalformedError(f"the string at byte {at:,} does not end with a zero")
        self._allowance.spend(0, end - at)
        return data[at:end].decode()

    def _read_bytes(self, data: bytes, cell: int) -> bytes:
        at, count = _vector(data, cell, 1)
        self._allowance.spend(0, count)
        return data[at : at + count]

    def _read_octets(self, data: bytes, cell: int) -> bytes:
        """Each of these bytes becomes a number in the document."""
        octets = self._read_bytes(data, cell)
        self._allowance.spend(len(octets), 0)
        return octets

    def _nested_reader(self, root: str) -> Read:
        def read(data: bytes, cell: int) -> bytes:
            nested = self._read_bytes(data, cell)
            # It is expanded later, without limits, so it is charged for now.
            if nested and self._allowance.is_limited:
                self.decode(nested, root)
            return nested

        return read

    def _vector_reader(self, item: Type) -> Read:
        inline = self._inlines.of(item)
        read_item = self._reader(item)

        def read(data: bytes, cell: int) -> Value:
            at, count = _vector(data, cell, inline.size if inline else 4)
            self._allowance.spend(count * (inline.size // 8 or 1) if inline else count, 0)
            if inline:
                return inline.unpack_many(data, at, count)
            return [read_item(data, each) for each in range(at, at + 4 * count, 4)]

        return read

    def _union_reader(self, field: Field, to_tag: int) -> Read:
        """`to_tag` is the distance from the value's cell to the type's."""
        union = self._model.record(innermost(field.type))
        assert union is not None
        branches = {branch.number: branch for branch in union.fields}

        def read_branch(data: bytes, cell: int, number: int) -> Value:
            if (branch := branches.get(number)) is None:
                if number:
                    self.unknown[f"{union.name}.#{number}"] += 1
                return None
            if self._inlines.of(branch.type):
                cell += _U32(data, cell)[0]
            return {branch.name: self._reader(branch.type)(data, cell)}

        def read_vector(data: bytes, cell: int) -> Value:
            at, count = _vector(data, cell, 4)
            tags = self._read_bytes(data, cell + to_tag)
            if len(tags) != count:
                raise MalformedError(f"{field.name} has {count} values but {len(tags)} types")
            self._allowance.spend(count, 0)
            return [read_branch(data, at + 4 * i, tag) or {} for i, tag in enumerate(tags)]

        if isinstance(field.type, ListOf):
            return read_vector
        return lambda data, cell: read_branch(data, cell, data[cell + to_tag])


def _vector(data: bytes, cell: int, item_size: int) -> tuple[int, int]:
    """Where a vector's items start, and how many there are."""
    at = cell + _U32(data, cell)[0] + 4
    count = _U32(data, at - 4)[0]
    if at + count * item_size > len(data):
        raise MalformedError(f"the vector at byte {at:,} runs past the end of the buffer")
    return at, count
