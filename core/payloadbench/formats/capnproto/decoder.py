"""Messages to values, trusting nothing in the bytes."""

import struct
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.capnproto.framing import segment_starts
from payloadbench.formats.capnproto.layout import (
    CODES,
    POINTERS,
    SIZE_CODES,
    STRUCTS,
    Layout,
    Slot,
    Tag,
    bits_of,
    stored_kind,
)
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type, Value

# Reads what a pointer leads to, given its position and the pointer's halves.
Read: TypeAlias = Callable[[int, int, int], Value]
# Reads a field from a struct's own bytes, given where its pointers start in the message.
_Get: TypeAlias = Callable[[bytes, int], Value]

_HALVES = struct.Struct("<iI").unpack_from
_FAR_HALVES = struct.Struct("<II").unpack_from
_U16 = struct.Struct("<H").unpack_from
_STRUCT, _LIST, _FAR = range(3)
_ITEM_BITS = {code: bits for bits, code in SIZE_CODES.items()} | {POINTERS: 64}


class _Plan(NamedTuple):
    # Plain numbers are read all at once.
    names: list[str]
    numbers: Callable[[bytes], tuple[Value, ...]]
    # Each with its offset among the pointers.
    pointers: list[tuple[str, int, Read]]
    others: list[tuple[str, tuple[Tag, ...], _Get]]


