"""Protobuf, through the library's own parser and descriptors."""

from typing import Self

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto
from msgspec.structs import replace

from payloadbench.errors import UnsupportedError
from payloadbench.evolution.versions.base import UnreadableError, Version, all_optional, with_fields
from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.coder import ProtobufCoder
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.protobuf.modelling import definitions_of
from payloadbench.formats.protobuf.names import scalar_name
from payloadbench.model.types import Definition, Field, Model, Record, Scalar, Value


class ProtobufVersion(Version):
    unretired = "its number is not reserved"

    def __init__(self, schema: Schema) -> None:
        self._descriptors = load(schema.compiled)
        # Without the hints in comments, which no other reader of the schema heeds.
        self.model = Model(schema.model.root, definitions_of(self._descriptors))
        self._coder = ProtobufCoder(replace(schema, model=with_fields(self.model, all_optional)))

    def read(self, writer: Self, message: bytes, root: str | None = None) -> Value:
        try:
            return self._coder.decode([message], root)[0]
        except UnsupportedError as error:
            raise UnreadableError(error.detail) from None

    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        message = writer._coder.build(sent.name, value)
        return self.read(writer, type(message).SerializePartialToString(message), expected.name)

    def requires(self, record: Record, field: Field) -> bool:
        return bool(self._declared(record, field).is_required)

    def unset(self, record: Record, field: Field) -> Value:
        declared = self._declared(record, field)
        return None if declared.is_repeated or declared.message_type else declared.default_value

    def retires(self, definition: Definition, number: int) -> bool:
        if isinstance(definition, Record):
            message = DescriptorProto()
            self._descriptors.message(definition.name).CopyToProto(message)
            return any(span.start <= number < span.end for span in message.reserved_range)
        enum = EnumDescriptorProto()
        self._descriptors.pool.FindEnumTypeByName(definition.name).CopyToProto(enum)
        # Unlike a message's, an enum's range includes its end.
        return any(span.start <= number <= span.end for span in enum.reserved_range)

    def scalar_name(self, scalar: Scalar) -> str:
        return scalar_name(scalar)

    def _declared(self, record: Record, field: Field) -> FieldDescriptor:
        found: FieldDescriptor = (
            self._descriptors.pool.FindExtensionByName(field.extension)
            if field.extension
            else self._descriptors.message(record.name).fields_by_number[field.number]
        )
        return found
