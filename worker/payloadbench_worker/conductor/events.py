"""What the conductor reports as it works. `EVENTS` turns each to JSON and back."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from payloadbench.results import Environment, Measurement, Skipped


class Started(BaseModel):
    """Comes first, and again once the machine's drift is known."""

    kind: Literal["started"] = "started"
    environment: Environment


class Progress(BaseModel):
    kind: Literal["progress"] = "progress"
    # Such as "Round 2 of 6: timing". It names codecs, but never a file or a field.
    activity: str
    # From 0 to 1.
    done: float
    seconds_left: float | None = None


class TimedCode(BaseModel):
    """Once for each group and codec, and again for a partial read. It names fields."""

    kind: Literal["code"] = "code"
    group: str
    codec: str
    # None for a compression codec, whose code serves every format.
    format: str | None
    language: str
    code: str
    is_partial: bool = False


class Compiled(BaseModel):
    """A program that is worth keeping for `Plan.compiled`, whether it is new or came from there."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    kind: Literal["compiled"] = "compiled"
    schema_key: str
    program_key: str
    archive: bytes


class Measured(BaseModel):
    """Replaces earlier figures with the same payload, items, codec, format and metric."""

    kind: Literal["measured"] = "measured"
    group: str
    measurements: list[Measurement]


class Dropped(BaseModel):
    """A codec lacks some or all results for a case. Figures that are sent for it stand."""

    kind: Literal["dropped"] = "dropped"
    group: str
    skipped: Skipped


Event: TypeAlias = Started | Progress | TimedCode | Compiled | Measured | Dropped
EVENTS: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
