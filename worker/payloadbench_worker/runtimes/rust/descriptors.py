"""The Protobuf types that the root uses, side by side in one package and under our names.

So prost's names for them are known, none clash, and nothing unused is compiled.
"""

from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Model, Record
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.rust.syntax import module

PACKAGE = "pb"


def oneof(record: Record, name: str) -> str:
    return f"oneof{min(field.number for field in record.fields if field.oneof == name):d}"


def renamed(schema: Schema, names: Names) -> FileDescriptorSet:
    model, used = schema.model, schema.model.reachable()
    files = {
        syntax: FileDescriptorProto(name=syntax, package=PACKAGE, syntax=syntax)
        for syntax in ("proto2", "proto3")
    }
    for file in FileDescriptorSet.FromString(schema.compiled).file:
        for name, message in _messages(file):
            if isinstance(record := used.get(name), Record):
                if file.syntax == "editions":
                    raise UnsupportedError("prost does not support editions.")
                copy = files[file.syntax or "proto2"].message_type.add()
                _copy(message, copy, record, model, names)
    for enum in used.values():
        if isinstance(enum, Enum):
            values = files["proto2"].enum_type.add(name=module(names, enum.name)).value
            for number in dict.fromkeys(member.number for member in enum.members):
                values.add(name=_member(number), number=number)
    return FileDescriptorSet(file=files.values())


def _messages(file: FileDescriptorProto) -> Iterator[tuple[str, DescriptorProto]]:
    pending = [(file.package, message) for message in file.message_type]
    for scope, message in pending:
        name = f"{scope}.{message.name}".lstrip(".")
        pending += [(name, nested) for nested in message.nested_type]
        yield name, message


def _copy(
    message: DescriptorProto, copy: DescriptorProto, record: Record, model: Model, names: Names
) -> None:
    copy.name = module(names, record.name)
    copy.field.extend(message.field)
    copy.oneof_decl.extend(message.oneof_decl)
    copy.nested_type.extend(each for each in message.nested_type if each.options.map_entry)
    for declared, field in zip(copy.field, record.fields, strict=False):
        declared.name = names.snake(record, field)
        if field.oneof:
            copy.oneof_decl[declared.oneof_index].name = oneof(record, field.oneof)
        if declared.default_value and (enum := model.enum(field.type)):
            numbers = {member.name: member.number for member in enum.members}
            declared.default_value = _member(numbers[declared.default_value])
    for declared in (*copy.field, *(entry.field[1] for entry in copy.nested_type)):
        _point(declared, copy.name, model, names)


def _point(field: FieldDescriptorProto, holder: str, model: Model, names: Names) -> None:
    if target := field.type_name.lstrip("."):
        entry = f"{holder}.{target.rpartition('.')[2]}"
        field.type_name = (
            f".{PACKAGE}.{module(names, target) if target in model.definitions else entry}"
        )


def _member(number: int) -> str:
    return f"n{number % 2**32:d}"
