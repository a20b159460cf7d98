"""The rules of a gate, and its findings."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from payloadbench.analysis.comparison.types import FieldChange, RunLabel, SizeChange
from payloadbench.compression import WireCompression
from payloadbench.delivery.types import (
    LONGEST_KEY,
    WAYS,
    DeliveryKind,
    DeliveryOptions,
    Way,
)
from payloadbench.evolution.types import Compatibility
from payloadbench.results import FORMAT_LABELS, Result

# "error": it could not be checked. "skipped": it could not, and that is allowed.
Status = Literal["pass", "fail", "error", "skipped", "warn"]
Budget = Annotated[int, Field(ge=0, le=2**53)]
Label = Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")]

# Ends the commit of a run whose files had uncommitted changes. It is never a branch's baseline.
DIRTY = "-dirty"


def _unset(rule: object) -> bool:
    """Clients of the first release refuse a reply that has a rule which they do not know."""
    return rule is None


class Rules(Result):
    """Growth is in percent of the baseline."""

    # A misspelt rule would otherwise gate nothing.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    formats: list[str] = Field(
        default=[],
        description="What you ship. Default: the formats with an uploaded schema, or else "
        "JSON; and then any format fails by turning lossy.",
    )
    compression: WireCompression = "none"
    max_growth: float = Field(default=5, ge=0)
    budgets: dict[str, Budget] = Field(default={}, description="Bytes a message, by format.")
    max_time_growth: float | None = Field(
        default=None, ge=0, description="Null leaves time ungated."
    )
    max_memory_growth: float | None = Field(
        default=None, ge=0, description="Null leaves memory ungated."
    )
    allow_missing_baseline: bool = False
    breaking: Literal["warn", "fail", "off"] | None = Field(
        default=None,
        exclude_if=_unset,
        description="What a change that breaks readers does. Default: `warn`.",
    )
    readers: Literal["both", "old", "new"] | None = Field(
        default=None, exclude_if=_unset, description="Whose breaking counts. Default: `both`."
    )
    delivery: DeliveryKind | None = Field(
        default=None,
        exclude_if=_unset,
        description="How the messages are sent. Default: `single`, or `kafka` with a rule that "
        "only it has. A stream is compressed with gzip unless you say, and a dictionary with zstd.",
    )
    batch: int | None = Field(
        default=None, ge=1, le=2**53, exclude_if=_unset, description="For Kafka. Default: 100."
    )
    key_bytes: int | None = Field(default=None, ge=0, le=LONGEST_KEY, exclude_if=_unset)
    registry: bool | None = Field(default=None, exclude_if=_unset)

    @property
    def way(self) -> Way:
        for_kafka = self.batch or self.key_bytes or self.registry
        implied = for_kafka or Way("single", None, self.compression) not in WAYS
        delivery = self.delivery or ("kafka" if implied else "single")
        if delivery == "kafka":
            return Way(delivery, self.batch or 100, self.compression)
        usual = next(way for way in WAYS if way.delivery == delivery)
        return usual if self.compression == "none" else usual._replace(compression=self.compression)

    @property
    def delivery_options(self) -> DeliveryOptions | None:
        """None where a run's sizes are all that the gate needs."""
        if self.way.delivery != "kafka":
            return None if self.way.delivery == "single" else DeliveryOptions()
        return DeliveryOptions(key_bytes=self.key_bytes or 0, registry=bool(self.registry))

    @property
    def needs_measuring(self) -> bool:
        return self.max_time_growth is not None or self.max_memory_growth is not None

    @model_validator(mode="after")
    def _known_formats(self) -> Self:
        for name in (*self.formats, *self.budgets):
            if name not in FORMAT_LABELS:
                raise ValueError(f"{name!r} is not a format. Use {', '.join(FORMAT_LABELS)}.")
        return self

    @model_validator(mode="after")
    def _measured_way(self) -> Self:
        for part in ("batch", "compression"):
            alike = (getattr(way, part) for way in WAYS if way.delivery == self.way.delivery)
            if (asked := getattr(self.way, part)) not in (known := dict.fromkeys(alike)):
                raise ValueError(
                    f"The delivery {self.way.delivery} has no {part} {asked}. "
                    f"Use {', '.join(map(str, known))}."
                )
        return self


class Check(Result):
    kind: Literal["baseline", "run", "growth", "budget", "fidelity", "time", "memory", "breaking"]
    status: Status
    # The two read as one sentence: "order.json as Protobuf" "grew 12% from 100 to 112 B".
    subject: str
    message: str
    fields: list[FieldChange] = []

    @property
    def sentence(self) -> str:
        return f"{self.subject} {self.message}."


class Gate(Result):
    # "pending": ask again. "error": something could not be checked, and nothing failed.
    status: Literal["pass", "fail", "error", "pending"]
    summary: str
    head: RunLabel
    baseline: RunLabel | None
    baseline_note: str = Field(description="Which baseline, and why that one.")
    rules: Rules
    checks: list[Check] = []
    warnings: list[Check] = Field(
        default=[], description="They do not count for `status`. Only these have the status `warn`."
    )
    compatibility: Compatibility | None = Field(
        default=None, description="Null unless an uploaded schema changed."
    )
    sizes: list[SizeChange] = []
    unfilled: list[str] = Field(default=[], description="New fields that no sample fills.")


class GateRequest(Result):
    """With neither `base` nor `base_branch`, only budgets are checked."""

    model_config = ConfigDict(extra="forbid")

    base: Label | None = Field(default=None, description="The id of the baseline run.")
    base_branch: Label | None = Field(
        default=None, description="Use its run of the same name instead."
    )
    merge_base: Label | None = Field(
        default=None,
        description="The commit to prefer on `base_branch`. Without a run there: the latest.",
    )
    rules: Rules = Rules()
    remember: bool = Field(default=True, description="Show this gate on the run's page.")

    @model_validator(mode="after")
    def _one_baseline(self) -> Self:
        if self.base and self.base_branch:
            raise ValueError("Give base or base_branch, not both.")
        if self.merge_base and not self.base_branch:
            raise ValueError("merge_base needs base_branch.")
        return self
