"""Values to bytes and back, through the protobuf library's own message classes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError, EncodeError, Message

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.protobuf.hiding import extensions_of
from payloadbench.model.types import Field, ListOf, MapOf, Model, Record, Ref, Scalar, Type, Value

Fill = Callable[[Any, Value], None]
Read = Callable[[Any], Value]

# The library's constructors take a dict for these as JSON, not as their fields.
_READ_AS_JSON = {"google.protobuf.Struct", "google.protobuf.ListValue"}
_TOO_DEEP = "Protobuf's parsers stop at 100 nested messages, and this payload needs more."


class ProtobufCoder:
    def __init__(self, schema: Schema) -> None:
        self._model = schema.model
        self._descriptors = load(schema.compiled)
        self._fillers: dict[str, Fill] = {}
        self._readers: dict[str, Read] = {}
        self._plain: dict[str, bool] = {}
        # How many decoded strings were not UTF-8, which proto2 allows.
        self.mended_strings = 0

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        name = root or root_name(self._model)
        serialize = self._descriptors.message_class(name).SerializeToString
        try:
            return [serialize(self.build(name, value), deterministic=True) for value in values]
        except RecursionError:
            raise UnsupportedError(_TOO_DEEP) from None
        except UnicodeError:
            raise UnsupportedError(
                "Protobuf strings are UTF-8, which cannot hold half of a surrogate pair."
            ) from None
        except (DecodeError, EncodeError, ValueError) as error:
            raise _unsupported(error) from None

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        name = root or root_name(self._model)
        parse, read = self._descriptors.message_class(name).FromString, self.reader(name)
        try:
            return [read(parse(message)) for message in messages]
        except DecodeError as error:
            raise _unsupported(error) from None

    def build(self, name: str, value: Value) -> Message:
        message_class = self._descriptors.message_class(name)
        if self._is_plain(name):
            return message_class(**value)
        message = message_class()
        self._filler(name)(message, value)
        return message

    def _is_plain(self, name: str) -> bool:
        """Whether the library can build this record straight from its value, which is quickest."""
        if name not in self._plain:
            used = Model(Ref(name), self._model.definitions).reachable()
            self._plain[name] = _READ_AS_JSON.isdisjoint(used) and not any(
                field.extension or _block_type(field.type)
                for record in used.values()
                if isinstance(record, Record)
                for field in record.fields
            )
        return self._plain[name]

    def _fields(self, name: str) -> tuple[Field, ...]:
        record = self._model.definitions[name]
        assert isinstance(record, Record)
        return record.fields

    def _filler(self, name: str) -> Fill:
        if name in self._fillers:
            return self._fillers[name]
        setters: dict[str, Fill] = {}

        def fill(message: Message, value: Value) -> None:
            type(message).SetInParent(message)
            for key, item in value.items():
                if key not in setters:
                    field = next(field for field in self._fields(name) if field.name == key)
                    setters[key] = self._setter(field)
                setters[key](message, item)

        self._fillers[name] = fill
        return fill

    def _setter(self, field: Field) -> Fill:
        get, put = self._accessors(field)
        if block := _block_type(field.type):
            return lambda message, items: put(message, np.array(items, block).tobytes())
        match field.type:
            case ListOf(item) if record := self._model.record(item):
                fill = self._filler(record.name)

                def add_items(message: Message, items: Value) -> None:
                    add = get(message).add
                    for item in items:
                        fill(add(), item)

                return add_items
            case ListOf():
                return lambda message, items: get(message).extend(items)
            case MapOf(_, value) if record := self._model.record(value):
                fill = self._filler(record.name)

                def add_entries(message: Message, entries: Value) -> None:
                    target = get(message)
                    for key, item in entries.items():
                        fill(target[key], item)

                return add_entries
            case MapOf():
                return lambda message, entries: get(message).update(entries)
            case Ref(name) if self._model.record(field.type):
                fill = self._filler(name)
                return lambda message, value: fill(get(message), value)
        return put

    def _accessors(self, field: Field) -> tuple[Read, Fill]:
        if field.extension:
            handle = self._descriptors.pool.FindExtensionByName(field.extension)
            return (
                lambda message: extensions_of(message)[handle],
                lambda message, value: extensions_of(message).__setitem__(handle, value),
            )
        name = field.name
        return (
            lambda message: getattr(message, name),
            lambda message, value: setattr(message, name, value),
        )

    def reader(self, name: str) -> Read:
        """The function that turns a parsed message of this type into its value."""
        if name in self._readers:
            return self._readers[name]
        fields = {field.number: field for field in self._fields(name)}
        readers: dict[int, tuple[str, Read | None]] = {}
        checked = self._descriptors.message(name).file.name in self._descriptors.proto3_files
        list_fields = self._descriptors.message_class(name).ListFields
        # The wire leaves out zeros and empty lists, also in the well-known wrappers.
        always = [
            field
            for field in fields.values()
            if field.presence == "required" and not self._model.record(field.type)
        ]

        def read(message: Message) -> Value:
            value = {}
            for descriptor, item in list_fields(message):
                number = descriptor.number
                if number not in readers:
                    field = fields[number]
                    readers[number] = field.name, self._converter(field.type, checked)
                key, convert = readers[number]
                value[key] = item if convert is None else convert(item)
            if len(value) < len(fields):
                for field in always:
                    if field.name not in value:
                        value[field.name] = self._model.default(field)
            return value

        self._readers[name] = read
        return read

    def _converter(self, type_: Type, checked: bool) -> Read | None:
        if block := _block_type(type_):
            return lambda data: np.frombuffer(data, block).tolist()
        match type_:
            case ListOf(item):
                each = self._converter(item, checked)
                return list if each is None else lambda items: list(map(each, items))
            case MapOf(_, value):
                convert = self._converter(value, checked)
                if convert is None:
                    return dict
                return lambda entries: {key: convert(entries[key]) for key in entries}
            case Ref(name) if self._model.record(type_):
                return self.reader(name)
            case Scalar("string") if not checked:
                return self._text
        return None

    def _text(self, found: str | bytes) -> str:
        if isinstance(found, str):
            return found
        self.mended_strings += 1
        return found.decode(errors="replace")


def root_name(model: Model) -> str:
    assert isinstance(model.root, Ref), "a Protobuf root is always a message"
    return model.root.name


def _block_type(type_: Type) -> np.dtype[Any] | None:
    """The items' type, if this is a list that travels as one `bytes` field."""
    if isinstance(type_, ListOf) and type_.blob and isinstance(type_.item, Scalar):
        return np.dtype(type_.item.kind).newbyteorder("<")
    return None


def _unsupported(error: Exception) -> UnsupportedError:
    if "depth" in str(error).lower():
        return UnsupportedError(_TOO_DEEP)
    return UnsupportedError(f"The protobuf library refuses this message: {error}")
