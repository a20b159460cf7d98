"""The rules of a gate, and its findings."""

from typing import Literal

from pydantic import ConfigDict, Field, NonNegativeInt

from payloadbench.analysis.comparison.types import FieldChange, RunLabel, SizeChange
from payloadbench.analysis.types import Compression
from payloadbench.results import Result


class Rules(Result):
    """Growth is in percent of the baseline."""

    # A misspelt rule would otherwise gate nothing.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    formats: list[str] = Field(
        [], description="Default: those with an uploaded schema, or else JSON."
    )
    compression: Compression = "none"
    max_growth: float = Field(5, ge=0)
    budgets: dict[str, NonNegativeInt] = Field({}, description="Bytes a message, by format.")
    max_time_growth: float | None = Field(None, ge=0, description="Null leaves time ungated.")
    max_memory_growth: float | None = Field(None, ge=0, description="Null leaves memory ungated.")
    allow_missing_baseline: bool = False


class Check(Result):
    kind: Literal["baseline", "growth", "budget", "fidelity", "time", "memory"]
    # "error": it could not be checked. "skipped": it could not, and that is allowed.
    status: Literal["pass", "fail", "error", "skipped"]
    # What was checked, such as "order.json as Protobuf".
    subject: str
    message: str
    fields: list[FieldChange] = []


class Gate(Result):
    # "pending": ask again. "error": something could not be checked, and nothing failed.
    status: Literal["pass", "fail", "error", "pending"]
    summary: str
    head: RunLabel
    baseline: RunLabel | None
    baseline_note: str = Field(description="Which baseline, and why that one.")
    rules: Rules
    checks: list[Check] = []
    sizes: list[SizeChange] = []
    unfilled: list[str] = Field([], description="New fields that no sample fills.")
