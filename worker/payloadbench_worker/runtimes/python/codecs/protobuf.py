from dataclasses import replace

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Model, Ref, Type
from payloadbench_worker.runtimes.plan import Call, Member, Switch
from payloadbench_worker.runtimes.protobuf import embedded_files
from payloadbench_worker.runtimes.python import blobs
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


class _Places:
    """How code reaches the parts of a message."""

    def __init__(self, model: Model) -> None:
        fields = [field for record in model.records() for field in record.fields]
        self._hidden = {field.name for field in fields}
        names = Identifiers()
        # The constant that holds each extension's handle, by its qualified name.
        self.extensions = {
            f.extension: names.of_type(f.extension, "extension_") for f in fields if f.extension
        }

    def own(self, subject: str, name: str) -> str:
        """One of the library's own attributes of a message, which a field of that name hides."""
        if name in self._hidden:
            return f"object.__getattribute__({subject}, {literal(name)})"
        return f"{subject}.{name}"

    def of(self, subject: str, field: Field) -> str:
        if field.extension:
            return f"{self.own(subject, 'Extensions')}[{self.extensions[field.extension]}]"
        return attribute(subject, field.name)


class _Reader(Reader):
    switches = ("oneof",)

    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(schema, verb)
        self._places = _Places(schema.model)

    def field(self, member: Member) -> Lines:
        field, own = member.field, self._places.own
        lines = self.read(member.step, self._places.of("value", field))
        if field.oneof:
            return block(f"case {literal(field.name)}", lines)
        test = f"{own('value', 'HasField')}({literal(field.name)})"
        if field.extension:
            test = f"{own('value', 'HasExtension')}({self._places.extensions[field.extension]})"
        return block(f"if {test}", lines) if isinstance(member.step, Call) else lines

    def switch(self, switch: Switch) -> Lines:
        which = self._places.own("value", "WhichOneof")
        return block(f"match {which}({literal(switch.oneof)})", super().switch(switch))


class _Filler(Functions[Type]):
    """Sets fields one by one, for messages that the constructor cannot make from a dict."""

    parameters = "message, value"

    def __init__(self, model: Model) -> None:
        super().__init__(model, "fill")
        self.places = _Places(model)
        self.needed = model.leading_to(self._is_beyond_constructor)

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
        place, value = self.places.of("message", field), "field"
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
                set_in_parent = self.places.own("child", "SetInParent")
                return [f"child = {place}", f"{set_in_parent}()", fill_child]
        if field.extension or is_identifier(field.name):
            return [f"{place} = {value}"]
        return [f"setattr(message, {literal(field.name)}, {value})"]


def _write(schema: Schema) -> Source:
    model = schema.model
    assert isinstance(model.root, Ref)
    filler = _Filler(model)
    extensions = "".join(
        f"{constant} = pool.FindExtensionByName({literal(name)})\n"
        for name, constant in filler.places.extensions.items()
    )
    setup = _SETUP.format(root=literal(model.root.name), extensions=extensions)
    build = module(_FILL, filler.text()) if filler.needed else _CONSTRUCT
    if "struct.pack(" not in build:
        setup = setup.removeprefix("import struct\n")
    return Source(
        module(setup, build),
        {"FILES": [file.SerializeToString() for file in embedded_files(schema)]},
    )


_MODULES = ("struct", "google.protobuf.descriptor_pool", "google.protobuf.message_factory")
PROTOBUF = FormatCodec("protobuf", "protobuf", "protobuf", _MODULES, _write, _Reader)
PROTOBUF_BYTES = replace(PROTOBUF, name="protobuf-bytes", format="protobuf-bytes")
