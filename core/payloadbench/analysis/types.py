"""What a reader asks of one run, and the answer. The API serves these as they are."""

from typing import Literal

from pydantic import Field

from payloadbench.compression import Compression as Compression
from payloadbench.results import Result

Priority = Literal["bytes", "time", "memory", "end_to_end"]
NetworkId = Literal["slow-3g", "3g", "4g", "broadband", "datacenter"]
# "better" is faster or smaller. "estimate" is a figure with too few samples to judge.
Standing = Literal["baseline", "better", "worse", "tie", "estimate"]


class Question(Result):
    """Whatever is left out, or is not in the run, gets a default. The answer says which."""

    payload: str | None = None
    items: int | None = Field(default=None, description="The sweep point.")
    environment: str | None = None
    priority: Priority = "bytes"
    baseline: str = Field(default="json", description="What is in use now: a format or a codec.")
    compression: Compression = Field(default="none", description="For the sizes that are compared.")
    metric: str | None = Field(
        default=None, description="For time, or memory. Default: the headline."
    )
    target: Literal["server", "mobile"] = "server"
    network: NetworkId = "4g"
    bandwidth_mbps: float | None = Field(
        default=None, ge=0.001, le=1e6, description="Overrides `network`."
    )
    round_trip_ms: float | None = Field(
        default=None, ge=0, le=60_000, description="Overrides `network`."
    )
    messages_per_second: float = Field(default=100, gt=0, le=1e9)


class Selection(Result):
    """What the answer is about, once defaults are filled in."""

    payload: str | None
    items: int | None
    environment: str | None
    baseline_format: str
    baseline_codec: str | None
    time_metric: str
    memory_metric: str


class Choice(Result):
    format: str
    codec: str | None = None
    compression: Compression = "none"


class Verdict(Result):
    # "keep": switching is not worth it. "estimate": figures, but no verdict. "none": no figures.
    outcome: Literal["switch", "keep", "estimate", "none"]
    # Bytes, when the priority that was asked for cannot be judged. A caveat then says why.
    priority: Priority
    headline: str
    details: list[str] = []
    caveats: list[str] = []
    # The runtime and machine that its times and memory come from.
    basis: str | None = None
    pick: Choice | None = None
    tied: list[Choice] = Field(
        default=[], description="Others with no clear difference from the pick."
    )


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


class Network(Result):
    id: NetworkId | Literal["custom"]
    label: str
    bandwidth_mbps: float
    round_trip_ms: float


class Delivery(Result):
    """One message's way to usable data, with one codec and one compression."""

    format: str
    codec: str
    compression: Compression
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
    compression: Compression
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


class Analysis(Result):
    selection: Selection
    verdict: Verdict
    ratios: list[Ratio] = Field(
        description="Every metric, each environment against its own baseline."
    )
    end_to_end: EndToEnd
    trade_offs: list[TradeOff]
    crossovers: list[Crossover]
