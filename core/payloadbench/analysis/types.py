"""The answer to a question about one run. The API serves these as they are."""

from typing import Literal, Self

from pydantic import Field

from payloadbench.analysis.question import NetworkId, Priority, TravelId
from payloadbench.analysis.question import Question as Question
from payloadbench.compression import Compression as Compression
from payloadbench.compression import WireCompression
from payloadbench.delivery.types import DeliveryKind, Way
from payloadbench.results import Result, Unit

# "better" is faster or smaller. "estimate" is a figure with too few samples to judge.
Standing = Literal["baseline", "better", "worse", "tie", "estimate"]
# It tells the two kinds of tie apart. Null beside the baseline and an estimate.
Finding = Literal["better", "worse", "equivalent", "inconclusive"]
# Cheapest first.
StepKind = Literal[
    "compress", "batch", "dictionary", "library", "types", "format", "format_and_types"
]


class Selection(Result):
    """What the answer is about, once defaults are filled in."""

    payload: str | None
    items: int | None
    environment: str | None
    baseline_format: str
    baseline_codec: str | None
    baseline_compression: WireCompression = "none"
    delivery: DeliveryKind = "single"
    batch: int | None = None
    compression: WireCompression = Field(
        default="none", description="Of the sizes in trade-offs, crossovers and charts."
    )
    time_metric: str
    memory_metric: str


class Choice(Result):
    format: str
    codec: str | None = None
    compression: WireCompression = "none"
    delivery: DeliveryKind = "single"
    batch: int | None = None
    tuned: bool = Field(default=False, description="With the types that the run's advice gives.")

    @property
    def way(self) -> Way:
        return Way(self.delivery, self.batch, self.compression)

    def sent(self, way: Way) -> Self:
        return self.model_copy(update=way._asdict())


class Step(Result):
    """A rung of the verdict's ladder. Its figures are for one message."""

    kind: StepKind | Literal["today"]
    label: str
    choice: Choice
    value: float = Field(description="What the priority compares.")
    unit: Unit
    saving: float | None = Field(
        default=None, description="A fraction of the last advised step's value. Negative is a loss."
    )
    saving_alone: float | None = Field(
        default=None, description="What it would save over today, without the cheaper steps."
    )
    advised: bool
    note: str = ""
    bytes: float | None = None
    codec: str | None = None
    codec_ns: float | None = Field(default=None, description="`build_encode` + `decode_read`.")
    compression_ns: float | None = Field(default=None, description="There and back.")


class Reversal(Result):
    """Another usual way to send the messages, under which the advice on the format turns round."""

    travel: TravelId | None
    sentence: str


class Verdict(Result):
    # "switch": to another format or library. "keep": that is not worth it, though a cheaper step
    # may be. "estimate": figures, but no verdict. "none": no figures.
    outcome: Literal["switch", "keep", "estimate", "none"]
    # Bytes, when the priority that was asked for cannot be judged. A caveat then says why.
    priority: Priority
    headline: str
    steps: list[Step] = Field(default=[], description="Today, then the cheapest step first.")
    details: list[str] = []
    reversals: list[Reversal] = Field(default=[], description="The caveats also hold these.")
    caveats: list[str] = []
    # The runtime and machine that its times and memory come from.
    basis: str | None = None
    pick: Choice | None = None
    tied: list[Choice] = Field(
        default=[], description="Others with no clear difference from the pick."
    )
    undecided: list[Choice] = Field(
        default=[],
        description="Those that may be worth a switch from the pick, but were not measured "
        "enough to tell. Rerun them and the pick with the thorough profile.",
    )


class Cost(Result):
    """A month with one step of the ladder, and the advised steps before it."""

    kind: StepKind | Literal["today"]
    label: str
    advised: bool
    gb_sent: float
    gb_stored: float
    cores: float | None
    money: float | None = Field(description="Null without a price.")
    money_saved: float | None = Field(default=None, description="Over the last advised step.")


class Worth(Result):
    messages_per_day: float
    costs: list[Cost]
    cores_label: str = Field(default="Cores", description="Says so if they count only a part.")
    formula: list[str]


