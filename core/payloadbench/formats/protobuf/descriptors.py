"""Loads compiled descriptors into the protobuf library."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from google.protobuf import (
    duration_pb2,
    empty_pb2,
    field_mask_pb2,
    struct_pb2,
    timestamp_pb2,
    wrappers_pb2,
)
from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2

from payloadbench.errors import InputError

# What people put in an Any without importing it.
_COMMON_IN_ANY = (
    duration_pb2,
    empty_pb2,
    field_mask_pb2,
    struct_pb2,
    timestamp_pb2,
    wrappers_pb2,
    error_details_pb2,
)


class Descriptors:
    """One schema's types, in a pool of their own so that two uploads never meet."""

    def __init__(self, compiled: bytes) -> None:
        self.pool = DescriptorPool()
        self.files: list[FileDescriptor] = []
        # Only proto3 is sure to refuse strings that are not UTF-8.
        self.proto3_files: set[str] = set()
        for file in FileDescriptorSet.FromString(compiled).file:
            if file.syntax == "proto3":
                self.proto3_files.add(file.name)
            try:
                self.files.append(self.pool.AddSerializedFile(file.SerializeToString()))
            except TypeError as error:
                raise InputError(
                    "The Protobuf schema cannot be loaded", f"{file.name}: {error}", file=file.name
                ) from None
        names = {file.name for file in self.files}
        if "google/protobuf/any.proto" in names:
            for module in _COMMON_IN_ANY:
                # The upload may define the same names, and then its own count.
                with suppress(TypeError):
                    if module.DESCRIPTOR.name not in names:
                        serialized = module.DESCRIPTOR.serialized_pb
                        self.files.append(self.pool.AddSerializedFile(serialized))

    def message(self, name: str) -> Descriptor:
        found: Descriptor = self.pool.FindMessageTypeByName(name)
        return found

    def message_class(self, name: str) -> type[Message]:
        return GetMessageClass(self.message(name))


@lru_cache(maxsize=8)
def load(compiled: bytes) -> Descriptors:
    return Descriptors(compiled)


def messages_in(file: FileDescriptor) -> Iterator[Descriptor]:
    """Every message of a file, nested ones included, but not the entries of maps."""
    pending = list(file.message_types_by_name.values())[::-1]
    while pending:
        message = pending.pop()
        if not message.GetOptions().map_entry:
            yield message
            pending += list(message.nested_types)[::-1]
