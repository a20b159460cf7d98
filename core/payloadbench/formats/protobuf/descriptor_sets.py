"""Compiled descriptor sets, as `protoc --descriptor_set_out` and `buf build` write them."""

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError

from payloadbench.errors import InputError
from payloadbench.formats.protobuf.bundled import WELL_KNOWN_FOLDER, bundled_files
from payloadbench.formats.protobuf.printing import print_file


def is_descriptor_set(content: bytes) -> bool:
    try:
        files = FileDescriptorSet.FromString(content).file
    except DecodeError:
        return False
    names = [file.name for file in files]
    return bool(names) and all(isinstance(n, str) and n.lower().endswith(".proto") for n in names)


def sources_of(name: str, content: bytes) -> dict[str, str]:
    """The set's files as text, by import path, so that they can be read, edited and compiled."""
    problem = InputError(
        "Not a Protobuf schema",
        f"{name} is neither a .proto file nor a compiled descriptor set. If it is a message, "
        "upload it as the payload.",
        file=name,
    )
    if not is_descriptor_set(content):
        raise problem
    try:
        return {
            file.name: print_file(file)
            for file in FileDescriptorSet.FromString(content).file
            if not (file.name.startswith(WELL_KNOWN_FOLDER) and file.name in bundled_files())
        }
    except (IndexError, TypeError, ValueError):
        raise problem from None
