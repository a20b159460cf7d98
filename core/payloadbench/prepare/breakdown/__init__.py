"""Where a format's bytes go, by field path. The rows add up to the measured size."""

from collections.abc import Sequence

from payloadbench.model.types import Model
from payloadbench.prepare.breakdown.documents import JSON, MSGPACK, tally_documents
from payloadbench.prepare.breakdown.protobuf import Keys, tally_protobuf
from payloadbench.results import FieldBytes


def break_down(
    format_: str, model: Model, messages: Sequence[bytes], keys: Keys
) -> list[FieldBytes]:
    """Empty for the formats that have no breakdown."""
    if format_ in ("protobuf", "protobuf-bytes"):
        return tally_protobuf(model, messages, keys).rows()
    syntax = {"json": JSON, "msgpack": MSGPACK}.get(format_)
    return tally_documents(model, messages, syntax).rows() if syntax else []