class Ratio(Result):
    """A codec's figure over the baseline codec's, so 0.5 is twice as fast."""

    environment: str
    codec: str
    format: str
    metric: str
    ratio: float
    low: float | None = None
    high: float | None = None
    standing: Standing
    finding: Finding | None = None


class Network(Result):
    id: NetworkId | Literal["custom"]
    label: str
    bandwidth_mbps: float
    round_trip_ms: float


class Delivery(Result):
    """One message's way to usable data, with one codec and one compression."""

    format: str
    codec: str
    compression: WireCompression
    lossy: bool
    wire_bytes: float
    round_trip_ns: float
    transfer_ns: float
    decompress_ns: float
    decode_ns: float
    total_ns: float
    # A device's own `request_to_model`, on whatever network it was using.
    measured_ns: float | None
    # Received + decompress + decode. Null when a part was not measured.
    client_memory_bytes: float | None
    # A fraction of what JSON + gzip takes. Negative when it takes more.
    client_memory_saved: float | None
    traffic_saved: float | None


class Traffic(Result):
    format: str
    delivery: DeliveryKind = "single"
    compression: WireCompression
    lossy: bool
    wire_bytes: float
    bytes_per_month: float
    # A fraction of what JSON + gzip takes. Negative when it takes more.
    saved: float | None


class Band(Result):
    """A range of bandwidths with one winner. Null is no bound."""

    from_mbps: float | None
    to_mbps: float | None
    winner: Choice


class EndToEnd(Result):
    network: Network
    presets: list[Network]
    deliveries: list[Delivery] = Field(description="Quickest first.")
    bands: list[Band] = Field(description="Slowest network first.")
    summary: str | None = Field(description="The bands in words.")
    traffic: list[Traffic] = Field(description="Least first. Needs no timings.")


class TradeOff(Result):
    """A point of the size against time scatter. Both figures are for one message."""

    format: str
    codec: str
    bytes: float
    # Includes decompressing, or compressing, when a compression is selected and was timed.
    ns: float
    lossy: bool
    # No exact codec is both smaller and faster.
    best: bool


class Point(Result):
    payload: str
    items: int | None


class Crossover(Result):
    """Between two points, one format or codec overtakes another."""

    # "size", or a metric.
    metric: str
    # "lead": the best one changes. "baseline": one of the two is the baseline.
    kind: Literal["lead", "baseline"]
    ahead_before: str
    ahead_after: str
    before: Point
    after: Point
    items: int | None = Field(description="Roughly where the lines cross, in a sweep.")
    sentence: str


class Curve(Result):
    choice: Choice
    lossy: bool
    # One message's, at each point.
    bytes: list[float | None]
    total_ns: list[float | None] = Field(description="End to end.")


class Curves(Result):
    points: list[Point]
    lines: list[Curve]


class ReadingCost(Result):
    """One codec's time for the chosen fields, and for all of them."""

    format: str
    codec: str
    lossy: bool
    lazy: bool = Field(description="Its format is read in place, with no parsing beforehand.")
    some_ns: float
    all_ns: float


class PartialReads(Result):
    share: float = Field(description="The fraction of the values that the chosen fields hold.")
    costs: list[ReadingCost] = Field(description="Quickest for the chosen fields first.")
    break_even: float | None = Field(
        description="The share at which the lazy formats stop winning, if they win and then stop. "
        "It is estimated from a straight line between each codec's two times."
    )
    summary: str


class Analysis(Result):
    selection: Selection
    verdict: Verdict
    ratios: list[Ratio] = Field(
        description="Every metric, each environment against its own baseline."
    )
    end_to_end: EndToEnd
    trade_offs: list[TradeOff]
    crossovers: list[Crossover]
    curves: Curves | None = Field(default=None, description="Null with one payload and no sweep.")
    partial_reads: PartialReads | None = Field(
        default=None, description="Null without `read_paths`."
    )
    worth: Worth
    pending: bool = Field(default=False, description="More is being measured, so ask again.")
