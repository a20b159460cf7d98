"""A run as its readers get it: from the API, in verdicts and in exports."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from payloadbench.formats.base import Origin
from payloadbench.results import (
    Environment,
    FieldBytes,
    Measurement,
    PayloadInfo,
    Profile,
    Result,
    RunOptions,
    Size,
    Skipped,
)
from payloadbench.splitting.types import Part

Status = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE: tuple[Status, ...] = ("queued", "running")

# How much a reader may see. Each level includes those before it; members see "data".
Visibility = Literal["figures", "structure", "data"]
FileKind = Literal["payload", "schema"]
# An edit is a schema file that only its own language encodes with.
InputKind = FileKind | Literal["edit"]


class RunError(Result):
    title: str
    detail: str
    file: str | None = None
    line: int | None = None
    column: int | None = None


class Progress(Result):
    stage: Literal["waiting", "preparing", "measuring"]
    label: str = Field(description="What is happening now, such as 'Round 2 of 6: python/orjson'.")
    fraction: float = Field(description="How much of the whole run is finished, from 0 to 1.")
    seconds_left: float | None = Field(
        default=None,
        description="An estimate, once there is a basis. While preparing: until the sizes are in.",
    )
    stalled: str | None = Field(
        default=None, description="Why nothing can happen for now: no worker is alive to do it."
    )


class UploadedFile(Result):
    kind: FileKind
    name: str
    bytes: int


class SchemaInfo(Result):
    format: str
    origin: Origin
    root: str | None


class SchemaFiles(Result):
    files: dict[str, str]
    root: str | None
    origin: Origin
    edited: bool = Field(default=False, description="Tuned or edited since `origin`.")
    notes: list[str] = []


class Breakdown(Result):
    payload: str
    items: int | None
    format: str
    fields: list[FieldBytes]


class RunLabels(Result):
    id: str
    url: str
    name: str
    status: Status
    error: RunError | None = None
    project: str | None = None
    branch: str | None = None
    commit: str | None = None
    created_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None


class RunSummary(RunLabels):
    """A run in a list."""

    profile: Profile
    rerun_of: str | None = None
    payload_names: list[str]
    bytes: dict[str, int] = Field(
        description="By format, over all payloads, at each one's largest sweep point. A format "
        "that was skipped for any of them is absent."
    )
    lossy: list[str] = Field(description="The formats that are lossy on any payload.")


class Run(RunLabels):
    version: int = Field(default=0, description="Grows whenever anything in the run changes.")
    visibility: Visibility = "data"
    progress: Progress | None = Field(default=None, description="Null once the run has ended.")
    options: RunOptions = RunOptions()
    example: str | None = Field(default=None, description="The id of the example that this run is.")
    rerun_of: str | None = None
    parent: str | None = Field(default=None, description="The split run that this is a part of.")
    part: Part | None = Field(default=None, description="What it is of that run.")
    gated: bool = Field(default=False, description="Whether `/runs/{id}/gate` has an answer.")
    expires_at: datetime | None = Field(
        default=None, description="Set on previews, which are unlisted."
    )
    files: list[UploadedFile] = []
    edits: list[str] = Field(
        default=[], description="The schema files that were tuned or edited for this run."
    )
    payloads: list[PayloadInfo] = []
    schemas: list[SchemaInfo] = Field(
        default=[], description="The formats that have a schema to show."
    )
    roots: list[str] = Field(
        default=[], description="The uploaded types that `message` could name."
    )
    unfilled: list[str] = Field(
        default=[], description="The uploaded schema's fields that nothing fills."
    )
    notes: list[str] = []
    sizes: list[Size] = []
    measurements: list[Measurement] = []
    environments: list[Environment] = []
    skipped: list[Skipped] = Field(
        default=[],
        description="A format that was skipped has an entry whose `codec` is null, and no size. "
        "A null `payload` or `items` stands for all of them.",
    )


class Together(Result):
    """Several runs' inputs, measured again in the same rounds on one worker."""

    id: str
    status: Status
    error: RunError | None = None
    progress: Progress | None = None
    profile: Profile
    codecs: list[str] = []
    created_at: datetime
    environments: list[Environment] = []
    # Both by run id. Samples at one index come from one round, across runs too.
    measurements: dict[str, list[Measurement]] = {}
    skipped: dict[str, list[Skipped]] = {}
