"""Loads compiled descriptors into the protobuf library."""

from collections.abc import Iterator
from functools import lru_cache

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from payloadbench.errors import InputError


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
