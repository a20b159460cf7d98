"""The difference between a base run and a head run. A side that lacks a figure is null."""

from typing import Literal

from pydantic import Field

from payloadbench.analysis.types import Finding, Standing
from payloadbench.compression import WireCompression
from payloadbench.delivery.types import DeliveryKind, Way
from payloadbench.evolution.types import Compatibility
from payloadbench.results import Fidelity, Result, Unit
from payloadbench.run import Status


class RunLabel(Result):
    id: str
    name: str
    branch: str | None = None
    commit: str | None = None
    project: str | None = None
    status: Status | None = None


class FieldChange(Result):
    path: str
    base: int
    head: int


class DeliveryChange(Result):
    delivery: DeliveryKind
    batch: int | None
    compression: WireCompression
    base: float | None = Field(description="Bytes a message, framing included.")
    head: float | None

    @property
    def way(self) -> Way:
        return Way(self.delivery, self.batch, self.compression)


class SizeChange(Result):
    # The head's name for it, when the two runs name it differently.
    payload: str
    items: int | None
    format: str
    base: int | None = Field(description="Bytes.")
    head: int | None = Field(description="Bytes.")
    base_compressed: dict[str, int] = {}
    head_compressed: dict[str, int] = {}
    base_messages: int | None = None
    head_messages: int | None = None
    base_fidelity: Fidelity | None = None
    head_fidelity: Fidelity | None = None
    fields: list[FieldChange] = Field(
        default=[], description="What accounts for it, largest first."
    )
    deliveries: list[DeliveryChange] = Field(
        default=[], description="All but `single`. In a gate, only the one that it watches."
    )


class MeasurementChange(Result):
    payload: str
    items: int | None
    codec: str
    format: str
    metric: str
    unit: Unit
    base: float | None
    head: float | None
    base_environment: str | None = None
    head_environment: str | None = None
    # The rest is null unless both sides were measured together.
    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    standing: Standing | None = Field(default=None, description="Of the head against the base.")
    finding: Finding | None = None


class SchemaChange(Result):
    format: str
    path: str
    change: Literal["added", "removed", "changed"]
    uploaded: bool
    diff: str = Field(description="A unified diff.")


class Comparison(Result):
    base: RunLabel
    head: RunLabel
    summary: str
    notes: list[str]
    measured_together: bool
    renamed: dict[str, str] = Field(
        default={}, description="The head's name for each of the base's payloads, if it differs."
    )
    sizes: list[SizeChange]
    measurements: list[MeasurementChange]
    schemas: list[SchemaChange]
    environments: dict[str, str] = Field(description="Labels by id, of both runs.")
    devices: list[str] = Field(description="The environments that reported their own figures.")
    compatibility: Compatibility | None = Field(
        default=None, description="Null unless an uploaded schema changed."
    )
    deliveries_pending: bool = Field(
        default=False, description="A run's deliveries are still being worked out. Ask again."
    )


class Comparisons(Result):
    """Two or more runs side by side."""

    runs: list[RunLabel]
    comparisons: list[Comparison] = Field(description="Each later run against the first.")
    together_status: Status | None = Field(
        default=None, description="Of the latest joint measuring."
    )
