"""Values to Thrift structs, with fields in the order of their ids as generated code has them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from payloadbench.errors import UnsupportedError
from payloadbench.formats.thrift.protocol import Protocol
from payloadbench.formats.thrift.wire import Wire, map_types, wire_of
from payloadbench.model.types import ListOf, MapOf, Model, Ref, Scalar, Type, Value

Write = Callable[[bytearray, Value], None]
# A field's id, name, wire type and writer.
_Field = tuple[int, str, Wire, Write]
# A field's name, its header and what writes the rest.
_Step = tuple[str, bytes, Write]


class _Struct(NamedTuple):
    fields: dict[str, _Field]
    # Sent when a value lacks them.
    defaults: dict[str, Value]
    # By the names that a value has.
    steps: dict[tuple[str, ...], list[_Step]]


class Encoder:
    def __init__(self, model: Model, protocol: Protocol) -> None:
        self._model = model
        self._protocol = protocol
        self._structs: dict[str, _Struct] = {}
        self._step = cache(self._new_step)

    def encode(self, value: Value, root: str) -> bytes:
        out = bytearray()
        try:
            self._write_struct(out, root, value)
        except UnicodeEncodeError:
            raise UnsupportedError(
                "Thrift's strings are UTF-8, which cannot hold half of a surrogate pair."
            ) from None
        return bytes(out)

    def _write_struct(self, out: bytearray, name: str, value: Value) -> None:
        fields, defaults, steps = self._structs.get(name) or self._plan(name)
        if defaults:
            value = defaults | value
        if (keys := tuple(value)) not in steps:
            present = sorted(map(fields.__getitem__, keys))
            before = [0, *(field[0] for field in present)]
            steps[keys] = list(map(self._step, before, present))
        for key, header, write in steps[keys]:
            out += header
            write(out, value[key])
        out.append(0)

    def _new_step(self, previous: int, field: _Field) -> _Step:
        number, key, wire, write = field
        if wire != "bool":
            return key, self._protocol.field_header(previous, number, wire), write
        no, yes = (self._protocol.bool_field(previous, number, flag) for flag in (False, True))
        return key, b"", lambda out, flag: out.extend(yes if flag else no)

    def _plan(self, name: str) -> _Struct:
        record = self._model.record(Ref(name))
        assert record is not None
        fields = {
            f.name: (f.number, f.name, wire_of(self._model, f.type), self._writer(f.type))
            for f in record.fields
        }
        defaults = {
            field.name: field.default
            for field in record.fields
            if field.presence == "implicit" and field.default is not None
        }
        self._structs[name] = _Struct(fields, defaults, {})
        return self._structs[name]

    def _writer(self, type_: Type) -> Write:
        wire = wire_of(self._model, type_)
        if pack := self._protocol.packers.get(wire):
            return lambda out, value: out.extend(pack(value))
        if wire == "uuid":
            return bytearray.extend
        if isinstance(type_, Scalar):
            return self._binary_writer(is_text=type_.kind == "string")
        if types := map_types(self._model, type_):
            return self._map_writer(*types, is_dict=isinstance(type_, MapOf))
        if isinstance(type_, ListOf):
            return self._list_writer(type_.item)
        assert isinstance(type_, Ref)
        name = type_.name
        return lambda out, value: self._write_struct(out, name, value)

    def _binary_writer(self, is_text: bool) -> Write:
        pack_size = self._protocol.packers["size"]

        def write(out: bytearray, value: Value) -> None:
            data = value.encode() if is_text else value
            out += pack_size(len(data))
            out += data

        return write

    def _list_writer(self, item: Type) -> Write:
        wire, write_item = wire_of(self._model, item), self._writer(item)
        pack = self._protocol.packers.get(wire)

        def write(out: bytearray, items: Value) -> None:
            out += self._protocol.list_header(wire, len(items))
            if pack:
                out += b"".join(map(pack, items))
            else:
                for each in items:
                    write_item(out, each)

        return write

    def _map_writer(self, key: Type, value: Type, is_dict: bool) -> Write:
        key_wire, value_wire = wire_of(self._model, key), wire_of(self._model, value)
        write_key, write_value = self._writer(key), self._writer(value)

        def write(out: bytearray, entries: Value) -> None:
            out += self._protocol.map_header(key_wire, value_wire, len(entries))
            pairs = entries.items() if is_dict else ((e["key"], e["value"]) for e in entries)
            for each_key, each_value in pairs:
                write_key(out, each_key)
                write_value(out, each_value)

        return write
