"""Prints a compiled file as .proto text, with all that bears on its encoding.

Comments, services and custom options are left out.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    Edition,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)
from google.protobuf.message import Message

from payloadbench.formats.protobuf.names import default_json_name, type_name

_KEPT_OPTIONS = ("packed", "allow_alias", "message_set_wire_format")
_LARGEST_NUMBER = 2**29 - 1


def print_file(file: FileDescriptorProto) -> str:
    return "\n\n".join("\n".join(block) for block in _Printer(file).blocks() if block) + "\n"


class _Printer:
    def __init__(self, file: FileDescriptorProto) -> None:
        self._file = file
        self._syntax = file.syntax or "proto2"

    def blocks(self) -> Iterator[list[str]]:
        file = self._file
        if self._syntax == "editions":
            yield [f'edition = "{Edition.Name(file.edition).removeprefix("EDITION_")}";']
        else:
            yield [f'syntax = "{self._syntax}";']
        yield [f"package {file.package};"] if file.package else []
        yield [
            f"import {'public ' if index in file.public_dependency else ''}{_quoted(path)};"
            for index, path in enumerate(file.dependency)
        ]
        yield [f"option {option};" for option in _options(file.options)]
        scope = f".{file.package}" if file.package else ""
        yield from self._declarations(scope, file.message_type, file.enum_type, file.extension, [])

    def _declarations(
        self,
        scope: str,
        messages: Iterable[DescriptorProto],
        enums: Iterable[EnumDescriptorProto],
        extensions: Iterable[FieldDescriptorProto],
        fields: Iterable[FieldDescriptorProto],
    ) -> Iterator[list[str]]:
        types = {f"{scope}.{message.name}": message for message in messages}
        groups = {field.type_name for field in (*fields, *extensions) if self._is_group(field)}
        for name, message in types.items():
            if name not in groups and not message.options.map_entry:
                yield _block(f"message {message.name}", self._body(message, name))
        for enum in enums:
            options = [f"option {option};" for option in _options(enum.options)]
            values = [f"{value.name} = {value.number};" for value in enum.value]
            yield _block(f"enum {enum.name}", options + values)
        for extended, group in groupby(extensions, key=lambda field: field.extendee):
            lines = [line for field in group for line in self._field(field, types)]
            yield _block(f"extend {extended}", lines)

    def _body(self, message: DescriptorProto, scope: str) -> list[str]:
        lines = [f"option {option};" for option in _options(message.options)]
        types = {f"{scope}.{nested.name}": nested for nested in message.nested_type}
        for oneof, group in groupby(message.field, key=_oneof_index):
            fields = [line for field in group for line in self._field(field, types)]
            if oneof is not None:
                fields = _block(f"oneof {message.oneof_decl[oneof].name}", fields)
            lines += fields
        for span in message.extension_range:
            last = "max" if span.end > _LARGEST_NUMBER else span.end - 1
            lines.append(f"extensions {span.start} to {last};")
        for block in self._declarations(
            scope, message.nested_type, message.enum_type, message.extension, message.field
        ):
            lines += ["", *block] if lines else block
        return lines

    def _field(self, field: FieldDescriptorProto, types: dict[str, DescriptorProto]) -> list[str]:
        options = list(_options(field.options))
        if field.HasField("default_value"):
            options.append(f"default = {_default(field)}")
        if field.json_name not in ("", default_json_name(field.name)):
            options.append(f"json_name = {_quoted(field.json_name)}")
        ending = f"= {field.number}" + (f" [{', '.join(options)}]" if options else "")
        local = types.get(field.type_name)
        if local and local.options.map_entry:
            key, value = map(_type, local.field)
            return [f"map<{key}, {value}> {field.name} {ending};"]
        if local and self._is_group(field):
            body = self._body(local, field.type_name)
            return _block(f"{self._label(field)}group {local.name} {ending}", body)
        return [f"{self._label(field)}{_type(field)} {field.name} {ending};"]

    def _is_group(self, field: FieldDescriptorProto) -> bool:
        return self._syntax == "proto2" and field.type == field.TYPE_GROUP

    def _label(self, field: FieldDescriptorProto) -> str:
        if field.label == field.LABEL_REPEATED:
            return "repeated "
        if field.proto3_optional or (self._syntax == "proto2" and _oneof_index(field) is None):
            return "required " if field.label == field.LABEL_REQUIRED else "optional "
        return ""


def _block(head: str, lines: list[str]) -> list[str]:
    if not lines:
        return [f"{head} {{}}"]
    return [f"{head} {{", *(line and f"  {line}" for line in lines), "}"]


def _oneof_index(field: FieldDescriptorProto) -> int | None:
    declared = field.HasField("oneof_index") and not field.proto3_optional
    return field.oneof_index if declared else None


def _type(field: FieldDescriptorProto) -> str:
    return field.type_name or type_name(field.type)


def _default(field: FieldDescriptorProto) -> str:
    if field.type == field.TYPE_STRING:
        return _quoted(field.default_value)
    # The default of a bytes field is stored with its escapes.
    return f'"{field.default_value}"' if field.type == field.TYPE_BYTES else field.default_value


def _options(options: Message) -> Iterator[str]:
    for option, value in options.ListFields():
        if option.name in _KEPT_OPTIONS:
            yield f"{option.name} = {json.dumps(value)}"
        elif option.name == "features":
            for line in text_format.MessageToString(value).splitlines():
                feature, colon, setting = line.partition(": ")
                if colon and feature.isidentifier():
                    yield f"features.{feature} = {setting}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
