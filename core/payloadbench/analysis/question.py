"""What a reader asks of one run. The API takes these as query parameters."""

from typing import Any, Literal

from pydantic import Field

from payloadbench.compression import WireCompression
from payloadbench.delivery.types import DeliveryKind, DeliveryOptions

Priority = Literal["bytes", "time", "memory", "end_to_end"]
NetworkId = Literal["slow-3g", "3g", "4g", "broadband", "datacenter"]
TravelId = Literal["http", "mobile", "kafka", "websocket", "cache"]


def _price(unit: str) -> Any:
    return Field(default=None, ge=0, le=1e9, description=f"Yours, for {unit}, in any one currency.")


class Question(DeliveryOptions):
    """Whatever is left out, or is not in the run, gets a default. The answer says which."""

    payload: str | None = None
    items: int | None = Field(default=None, description="The sweep point.")
    environment: str | None = None
    priority: Priority = "bytes"
    formats: str | None = Field(
        default=None, description="The formats that may be advised, with commas. Default: all."
    )
    metric: str | None = Field(
        default=None, description="For time, or memory. Default: the headline."
    )
    target: Literal["server", "mobile"] = "server"

    baseline: str | None = Field(
        default=None,
        description="What is in use now: a format or a codec. Default: the upload's own format.",
    )
    baseline_compression: WireCompression | None = Field(
        default=None,
        description="The compression in use now. Default: the upload's own, or `compression` "
        "where that is given without `travel` or `delivery`.",
    )

    travel: TravelId | None = Field(
        default=None, description="Sets `delivery`, `batch`, `compression` and `network`."
    )
    delivery: DeliveryKind | None = None
    batch: int | None = Field(default=None, ge=1, description="Messages in a Kafka batch.")
    compression: WireCompression | None = Field(
        default=None,
        description="For the sizes that are compared. Left out, the verdict may advise one.",
    )
    network: NetworkId | None = Field(default=None, description="Default: by `travel`, or 4G.")
    bandwidth_mbps: float | None = Field(
        default=None, ge=0.001, le=1e6, description="Overrides `network`."
    )
    round_trip_ms: float | None = Field(
        default=None, ge=0, le=60_000, description="Overrides `network`."
    )

    calls: str | None = Field(
        default=None,
        max_length=8000,
        description="Reweights a split run's table, as in `GET /orders/{id}=500,/search=20`. An "
        "endpoint is named by a glob for its route, or by its run's id.",
    )
    messages_per_second: float = Field(default=100, gt=0, le=1e9)
    messages_per_day: float | None = Field(
        default=None, gt=0, le=1e14, description="Overrides `messages_per_second`."
    )
    retention_days: float = Field(
        default=0, ge=0, le=36_500, description="How long a message is stored."
    )
    price_transfer: float | None = _price("a GB sent")
    price_storage: float | None = _price("a GB stored for a month")
    price_cpu: float | None = _price("a core for an hour")

    @property
    def daily_messages(self) -> float:
        return self.messages_per_day or self.messages_per_second * 24 * 3600

    @property
    def delivery_options(self) -> DeliveryOptions:
        return DeliveryOptions(key_bytes=self.key_bytes, registry=self.registry)
