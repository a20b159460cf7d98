"""Changing one field in a schema's text, and nothing else: an editor for each language."""

from payloadbench.tuning.editors.avro import AvroEditor
from payloadbench.tuning.editors.base import Editor
from payloadbench.tuning.editors.capnproto import CapnProtoEditor
from payloadbench.tuning.editors.flatbuffers import FlatBuffersEditor
from payloadbench.tuning.editors.protobuf import ProtobufEditor
from payloadbench.tuning.editors.thrift import ThriftEditor

EDITORS: dict[str, type[Editor]] = {
    "protobuf": ProtobufEditor,
    "avro": AvroEditor,
    "thrift": ThriftEditor,
    "flatbuffers": FlatBuffersEditor,
    "capnproto": CapnProtoEditor,
}
