"""What a run asks for and what it yields. The API serves these as they are."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from payloadbench.compression import COMPRESSORS, Compression
from payloadbench.compression import Levels as Levels

Profile = Literal["size", "quick", "standard", "thorough"]
Split = Literal["endpoint", "file"]
Fidelity = Literal["exact", "lossy"]
Unit = Literal["ns", "bytes"]

FORMAT_LABELS = {
    "json": "JSON",
    "protobuf": "Protobuf",
    "flatbuffers": "FlatBuffers",
    "msgpack": "MessagePack",
    "cbor": "CBOR",
    "xml": "XML",
    "avro": "Avro",
    "thrift-compact": "Thrift compact",
    "thrift-binary": "Thrift binary",
    "capnproto": "Cap'n Proto",
    "capnproto-packed": "Cap'n Proto packed",
    "protobuf-bytes": "Protobuf (array as bytes)",
    "json-base64": "JSON (array as base64)",
}
COMPRESSIONS = tuple(COMPRESSORS)
METRIC_UNITS: dict[str, Unit] = {
    "decode_read": "ns",
    "decode_read_some": "ns",
    "decode": "ns",
    "build_encode": "ns",
    "encode": "ns",
    "first_decode": "ns",
    **{f"{way}_{name}": "ns" for name in COMPRESSIONS for way in ("compress", "decompress")},
    "request_to_model": "ns",
    "request_to_model_gzip": "ns",
    "round_trip": "ns",
    "memory_retained": "bytes",
    "memory_allocated": "bytes",
    "memory_peak": "bytes",
    "memory_decompress": "bytes",
}
# What follows a device's name, by whether it is an emulator.
EMULATOR_MARKS = {True: " (emulator)", False: "", None: " (device or simulator: unknown)"}


class Result(BaseModel):
    # Fields with defaults are always sent, and generated clients should know it.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class RunOptions(Result):
    message: str | None = None
    profile: Profile = "standard"
    codecs: list[str] = []
    sweep: list[int] = []
    sweep_path: str | None = None
    # The part of each document that is the message.
    payload_path: str | None = None
    # Paths of objects that an inferred schema must hold as maps, and as records.
    maps: list[str] = []
    records: list[str] = []
    # Field paths. With any, `decode_read_some` is measured too.
    read_paths: list[str] = []
    levels: Levels = Levels()
    sent_with: Compression | None = None
    # The rest are for a run that is split into one for each endpoint or file.
    split: Split | None = None
    hosts: list[str] = []
    routes: list[str] = []
    skip: list[str] = []
    time: list[str] = []


class CloseCall(Result):
    """Objects that an inferred schema could hold either way, with the payload's bytes by format."""

    path: str
    is_map: bool
    as_map: dict[str, int]
    as_record: dict[str, int]


class PayloadInfo(Result):
    name: str
    # What it was read as, such as "JSON Lines" or "Avro container".
    kind: str
    # The format that the upload itself is in. Null if it was generated, and in older runs.
    format: str | None = None
    # The compressor that its messages travelled with, where a capture or their framing tells.
    compression: str | None = None
    uploaded_bytes: int
    messages: int
    values: int
    # Made up from the schema, because the run had no payload.
    generated: bool = False
    # The list that a sweep scales, and its length as uploaded.
    sweep_path: str | None = None
    sweep_length: int | None = None
    close_calls: list[CloseCall] = []


class Change(Result):
    """One kind of difference between the document and what a format gave back, at one path."""

    # List indexes and map keys are folded, as in `orders[].stock.*`.
    path: str
    kind: Literal["dropped", "added", "rounded", "changed"]
    count: int
    # Quotes the payload, so it is as private as the data.
    example: str | None = None


class Size(Result):
    payload: str
    items: int | None = None
    format: str
    messages: int
    bytes: int
    compressed: dict[str, int] = Field(
        description="Of a large payload it is empty at first, and filled before the run is done."
    )
    fidelity: Fidelity
    # Notes, here and on a run, may name files and fields but never quote a value.
    notes: list[str] = []
    changes: list[Change] = []
    # The sweep point has more items than the sample.
    synthetic: bool = False
    read_share: float | None = Field(
        default=None, description="The fraction of the payload's values that `read_paths` take."
    )


class FieldBytes(Result):
    """The bytes that one path takes, its children apart. A format's rows add up to its size."""

    path: str
    # Keys or tags, lengths and punctuation.
    key_bytes: int
    value_bytes: int


class Flag(Result):
    """A warning on a figure. It quotes nothing, since every share shows it."""

    # "incomplete" has fewer rounds than were asked for. "skewed" is a device's own warning.
    kind: Literal["lossy", "unsteady", "incomplete", "skewed"]
    text: str
    # Unlike the text it holds no figures, so many codecs can have the same one.
    cause: str = ""


class Measurement(Result):
    payload: str
    items: int | None = None
    codec: str
    format: str
    environment: str
    metric: str
    unit: Unit
    value: float
    low: float | None = None
    high: float | None = None
    n: int | None = None
    estimator: Literal["median", "fit"] = Field(
        default="median", description="A fit has the machine's drift between rounds taken out."
    )
    fidelity: Fidelity = "exact"
    # What the codec itself changed, at a few paths at most. The format's are with its size.
    changes: list[Change] = []
    # One figure per process. On a worker, those at one index come from one round, and a round
    # that the codec sat out is left off the end.
    samples: list[float] = []
    flags: list[Flag] = []
    warnings: list[str] = Field(default=[], description="The flags, as sentences.")
    origin: str | None = Field(
        default=None,
        exclude_if=lambda origin: origin is None,
        description="A hash of the `origin` that a device sent.",
    )

    @model_validator(mode="after")
    def _match_warnings_and_flags(self) -> Self:
        self.flags = self.flags or [_stored_flag(sentence) for sentence in self.warnings]
        self.warnings = [f"{flag.text} {flag.cause}".strip() for flag in self.flags]
        return self


def _stored_flag(sentence: str) -> Flag:
    """Revision 0003 stored only the sentences."""
    if sentence.startswith("Unsteady: "):
        text, stop, cause = sentence.partition(". ")
        return Flag(kind="unsteady", text=text + stop.strip(), cause=cause)
    return Flag(kind="lossy" if sentence.startswith("Lossy: ") else "incomplete", text=sentence)


class Adoption(Result):
    """What it costs to take a codec into a project. Null is what could not be measured."""

    # With its dependencies. Zero for what comes with the runtime.
    library_bytes: int | None
    # How that was measured, which differs between runtimes.
    library_counted_as: str
    # The source that the library's generator writes for the run's schema. Zero if it needs none.
    generated_bytes: int | None
    needs_schema: bool
    needs_compile_step: bool


class Environment(Result):
    id: str
    kind: Literal["worker", "device"]
    label: str
    # The first part of its codecs' ids, such as "python".
    runtime: str | None = None
    # CPU, operating system, runtime version, clock and the like.
    details: dict[str, str] = {}
    # Library and version, by codec id.
    libraries: dict[str, str] = {}
    # By codec id. A worker adds these after its last round.
    adoption: dict[str, Adoption] = {}


class Skipped(Result):
    payload: str | None
    items: int | None = None
    format: str | None
    codec: str | None = None
    # May quote the payload.
    reason: str
