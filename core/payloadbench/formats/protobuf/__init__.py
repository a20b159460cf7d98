"""Protocol Buffers: proto2, proto3 and editions."""

from payloadbench.formats.base import Format, Language
from payloadbench.formats.protobuf.coder import ProtobufCoder
from payloadbench.formats.protobuf.payloads import read_payload
from payloadbench.formats.protobuf.reading import read
from payloadbench.formats.protobuf.writing import derive
from payloadbench.results import FORMAT_LABELS

LANGUAGE = Language(
    "protobuf",
    "Protobuf",
    (".proto", ".desc", ".protoset", ".binpb", ".pb", ".fds", ".yaml"),
    read,
    derive,
    read_payload,
)
FORMATS: tuple[Format, ...] = tuple(
    Format(id_, FORMAT_LABELS[id_], ProtobufCoder, LANGUAGE)
    for id_ in ("protobuf", "protobuf-bytes")
)
