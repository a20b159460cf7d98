"""The ways in which messages travel, and their figures. The API serves these as they are."""

from typing import Literal, NamedTuple, get_args

from pydantic import Field

from payloadbench.compression import Compression, WireCompression
from payloadbench.results import Result

DeliveryKind = Literal["single", "dictionary", "stream", "kafka"]
BATCHES = (1, 10, 100, 1000)
LONGEST_KEY = 1024


class Way(NamedTuple):
    delivery: DeliveryKind
    batch: int | None
    compression: WireCompression

    @property
    def label(self) -> str:
        """As in "JSON <in Kafka batches of 100 with zstd>"."""
        how = {
            "single": "one by one",
            "dictionary": "with a dictionary",
            "stream": "in a stream",
            "kafka": f"in Kafka batches of {self.batch or 0:,}",
        }[self.delivery]
        if self.delivery == "dictionary" or self.compression == "none":
            return how
        return f"{how} with {self.compression}"


WAYS = (
    *(Way("single", None, name) for name in get_args(Compression)),
    Way("dictionary", None, "zstd"),
    Way("stream", None, "gzip"),
    Way("stream", None, "zstd"),
    *(
        Way("kafka", batch, name)
        for batch in BATCHES
        for name in get_args(WireCompression)
        if name != "brotli"
    ),
)


class DeliveryOptions(Result):
    key_bytes: int = Field(
        default=0, ge=0, le=LONGEST_KEY, description="Of each Kafka record's key."
    )
    registry: bool = Field(
        default=False, description="Begin each Kafka record with a schema registry's prefix."
    )


class DeliverySize(Result):
    payload: str
    items: int | None = None
    format: str
    delivery: DeliveryKind
    batch: int | None = None
    compression: WireCompression
    messages: int = Field(description="How many were measured.")
    bytes: int = Field(description="Their total, framing included.")
    raw_bytes: int = Field(description="The same messages, with no framing or compression.")
    bytes_per_message: float = Field(
        description="Scaled to the payload's mean message. Compare rows by this."
    )
    compress_ns: float = Field(description="CPU time a message: an estimate, from one pass.")
    decompress_ns: float
    dictionary_bytes: int | None = None
    trained_on: int | None = Field(default=None, description="Messages, which are not measured.")
    pays_after: int | None = Field(
        default=None, description="Messages until the dictionary has saved its size, if ever."
    )

    @property
    def way(self) -> Way:
        return Way(self.delivery, self.batch, self.compression)


class Unmeasured(Result):
    payload: str
    items: int | None = None
    format: str | None = Field(default=None, description="Null stands for all of them.")
    delivery: DeliveryKind
    batch: int | None = None
    # Never quotes the payload, so every share shows it.
    reason: str


class Deliveries(Result):
    items: list[DeliverySize] = []
    next: None = None
    skipped: list[Unmeasured] = []
    notes: list[str] = []
    options: DeliveryOptions = DeliveryOptions()

    def find(
        self, payload: str, items: int | None, format_id: str, way: Way
    ) -> DeliverySize | None:
        wanted = (format_id, payload, items)
        rows = (row for row in self.items if (row.format, row.payload, row.items) == wanted)
        return next((row for row in rows if row.way == way), None)

    def why_not(self, payload: str, items: int | None, format_id: str, way: Way) -> str:
        """A sentence, for a row that `find` does not find."""
        wanted = (payload, items, way.delivery, way.batch)
        reasons = (
            skip.reason
            for skip in self.skipped
            if (skip.payload, skip.items, skip.delivery, skip.batch) == wanted
            and skip.format in (None, format_id)
        )
        lacking = f"It is not measured {way.label}."
        return next(reasons, lacking if self.items else " ".join(self.notes) or lacking)


class Dictionary(Result):
    payload: str
    items: int | None
    format: str
    # Its blob's id.
    file: str
    bytes: int


class StoredDeliveries(Deliveries):
    """A dictionary holds pieces of the sample, so these are for those who may see the data."""

    dictionaries: list[Dictionary] = []
