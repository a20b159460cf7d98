"""What generators need of a Protobuf schema's descriptors."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.model.types import Field, Record


def embedded_files(schema: Schema) -> list[FileDescriptorProto]:
    """As generated code carries them."""
    files = list(FileDescriptorSet.FromString(schema.compiled).file)
    for file in files:
        file.ClearField("source_code_info")
    return files


class Descriptors:
    def __init__(self, schema: Schema) -> None:
        self.pool = load(schema.compiled).pool
        self._proto2 = {f.name for f in embedded_files(schema) if f.syntax in ("", "proto2")}

    def descriptor(self, record: Record, field: Field) -> FieldDescriptor:
        found: FieldDescriptor = (
            self.pool.FindExtensionByName(field.extension)
            if field.extension
            else self.pool.FindMessageTypeByName(record.name).fields_by_number[field.number]
        )
        return found

    def is_proto2(self, found: FieldDescriptor) -> bool:
        return found.file.name in self._proto2  # type: ignore[attr-defined]
