"""Thrift structs to values, trusting nothing in the bytes."""

import struct
from collections import Counter
from typing import NamedTuple

from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.thrift.protocol import Protocol, Read
from payloadbench.formats.thrift.wire import Wire, map_types, wire_of
from payloadbench.model.types import ListOf, MapOf, Model, Ref, Scalar, Type, Value

_UUID_SIZE = 16


class _Plan(NamedTuple):
    # Each field's name, wire type and reader, by its id.
    fields: dict[int, tuple[str, Wire, Read]]
    required: frozenset[str]
    is_union: bool
    # By a field's id, the field that last came after it: its header, id, name and reader.
    next_after: dict[int, tuple[bytes, int, str, Read]]


_UNKNOWN_STRUCT = _Plan({}, frozenset(), False, {})


class Decoder:
    def __init__(
        self,
        model: Model,
        protocol: Protocol,
        allowance: Allowance,
        skips_other_types: bool = False,
    ) -> None:
        """Generated code `skips_other_types`: a field that is sent as one is unknown to it."""
        self._skips_other_types = skips_other_types
        # What the bytes held that the Model lacks, and how often.
        self.unknown: Counter[str] = Counter()
        self._model = model
        self._protocol = protocol
        self._allowance = allowance
        self._plans: dict[str, _Plan] = {"": _UNKNOWN_STRUCT}

    def decode(self, data: bytes, at: int, root: str) -> tuple[Value, int]:
        """The struct at `at` and its end. Raises `MalformedError` if there is none."""
        self._allowance.spend(1, 0)
        try:
            return self._read_struct(root, data, at)
        except (struct.error, IndexError):
            raise MalformedError("it ends in the middle of a struct") from None
        except UnicodeDecodeError:
            raise MalformedError("a string is not UTF-8") from None

    def _read_struct(self, name: str, data: bytes, at: int) -> tuple[Value, int]:
        fields, required, is_union, next_after = self._plans.get(name) or self._plan(name)
        read_field = self._protocol.read_field
        self._allowance.enter(0)
        value: dict[str, Value] = {}
        number = 0
        while data[at]:
            if (usual := next_after.get(number)) and data.startswith(usual[0], at):
                header, number, key, read = usual
                value[key], at = read(data, at + len(header))
                continue
            previous, start = number, at
            number, wire, flag, at = read_field(data, at, number)
            if number not in fields or (self._skips_other_types and wire != fields[number][1]):
                if name:
                    self.unknown[f"{name}.#{number}"] += 1
                self._allowance.spend(1, 0)
                at = at if wire == "bool" else self.skip(wire, data, at)
                continue
            key, expected, read = fields[number]
            if wire != expected:
                raise MalformedError(f"{name}.{key} is sent as {wire}, not as {expected}")
            if flag is None:
                next_after[previous] = data[start:at], number, key, read
                value[key], at = read(data, at)
            else:
                value[key] = flag
        self._allowance.depth += 1
        self._allowance.spend(len(value), 0)
        if not required <= value.keys():
            missing = ", ".join(sorted(required - value.keys()))
            raise MalformedError(f"a {name} lacks the required {missing}")
        if is_union and len(value) > 1:
            raise MalformedError(f"the union {name} has {len(value)} fields set")
        return value, at + 1

    def _plan(self, name: str) -> _Plan:
        record = self._model.record(Ref(name))
        assert record is not None
        plan = self._plans[name] = _Plan(
            {
                f.number: (f.name, wire_of(self._model, f.type), self._reader(f.type))
                for f in record.fields
            },
            frozenset(f.name for f in record.fields if f.presence == "required"),
            record.layout in ("union", "choice"),
            {},
        )
        return plan

    def _reader(self, type_: Type) -> Read:
        wire = wire_of(self._model, type_)
        if wire in self._protocol.readers:
            return self._protocol.readers[wire]
        if wire == "uuid":
            return lambda data, at: (data[at : at + _UUID_SIZE], at + _UUID_SIZE)
        if isinstance(type_, Scalar):
            return self._binary_reader(is_text=type_.kind == "string")
        if types := map_types(self._model, type_):
            return self._map_reader(*types, is_dict=isinstance(type_, MapOf))
        if isinstance(type_, ListOf):
            return self._list_reader(type_.item)
        assert isinstance(type_, Ref)
        name = type_.name
        return lambda data, at: self._read_struct(name, data, at)

    def _binary_reader(self, is_text: bool) -> Read:
        read_size = self._protocol.readers["size"]

        def read(data: bytes, at: int) -> tuple[Value, int]:
            size, at = read_size(data, at)
            end = at + size
            if end > len(data):
                raise MalformedError(f"the string at byte {at:,} runs past the end")
            return data[at:end].decode() if is_text else data[at:end], end

        return read

    def _list_reader(self, item: Type) -> Read:
        wire, read_item = wire_of(self._model, item), self._reader(item)

        def read(data: bytes, at: int) -> tuple[Value, int]:
            code, count, at = self._protocol.read_list(data, at)
            self._open(data, at, count, (code, wire))
            items = []
            for _ in range(count):
                each, at = read_item(data, at)
                items.append(each)
            return items, at

        return read

    def _map_reader(self, key: Type, value: Type, is_dict: bool) -> Read:
        key_wire, value_wire = wire_of(self._model, key), wire_of(self._model, value)
        read_key, read_value = self._reader(key), self._reader(value)

        def read(data: bytes, at: int) -> tuple[Value, int]:
            key_code, value_code, count, at = self._protocol.read_map(data, at)
            self._open(data, at, count, (key_code, key_wire), (value_code, value_wire))
            pairs = []
            for _ in range(count):
                each_key, at = read_key(data, at)
                each_value, at = read_value(data, at)
                pairs.append((each_key, each_value))
            return dict(pairs) if is_dict else [{"key": k, "value": v} for k, v in pairs], at

        return read

    def _open(self, data: bytes, at: int, count: int, *kinds: tuple[int, Wire]) -> None:
        """Checks a collection's header before its items are read."""
        if count > len(data) - at:
            raise MalformedError(f"the collection at byte {at:,} runs past the end")
        for code, expected in kinds if count else ():
            if (wire := self._protocol.wire(code)) != expected:
                raise MalformedError(f"the collection at byte {at:,} holds {wire}, not {expected}")
        self._allowance.spend(count, 0)

    def skip(self, wire: Wire, data: bytes, at: int) -> int:
        """The position after a value whose schema is not known."""
        protocol = self._protocol
        if wire in protocol.readers:
            return protocol.readers[wire](data, at)[1]
        if wire == "uuid":
            return at + _UUID_SIZE
        if wire == "binary":
            end: int = sum(protocol.readers["size"](data, at))
            if end > len(data):
                raise MalformedError(f"the string at byte {at:,} runs past the end")
            return end
        if wire == "struct":
            return self._read_struct("", data, at)[1]
        *codes, count, at = (protocol.read_map if wire == "map" else protocol.read_list)(data, at)
        self._open(data, at, count)
        self._allowance.enter(0)
        for _ in range(count):
            for code in codes:
                at = self.skip(protocol.wire(code), data, at)
        self._allowance.depth += 1
        return at
