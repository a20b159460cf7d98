"""Avro's logical types, and what each is in the Model."""

from msgspec.structs import replace

from payloadbench.formats.avro.nodes import Node
from payloadbench.model.types import Scalar

_UNITS = ("millis", "micros", "nanos")
# The scalar kind under each logical type that the Model calls by the same name.
STANDARD = {
    "date": "int32",
    "time-millis": "int32",
    "time-micros": "int64",
    **{f"{zone}timestamp-{unit}": "int64" for zone in ("", "local-") for unit in _UNITS},
    "uuid": "string",
}
_UUID_SIZE = 16
_LARGEST_SCALE = 999


def with_logical_type(scalar: Scalar, node: Node) -> Scalar:
    """As the specification asks, a logical type that is unknown or does not fit is ignored."""
    logical = node.get("logicalType") if isinstance(node, dict) else None
    if isinstance(logical, str) and STANDARD.get(logical) == scalar.kind:
        return replace(scalar, logical=logical)
    if scalar.kind != "bytes":
        return scalar
    if logical == "uuid" and scalar.size == _UUID_SIZE:
        return replace(scalar, logical="uuid")
    if (
        logical == "decimal"
        and scalar.size != 0
        and node.get("scale", 0) in range(_LARGEST_SCALE + 1)
    ):
        return replace(scalar, logical=f"decimal:{int(node.get('scale', 0))}")
    return replace(scalar, logical="latin1")
