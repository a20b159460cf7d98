from dataclasses import replace
from itertools import groupby

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Model, Record, Ref, Type
from payloadbench_worker.runtimes.python import blobs
from payloadbench_worker.runtimes.python.building import leading_to
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.functions import Functions
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import (
    Identifiers,
    Lines,
    Source,
    attribute,
    block,
    is_identifier,
    literal,
    module,
)

_SETUP = """\
import struct

from google.protobuf import descriptor_pool, message_factory

# FILES holds the schema's serialised descriptors, as protoc's _pb2 modules do.
pool = descriptor_pool.DescriptorPool()
for file in FILES:
    pool.AddSerializedFile(file)
Message = message_factory.GetMessageClass(pool.FindMessageTypeByName({root}))
{extensions}
encode = Message.SerializeToString
decode = Message.FromString
"""
_CONSTRUCT = """\
def build(value):
    return Message(**value)
"""
_FILL = """\
def build(value):
    message = Message()
    fill(message, value)
    return message
"""
# The constructors take a dict for these as JSON, not as their fields.
_TAKEN_AS_JSON = {"google.protobuf.Struct", "google.protobuf.ListValue"}


def _extensions(model: Model) -> dict[str, str]:
    """The constant that holds each extension's handle, by its qualified name."""
    names = Identifiers()
    return {
        field.extension: names.of_type(field.extension, "extension_")
        for record in model.reachable().values()
        if isinstance(record, Record)
        for field in record.fields
        if field.extension
    }


def _field_names(model: Model) -> set[str]:
    records = (each for each in model.reachable().values() if isinstance(each, Record))
    return {field.name for record in records for field in record.fields}


def _member(subject: str, name: str, field_names: set[str]) -> str:
    """One of the library's own attributes of a message, which a field of that name hides."""
    if name in field_names:
        return f"object.__getattribute__({subject}, {literal(name)})"
    return f"{subject}.{name}"


def _place(subject: str, field: Field, extensions: dict[str, str], field_names: set[str]) -> str:
    if field.extension:
        return f"{_member(subject, 'Extensions', field_names)}[{extensions[field.extension]}]"
    return attribute(subject, field.name)


class _Reader(Reader):
    def __init__(self, schema: Schema, visiting: bool) -> None:
        super().__init__(schema, visiting)
        self._extensions = _extensions(schema.model)
        self._field_names = _field_names(schema.model)

    def _call(self, method: str, argument: str) -> str:
        return f"{_member('value', method, self._field_names)}({argument})"

    def record(self, record: Record) -> Lines:
        lines: Lines = []
        by_oneof = sorted(record.fields, key=lambda field: field.oneof or "")
        for oneof, fields in groupby(by_oneof, key=lambda field: field.oneof):
            if oneof is None:
                lines += [line for field in fields for line in self._unless_absent(field)]
            else:
                cases = [block(f"case {literal(each.name)}", self._field(each)) for each in fields]
                header = f"match {self._call('WhichOneof', literal(oneof))}"
                lines += block(header, [line for case in cases for line in case])
        return lines

    def _field(self, field: Field) -> Lines:
        return self.read(field.type, _place("value", field, self._extensions, self._field_names))

    def _unless_absent(self, field: Field) -> Lines:
        if not self.model.record(field.type):
            return self._field(field)
        if field.extension:
            test = self._call("HasExtension", self._extensions[field.extension])
        else:
            test = self._call("HasField", literal(field.name))
        return block(f"if {test}", self._field(field))


class _Filler(Functions):
    """Sets fields one by one, for messages that the constructor cannot make from a dict."""

    parameters = "message, value"

    def __init__(self, model: Model) -> None:
        super().__init__(model, "fill")
        self._extensions = _extensions(model)
        self._field_names = _field_names(model)
        self.needed = leading_to(model, self._is_beyond_constructor)

    def _is_beyond_constructor(self, type_: Type) -> bool:
        if record := self.model.record(type_):
            return record.name in _TAKEN_AS_JSON or any(each.extension for each in record.fields)
        return blobs.is_blob(type_)

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        assert record
        lines: Lines = []
        for field in record.fields:
            test = f"if (field := value.get({literal(field.name)})) is not None"
            lines += block(test, self._set(field))
        return lines

    def _set(self, field: Field) -> Lines:
        place, value = _place("message", field, self._extensions, self._field_names), "field"
        match field.type:
            case ListOf(item, blob=True):
                value = blobs.pack(item, "field")
            case ListOf(item) if self.model.record(item):
                fill = item in self.needed
                add = f"{self.function(item)}(add(), item)" if fill else "add(**item)"
                return [f"add = {place}.add", *block("for item in field", [add])]
            case ListOf():
                return [f"{place}.extend(field)"]
            case MapOf(_, item) if self.model.record(item):
                fill_entry = f"{self.function(item)}({place}[key], item)"
                return block("for key, item in field.items()", [fill_entry])
            case MapOf():
                return [f"{place}.update(field)"]
            case Ref() if self.model.record(field.type):
                fill_child = f"{self.function(field.type)}(child, field)"
                set_in_parent = _member("child", "SetInParent", self._field_names)
                return [f"child = {place}", f"{set_in_parent}()", fill_child]
        if field.extension or is_identifier(field.name):
            return [f"{place} = {value}"]
        return [f"setattr(message, {literal(field.name)}, {value})"]


def _write(schema: Schema) -> Source:
    model = schema.model
    assert isinstance(model.root, Ref)
    files = FileDescriptorSet.FromString(schema.compiled).file
    for file in files:
        file.ClearField("source_code_info")
    extensions = "".join(
        f"{constant} = pool.FindExtensionByName({literal(name)})\n"
        for name, constant in _extensions(model).items()
    )
    setup = _SETUP.format(root=literal(model.root.name), extensions=extensions)
    filler = _Filler(model)
    build = module(_FILL, filler.text()) if filler.needed else _CONSTRUCT
    if "struct.pack(" not in build:
        setup = setup.removeprefix("import struct\n")
    return Source(module(setup, build), {"FILES": [file.SerializeToString() for file in files]})


_MODULES = ("struct", "google.protobuf.descriptor_pool", "google.protobuf.message_factory")
PROTOBUF = FormatCodec("protobuf", "protobuf", "protobuf", _MODULES, _write, _Reader)
PROTOBUF_BYTES = replace(PROTOBUF, name="protobuf-bytes", format="protobuf-bytes")
