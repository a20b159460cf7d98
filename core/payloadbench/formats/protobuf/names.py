"""Protobuf's own names: of scalar types, and of fields in JSON."""

import re

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

from payloadbench.model.types import Scalar

SCALARS = {
    "double": Scalar("float64"),
    "float": Scalar("float32"),
    "bool": Scalar("bool"),
    "string": Scalar("string"),
    "bytes": Scalar("bytes"),
    "int32": Scalar("int32"),
    "int64": Scalar("int64"),
    "uint32": Scalar("uint32"),
    "uint64": Scalar("uint64"),
    "sint32": Scalar("int32", "zigzag"),
    "sint64": Scalar("int64", "zigzag"),
    "fixed32": Scalar("uint32", "fixed"),
    "fixed64": Scalar("uint64", "fixed"),
    "sfixed32": Scalar("int32", "fixed"),
    "sfixed64": Scalar("int64", "fixed"),
}
_NAMES = {(scalar.kind, scalar.encoding): name for name, scalar in SCALARS.items()}


def type_name(number: int) -> str:
    """The keyword for a descriptor's type number."""
    name = FieldDescriptorProto.Type.Name(FieldDescriptorProto.Type.ValueType(number))
    return name.removeprefix("TYPE_").lower()


def scalar_name(scalar: Scalar) -> str:
    return _NAMES.get((scalar.kind, scalar.encoding)) or _NAMES[scalar.kind, "plain"]


def default_json_name(name: str) -> str:
    return re.sub(r"_+(.?)", lambda match: match[1].upper(), name)
