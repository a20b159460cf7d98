"""Advice as the API serves it, and as it is stored."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from payloadbench.compression import WireCompression
from payloadbench.delivery.types import WAYS, DeliveryKind, DeliveryOptions, Way
from payloadbench.results import Result

AdviceKind = Literal[
    "uuid",
    "hex",
    "base64",
    "timestamp",
    "date",
    "decimal",
    "numeric_text",
    "enum",
    "integer",
    "float",
    "wrapper",
    "packed",
    "field_number",
]


class Sending(DeliveryOptions):
    """The way of sending that `saves_delivered` is for."""

    delivery: DeliveryKind = "single"
    batch: int | None = Field(default=None, ge=1, description="In Kafka. Default: 100.")
    compression: WireCompression | None = Field(
        default=None, description="Default: none for `single`, and otherwise zstd."
    )

    @classmethod
    def of(cls, way: Way, options: DeliveryOptions) -> Self:
        return cls(**way._asdict(), **options.model_dump())

    @property
    def way(self) -> Way:
        batch = (self.batch or 100) if self.delivery == "kafka" else None
        usual: WireCompression = "none" if self.delivery == "single" else "zstd"
        return Way(self.delivery, batch, self.compression or usual)

    @property
    def is_plain(self) -> bool:
        return self.way == ("single", None, "none")

    @model_validator(mode="after")
    def _is_measured(self) -> Self:
        if self.way not in WAYS:
            raise ValueError(f"Messages are not measured {self.way.label} ({self.way.compression})")
        return self


class Advice(Result):
    """One change at one path, in one format. Only `example` fields ever quote a value."""

    payload: str
    format: str
    path: str = Field(description="As in the field breakdown.")
    kind: AdviceKind
    saves: int = Field(description="Bytes over all messages, uncompressed.")
    wire_compatible: bool = Field(description="Old and new readers can read each other's bytes.")
    old_readers: Literal["fine", "loses", "misreads", "fails"] = Field(
        description="What readers with the present schema make of the new bytes."
    )
    change: str = ""
    evidence: str = ""
    caveat: str = Field(default="", description="What a value unlike those seen would need.")
    also: list[str] = Field(default=[], description="Other paths that have the same field.")
    saves_delivered: int | None = Field(
        default=None,
        description="The same as `saves`, sent the way that was asked for, if this were the only "
        "change. Null if the sample cannot show it, or the change is among a large upload's least.",
    )


class Total(Result):
    """A payload in a format, before and after all of its advice."""

    payload: str
    format: str
    messages: int
    bytes: int
    tuned_bytes: int


class NearMiss(Result):
    path: str
    kind: AdviceKind
    reason: str
    example: str | None = Field(default=None, description="A value that rules the change out.")


class Observation(Result):
    """Something to look into. It is never applied, since it would drop data."""

    path: str
    kind: Literal["constant", "never_set", "repeats"]
    text: str


class AdviceList(Result):
    items: list[Advice] = Field(default=[], description="The largest saving first.")
    next: None = None
    totals: list[Total] = []
    near_misses: list[NearMiss] = []
    observations: list[Observation] = []
    notes: list[str] = []


class Edit(BaseModel, frozen=True):
    """Puts `text` in place of a file's characters from `start` to `end`."""

    file: str
    start: int
    end: int
    text: str
    # A counter's name and first number. Each edit that is taken gets the next after its text, since
    # Cap'n Proto allows no gap between ordinals.
    counter: tuple[str, int] | None = None


class Piece(Result):
    """A piece of advice in one language. Any of a language's pieces can be taken together."""

    paths: list[str]
    kind: AdviceKind
    edits: list[Edit]


class Source(Result):
    text: str
    # How the user has the file, which a diff must match.
    name: str
    uploaded: bool = False
    line_end: str = "\n"
    has_bom: bool = False


class Plan(Result):
    """For one language: the files that its pieces touch, by import path."""

    sources: dict[str, Source]
    pieces: list[Piece]


class StoredAdvice(AdviceList):
    plans: dict[str, Plan] = {}


class TunedFile(Result):
    language: str
    path: str = Field(description="As it is imported.")
    name: str = Field(description="As it was uploaded.")
    uploaded: bool = Field(description="False if it was inferred or derived.")
    text: str
    diff: str = Field(description="For `git apply`, in the folder that `name` starts from.")


class TunedFiles(Result):
    items: list[TunedFile] = []
    next: None = None
