"""FlexBuffers, the schemaless values in fields with the attribute `flexbuffer`.

The Model sees one as an embedded message of its record for any JSON value.
"""

import struct

from flatbuffers import flexbuffers

from payloadbench.errors import UnsupportedError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.model.types import Document, Value

_BRANCHES = {bool: "bool_value", int: "int_value", float: "double_value", str: "string_value"}


def pack(value: Value) -> bytes:
    try:
        return bytes(flexbuffers.Dumps(_plain(value)))
    except (ValueError, OverflowError) as error:
        raise UnsupportedError(f"FlexBuffers cannot hold this value: {error}.") from None


def unpack(data: bytes, allowance: Allowance) -> Value:
    try:
        return _read(flexbuffers.GetRoot(data), allowance)
    # The library checks some widths with `assert`.
    except (struct.error, AssertionError, LookupError, TypeError, ValueError, OverflowError):
        raise MalformedError("a FlexBuffer in it is damaged") from None


def _plain(value: Value) -> Document:
    ((branch, content),) = value.items()
    if branch == "list_value":
        return [_plain(item) for item in content]
    if branch == "object_value":
        return {key.encode(): _plain(item) for key, item in content.items()}
    return None if branch == "null_value" else content


def _read(reference: flexbuffers.Ref, allowance: Allowance) -> Value:
    allowance.enter(1)
    value: Value
    if reference.IsNull:
        value = {"null_value": 0}
    elif reference.IsMap:
        entries = reference.AsMap
        keys = [bytes(key.AsKeyBytes).decode() for key in entries.Keys]
        allowance.spend(0, sum(map(len, keys)))
        items = [_read(item, allowance) for item in entries.Values]
        value = {"object_value": dict(zip(keys, items, strict=True))}
    elif reference.IsVector:
        value = {"list_value": [_read(item, allowance) for item in reference.AsVector]}
    else:
        value = _leaf(reference.Value, allowance)
    allowance.depth += 1
    return value


def _leaf(content: Document, allowance: Allowance) -> Value:
    """A scalar, a string, a blob or a typed vector."""
    if type(content) not in _BRANCHES:
        allowance.spend(len(content), 0)
        return {"list_value": [_leaf(item, allowance) for item in content]}
    if type(content) is str:
        allowance.spend(0, len(content))
    return {_BRANCHES[type(content)]: content}
