"""Code for libraries that work on plain dicts and lists, with no schema."""

from collections.abc import Callable

from payloadbench.formats.base import Schema
from payloadbench.model.types import ListOf, Record, Scalar, Type
from payloadbench_worker.runtimes.plan import Member, Switch
from payloadbench_worker.runtimes.python import blobs
from payloadbench_worker.runtimes.python.building import Builder
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import Lines, Source, block, literal, module

BASE64_MODULES = ("base64", "struct")
_BASE64_IMPORTS = "import struct\nfrom base64 import b64decode, b64encode\n"


def document_writer(setup: str) -> Callable[[Schema], Source]:
    """`setup` defines `encode` and `decode`."""

    def write(schema: Schema) -> Source:
        builder = DocumentBuilder(schema.model)
        imports = _BASE64_IMPORTS if builder.changes(schema.model.root) else ""
        return Source(module(imports + setup, builder.text()))

    return write


def class_test(type_: Type) -> str:
    if blobs.is_blob(type_):
        return "type(value) is str"
    return f"type(value) is {'list' if isinstance(type_, ListOf) else 'dict'}"


class DocumentReader(Reader):
    switches = ("choice",)

    def block_bytes(self, at: str) -> str:
        return f"b64decode({at})"

    def field(self, member: Member) -> Lines:
        key, required = literal(member.field.key), member.field.presence == "required"
        return self.read(member.guarded, f"value[{key}]" if required else f"value.get({key})")

    def switch(self, switch: Switch) -> Lines:
        fields = [each for each in switch.record.fields if not isinstance(each.type, Scalar)]
        return self.by_class(switch, {field.name: self.test(field.type) for field in fields})

    def test(self, type_: Type) -> str:
        return class_test(type_)


class DocumentBuilder(Builder):
    """Has work only where a list travels as base64."""

    def is_special(self, type_: Type) -> bool:
        return blobs.is_blob(type_)

    def special(self, type_: Type, expression: str) -> str:
        assert isinstance(type_, ListOf)
        return f"b64encode({blobs.pack(type_.item, expression)}).decode()"

    def record(self, record: Record) -> Lines:
        changing = [field for field in record.fields if self.changes(field.type)]
        lines: Lines = []
        if record.layout == "choice":
            for field in changing:
                test = f"type(value) is {'list' if isinstance(field.type, ListOf) else 'dict'}"
                lines += block(f"if {test}", [f"return {self.build(field.type, 'value')}"])
            return [*lines, "return value"]
        for field in changing:
            lines += block(
                f"if (field := value.get({literal(field.key)})) is not None",
                [f"built[{literal(field.key)}] = {self.build(field.type, 'field')}"],
            )
        return ["built = value.copy()", *lines, "return built"]
