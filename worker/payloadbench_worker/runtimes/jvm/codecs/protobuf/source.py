"""One .proto file of the types that the root uses, under our names and with the same bytes."""

from typing import Literal

from google.protobuf.descriptor import FieldDescriptor

from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.names import type_name
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Record
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.syntax import Lines, block
from payloadbench_worker.runtimes.protobuf import Descriptors

# An edition can say, field by field, whatever any mix of proto2 and proto3 files said.
Syntax = Literal["proto2", "proto3", "2023"]


class ProtoSource(Descriptors):
    def __init__(self, schema: Schema, types: JavaTypes) -> None:
        self._types = types
        self._names = types.names
        super().__init__(schema)
        definitions = schema.model.reachable().values()
        self._enums = [each for each in definitions if isinstance(each, Enum)]

    def fields(self) -> list[FieldDescriptor]:
        records = self._types.model.records()
        return [self.descriptor(record, field) for record in records for field in record.fields]

    def is_open(self, enum: Enum) -> bool:
        return not self.pool.FindEnumTypeByName(enum.name).is_closed

    def fits_proto3(self) -> bool:
        older = (each.is_required or self.is_proto2(each) for each in self.fields())
        return not any(older) and all(map(self.is_open, self._enums))

    def text(self, package: str, syntax: Syntax) -> str:
        head = [
            f'{"edition" if syntax == "2023" else "syntax"} = "{syntax}";',
            f"package {package};",
            "option java_multiple_files = true;",
        ]
        blocks = [head, *(self._enum(enum, syntax) for enum in self._enums)]
        blocks += [self._message(record, syntax) for record in self._types.model.records()]
        return "\n\n".join(map("\n".join, blocks)) + "\n"

    def _enum(self, enum: Enum, syntax: Syntax) -> Lines:
        name = self._names.of(enum.name)
        numbers = dict.fromkeys(member.number for member in enum.members)
        lines = [f"{name.upper()}_{index} = {number:d};" for index, number in enumerate(numbers)]
        if syntax == "2023" and not self.is_open(enum):
            lines.insert(0, "option features.enum_type = CLOSED;")
        return block(f"enum {name}", lines)

    def _message(self, record: Record, syntax: Syntax) -> Lines:
        """Extensions stay so in an edition. Wire would make fields of them anyway."""
        name = self._names.of(record.name)
        lines: Lines = []
        extensions: Lines = []
        oneofs: dict[str, Lines] = {}
        for field in record.fields:
            line = self._field(record, field, syntax)
            if field.extension and syntax == "2023":
                lines.append(f"extensions {field.number:d};")
                extensions.append(line)
            elif field.oneof:
                oneofs.setdefault(field.oneof, []).append(line)
            else:
                lines.append(line)
        for index, members in enumerate(oneofs.values(), 1):
            lines += block(f"oneof choice{index}", members)
        if extensions:
            lines += block(f"extend {name}", extensions)
        return block(f"message {name}", lines)

    def _field(self, record: Record, field: Field, syntax: Syntax) -> str:
        found = self.descriptor(record, field)
        if isinstance(field.type, MapOf):
            assert found.message_type
            declared = f"map<{', '.join(map(self._type, found.message_type.fields))}>"
        else:
            declared = f"{_label(field, found, syntax)} {self._type(found)}".lstrip()
        options = self._features(field, found) if syntax == "2023" else []
        if syntax != "2023" and _is_packable(field, found):
            options = [f"packed = {'true' if found.is_packed else 'false'}"]
        listed = f" [{', '.join(options)}]" if options else ""
        return f"{declared} {self._names.snake(record, field)} = {field.number:d}{listed};"

    def _type(self, found: FieldDescriptor) -> str:
        named = found.message_type or found.enum_type
        return self._names.of(named.full_name) if named else type_name(found.type)

    def _features(self, field: Field, found: FieldDescriptor) -> list[str]:
        entry = found.message_type if isinstance(field.type, MapOf) else None
        held = entry.fields if entry else [found]
        has_text = any(each.type == FieldDescriptor.TYPE_STRING for each in held)
        wanted = {
            "field_presence = LEGACY_REQUIRED": found.is_required,
            "field_presence = IMPLICIT": not (found.has_presence or found.is_repeated),
            "repeated_field_encoding = EXPANDED": _is_packable(field, found)
            and not found.is_packed,
            "message_encoding = DELIMITED": found.type == FieldDescriptor.TYPE_GROUP,
            "utf8_validation = NONE": has_text and self.is_proto2(found),
        }
        return [f"features.{feature}" for feature, applies in wanted.items() if applies]


def _label(field: Field, found: FieldDescriptor, syntax: Syntax) -> str:
    if found.is_repeated:
        return "repeated"
    if syntax == "2023" or field.oneof:
        return ""
    if syntax == "proto3":
        return "optional" if found.has_presence and not found.message_type else ""
    return "required" if found.is_required else "optional"


def _is_packable(field: Field, found: FieldDescriptor) -> bool:
    delimited = found.message_type or type_name(found.type) in ("string", "bytes")
    return isinstance(field.type, ListOf) and not delimited