class Decoder:
    def __init__(self, model: Model, layout: Layout, allowance: Allowance) -> None:
        # What the messages held that the Model lacks, and how often. Only counted under limits.
        self.unknown: Counter[str] = Counter()
        # Whether a struct had another size than the schema gives it.
        self.resized = False
        self._model = model
        self._layout = layout
        self._allowance = allowance
        self._plans: dict[str, _Plan] = {}
        self._data = b""
        self._segments: list[int] = []

    def decode(self, data: bytes, root: str) -> Value:
        """Raises `MalformedError` if `data` is not a message of this root."""
        self._data, self._segments = data, segment_starts(data)
        try:
            return self._follow(self._segments[0], self._reader(Ref(root)), Ref(root))
        except (struct.error, IndexError):
            raise MalformedError("a pointer leads outside the message") from None
        except UnicodeDecodeError:
            raise MalformedError("a text is not UTF-8") from None

    def _follow(self, cell: int, read: Read, empty: Type | None = None) -> Value:
        """A null pointer gives None, or the empty value of a type."""
        low, high = _HALVES(self._data, cell)
        if low & 3 == _FAR:
            return read(*self._land(low & 0xFFFFFFFF, high))
        if not low and not high:
            if isinstance(empty, Ref):
                return read(cell, 0, 0)
            return empty and self._model.default(Field("", empty, 0))
        if (at := cell + 8 + (low >> 2) * 8) < 0:
            raise IndexError
        return read(at, low, high)

    def _land(self, low: int, segment: int) -> tuple[int, int, int]:
        """A far pointer leads to the real one, or to another far pointer and a description."""
        pad = self._segments[segment] + (low & ~7)
        if low & 4:
            low, segment = _FAR_HALVES(self._data, pad)
            return self._segments[segment] + (low & ~7), *_HALVES(self._data, pad + 8)
        low, high = _HALVES(self._data, pad)
        if (at := pad + 8 + (low >> 2) * 8) < 0:
            raise IndexError
        return at, low, high

    def _read_struct(self, name: str, at: int, size: int, pointers: int) -> Value:
        """`size` is that of its data, in bytes."""
        shape, end = self._layout[name], at + size + pointers * 8
        own = self._data[at:end]
        if len(own) < end - at:
            raise IndexError
        if self._allowance.is_limited:
            self._notice(name, own, size)
        if size != shape.words * 8 or pointers != shape.pointers:
            # What an older writer did not know reads as zeros.
            self.resized = True
            data = own[: min(size, shape.words * 8)].ljust(shape.words * 8, b"\0")
            own = data + own[size:].ljust(shape.pointers * 8, b"\0")
        return self.read_fields(name, own, at + size)

    def read_fields(self, name: str, own: bytes, pointers_at: int) -> Value:
        names, numbers, pointers, others = self._plans.get(name) or self._plan(name)
        shape, allowance = self._layout[name], self._allowance
        allowance.enter(len(names))
        value = dict(zip(names, numbers(own), strict=False))
        start = shape.words * 8
        for key, offset, read in pointers:
            low, high = _HALVES(own, start + offset)
            if low > 0 and low & 3 != _FAR:
                value[key] = read(pointers_at + offset + 8 + (low >> 2) * 8, low, high)
            elif low or high:
                value[key] = self._follow(pointers_at + offset, read)
        for key, tags, get in others:
            for offset, which in tags:
                if _U16(own, offset)[0] != which:
                    break
            else:
                if (item := get(own, pointers_at)) is not None:
                    value[key] = item
        allowance.depth += 1
        if allowance.is_limited:
            allowance.spend(len(value) - len(names), 0)
            if any(_U16(own, offset)[0] >= count for offset, count in shape.unions):
                self.unknown[f"{name}.#union"] += 1
        return value

    def _notice(self, name: str, own: bytes, size: int) -> None:
        shape = self._layout[name]
        # Many pointers can lead to one struct, so its size counts each time.
        self._allowance.spend(0, len(own))
        if int.from_bytes(own[:size], "little") & ~shape.known_bits:
            self.unknown[f"{name}.#data"] += 1
        for index, (word,) in enumerate(struct.iter_unpack("<Q", own[size:])):
            if word and not shape.known_pointers >> index & 1:
                self.unknown[f"{name}.#pointer{index}"] += 1

    def _plan(self, name: str) -> _Plan:
        record, shape = self._model.definitions[name], self._layout[name]
        assert isinstance(record, Record)
        names, codes, end = [], "<", 0
        pointers, others = [], []
        for field in sorted(record.fields, key=lambda field: shape.slots[field.name].offset):
            slot, kind = shape.slots[field.name], stored_kind(self._model, field.type)
            if kind in CODES and not slot.tags and not slot.mask:
                names.append(field.name)
                codes += f"{slot.offset // 8 - end}x{CODES[kind]}"
                end = (slot.offset + bits_of(kind)) // 8
            elif slot.place == "pointer" and not slot.tags:
                pointers.append((field.name, slot.offset * 8, self._reader(field.type)))
            else:
                others.append((field.name, slot.tags, self._getter(field, slot, shape.words)))
        plan = self._plans[name] = _Plan(names, struct.Struct(codes).unpack_from, pointers, others)
        return plan

    def _getter(self, field: Field, slot: Slot, words: int) -> _Get:
        type_ = field.type
        if kind := stored_kind(self._model, type_):
            return _number_getter(kind, slot)
        if slot.place == "group":
            assert isinstance(type_, Ref)
            return lambda own, pointers_at: self.read_fields(type_.name, own, pointers_at)
        read, offset = self._reader(type_), slot.offset * 8

        def get(own: bytes, pointers_at: int) -> Value:
            if any(_HALVES(own, words * 8 + offset)):
                return self._follow(pointers_at + offset, read)
            # A union's member can be chosen and left null. The first one also stands for unset.
            if not slot.tags[-1].value:
                return None
            return {} if isinstance(type_, Ref) else self._model.default(field)

        return get

    def _reader(self, type_: Type) -> Read:
        match type_:
            case Scalar(kind):
                return self._read_text if kind == "string" else self._read_data
            case ListOf(item):
                return self._list_reader(item)
        assert isinstance(type_, Ref)
        name = type_.name

        def read(at: int, low: int, high: int) -> Value:
            if low & 3 != _STRUCT:
                raise MalformedError(f"the {name} at byte {at:,} is not a struct")
            return self._read_struct(name, at, (high & 0xFFFF) * 8, high >> 16)

        return read

    def _read_data(self, at: int, low: int, high: int) -> bytes:
        data = self._data[at : at + (high >> 3)]
        if low & 3 != _LIST or high & 7 != 2 or len(data) != high >> 3:
            raise MalformedError(f"there is no text or data at byte {at:,}")
        self._allowance.spend(0, len(data))
        return data

    def _read_text(self, at: int, low: int, high: int) -> str:
        data = self._read_data(at, low, high)
        if data[-1:] != b"\0":
            raise MalformedError(f"the text at byte {at:,} does not end with a zero")
        return data[:-1].decode()

    def _list_reader(self, item: Type) -> Read:
        kind = stored_kind(self._model, item)
        read_item = None if kind else self._reader(item)

        def read(at: int, low: int, high: int) -> Value:
            if low & 3 != _LIST:
                raise MalformedError(f"there is no list at byte {at:,}")
            # A list of numbers or pointers may be read as one of structs that start with them.
            code, count = high & 7, high >> 3
            if code == STRUCTS:
                count, sizes = _FAR_HALVES(self._data, at)
                at, count, bits, pointers = at + 8, count >> 2, (sizes & 0xFFFF) * 64, sizes >> 16
            else:
                bits, pointers = (0, 1) if code == POINTERS else (_ITEM_BITS[code], 0)
            step = bits // 8 + pointers * 8
            if at + (count * (bits + pointers * 64) + 7) // 8 > len(self._data):
                raise IndexError
            self._allowance.spend(count, 0)
            if kind and (bits == 1) == (kind == "bool") and bits >= bits_of(kind):
                return _numbers(self._data, kind, at, count, step)
            if not kind and isinstance(item, Ref) and bits != 1:
                starts = (at + index * step for index in range(count))
                return [self._read_struct(item.name, each, bits // 8, pointers) for each in starts]
            if not read_item or not pointers:
                raise MalformedError(f"the list at byte {at:,} has items of another type")
            cells = range(at + bits // 8, at + count * step, step)
            return [self._follow(cell, read_item, item) for cell in cells]

        return read


def _numbers(data: bytes, kind: str, at: int, count: int, step: int) -> list[Value]:
    if kind == "void":
        return [0] * count
    if kind == "bool":
        return [bool(data[at + (index >> 3)] >> (index & 7) & 1) for index in range(count)]
    if step * 8 == bits_of(kind):
        return list(struct.unpack_from(f"<{count}{CODES[kind]}", data, at))
    return [struct.unpack_from(f"<{CODES[kind]}", data, at + i * step)[0] for i in range(count)]


def _number_getter(kind: str, slot: Slot) -> _Get:
    at, bit = divmod(slot.offset, 8)
    if kind == "void":
        return lambda own, _: 0
    if kind == "bool":
        return lambda own, _: own[at] >> bit & 1 != slot.mask
    one = struct.Struct(f"<{CODES[kind]}")

    def masked(own: bytes, _: int) -> Value:
        bits = int.from_bytes(own[at : at + one.size], "little") ^ slot.mask
        return one.unpack(bits.to_bytes(one.size, "little"))[0]

    return masked if slot.mask else lambda own, _: one.unpack_from(own, at)[0]
