"""What goes into `prepare`, and what comes out as it works."""

from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec import Struct

from payloadbench.formats.base import Schema
from payloadbench.limits import Limits
from payloadbench.results import FieldBytes, PayloadInfo, RunOptions, Size, Skipped

# Raised whenever the same inputs may encode to other bytes, so that old baselines are re-encoded.
ENCODER_VERSION = 2


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Job:
    payloads: list[Upload]
    schemas: list[Upload] = field(default_factory=list)
    options: RunOptions = field(default_factory=RunOptions)
    limits: Limits = field(default_factory=Limits)
    # Schema files that only their own language encodes with. See `prepare.edits`.
    edits: list[Upload] = field(default_factory=list)


class Bundle(Struct, frozen=True):
    """One payload at one sweep point in one format: with its `Schema`, all that a runner needs."""

    payload: str
    items: int | None
    format: str
    messages: list[bytes]
    # A MessagePack array of each message's value, as `model.types` describes it.
    values: bytes
    lossy: bool


@dataclass(frozen=True)
class Read:
    """Comes first, once."""

    payloads: list[PayloadInfo]
    notes: list[str]
    # The types of an uploaded schema that the root could be.
    roots: list[str]
    # Paths of the uploaded schema's fields that no message fills.
    unfilled: list[str]
    # How many sizes will follow, skipped ones included.
    expected: int


@dataclass(frozen=True)
class SchemaReady:
    """Comes before a format's first size."""

    format: str
    schema: Schema


@dataclass(frozen=True)
class Encoded:
    size: Size
    bundle: Bundle
    # Empty for formats that have no breakdown.
    breakdown: list[FieldBytes]


Event: TypeAlias = Read | SchemaReady | Encoded | Skipped
