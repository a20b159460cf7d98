"""Where a format's bytes go, by field path. The rows add up to the measured size."""

from collections.abc import Sequence

from payloadbench.formats.base import Schema
from payloadbench.formats.registry import FORMATS
from payloadbench.model.documents import slices
from payloadbench.prepare.breakdown.documents import JSON, MSGPACK, tally_documents, tally_marked
from payloadbench.prepare.breakdown.protobuf import Keys, tally_protobuf
from payloadbench.results import FieldBytes


def break_down(
    format_: str, schema: Schema, messages: Sequence[bytes], keys: Keys
) -> list[FieldBytes]:
    """Empty for the formats that have no breakdown."""
    if format_ in ("protobuf", "protobuf-bytes"):
        return tally_protobuf(schema.model, messages, keys).rows()
    if format_ == "msgpack" and (schema.has_marks or schema.has_numbers):
        return tally_marked(schema.model, messages).rows()
    if syntax := {"json": JSON, "msgpack": MSGPACK}.get(format_):
        decode = FORMATS[format_].coder(schema).decode
        parts = (decode(messages[part]) for part in slices(len(messages)))
        return tally_documents(schema.model, parts, syntax).rows()
    return []
