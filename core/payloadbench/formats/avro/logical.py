"""Avro's logical types, and what each is in the Model."""

from msgspec.structs import replace

from payloadbench.formats.avro.nodes import Node
from payloadbench.model.logical import Clock, Decimal, Timestamp, from_form
from payloadbench.model.types import Scalar

_LARGEST_SCALE = 999


def is_standard(scalar: Scalar) -> bool:
    """Whether Avro has this logical type on this kind. Its name there is then its form."""
    match scalar.kind, scalar.logical:
        case ("int32", "date" | Clock("millis")) | ("int64", Clock("micros") | Timestamp(str())):
            return True
    return scalar.logical == "uuid" and (scalar.kind == "string" or scalar.size == 16)


def with_logical_type(scalar: Scalar, node: Node) -> Scalar:
    """As the specification asks, a logical type that is unknown or does not fit is ignored."""
    name = node.get("logicalType") if isinstance(node, dict) else None
    if is_standard(typed := replace(scalar, logical=from_form(str(name)))):
        return typed
    if scalar.kind != "bytes":
        return scalar
    if name == "decimal" and scalar.size != 0 and node.get("scale", 0) in range(_LARGEST_SCALE + 1):
        scale, precision = int(node.get("scale", 0)), node.get("precision")
        precision = int(precision) if precision in range(max(scale, 1), 10_000) else None
        return replace(scalar, logical=Decimal(scale, None, precision, "connect.name" in node))
    return replace(scalar, logical="latin1")
