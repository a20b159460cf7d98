"""Compiled descriptors, as definitions of the Model."""

from collections import Counter
from typing import Literal

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto
from msgspec.structs import replace

from payloadbench.formats.protobuf.descriptors import Descriptors, messages_in
from payloadbench.formats.protobuf.names import SCALARS, type_name
from payloadbench.model.logical import Logical, Timestamp
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Record,
    Ref,
    Type,
)

LOGICAL_TYPES: dict[str, Logical] = {
    "google.protobuf.Timestamp": Timestamp(),
    "google.protobuf.Duration": "duration",
    "google.protobuf.FieldMask": "field-mask",
    "google.protobuf.Any": "any",
}
_WRAPPED = ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
_WRAPPERS = {"google.protobuf.Struct"} | {
    f"google.protobuf.{kind}Value" for kind in (*_WRAPPED, "List")
}
# OTLP's JSON departs from Protobuf's in these fields alone.
_HEX_IDS = {"trace_id", "span_id", "parent_span_id", "profile_id"}


def definitions_of(descriptors: Descriptors) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for file in descriptors.files:
        enums = list(file.enum_types_by_name.values())
        for message in messages_in(file):
            found[message.full_name] = _record(message, descriptors)
            enums += message.enum_types
        found |= {enum.full_name: _enum(enum) for enum in enums}
    return found


def _enum(enum: EnumDescriptor) -> Enum:
    null = enum.full_name == "google.protobuf.NullValue"
    return Enum(
        enum.full_name,
        tuple(Member(value.name, value.number) for value in enum.values),
        open=not (enum.is_closed or null),
        null=null,
    )


def _record(message: Descriptor, descriptors: Descriptors) -> Record:
    name = message.full_name
    fields = [_field(field) for field in message.fields]
    if name in _WRAPPERS:
        # A wrapper that is there holds a value, even if that is zero and so not on the wire.
        return Record(name, (replace(fields[0], presence="required"),), "wrapper")
    if name == "google.protobuf.Value":
        return Record(name, tuple(fields), "choice")
    # proto2 lets foo_bar and fooBar share a JSON name. Their own names keep them apart.
    uses = Counter(field.key for field in fields)
    fields = [replace(f, json_name=None) if uses[f.key] > 1 else f for f in fields]
    taken = {field.name for field in fields}
    for extension in sorted(descriptors.pool.FindAllExtensions(message), key=lambda e: e.number):
        field_name = extension.name
        while field_name in taken:
            field_name += f"_{extension.number}"
        taken.add(field_name)
        fields.append(
            replace(
                _field(extension),
                name=field_name,
                json_name=f"[{extension.full_name}]",
                extension=extension.full_name,
            )
        )
    return Record(name, tuple(fields), logical=LOGICAL_TYPES.get(name))


def _field(field: FieldDescriptor) -> Field:
    presence: Literal["required", "optional", "implicit"] = "implicit"
    if field.is_required:
        presence = "required"
    elif field.has_presence:
        presence = "optional"
    return Field(
        field.name,
        _field_type(field),
        field.number,
        presence,
        json_name=None if field.json_name == field.name else field.json_name,
        oneof=_oneof(field),
    )


def _oneof(field: FieldDescriptor) -> str | None:
    oneof = field.containing_oneof
    if oneof is None:
        return None
    if len(oneof.fields) == 1:
        # proto3 spells `optional` as a oneof of one field, and only the raw descriptor tells.
        declared = DescriptorProto()
        oneof.containing_type.CopyToProto(declared)
        if declared.field[field.index].proto3_optional:
            return None
    return oneof.name


def _field_type(field: FieldDescriptor) -> Type:
    if field.message_type is not None and field.message_type.GetOptions().map_entry:
        key, value = field.message_type.fields
        return MapOf(_item_type(key), _item_type(value))
    return ListOf(_item_type(field)) if field.is_repeated else _item_type(field)


def _item_type(field: FieldDescriptor) -> Type:
    if named := field.message_type or field.enum_type:
        return Ref(named.full_name)
    scalar = SCALARS[type_name(field.type)]
    in_otlp = field.full_name.startswith("opentelemetry.proto.")
    if in_otlp and scalar.kind == "bytes" and field.name in _HEX_IDS:
        return replace(scalar, logical="hex")
    return scalar
