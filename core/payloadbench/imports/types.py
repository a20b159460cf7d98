"""What a result file holds, and how its benchmarks map onto a run."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from payloadbench.results import Result

MAX_NAME = 500
MAX_SAMPLES = 199
MAX_BENCHMARKS = 5_000

Text = Annotated[str, Field(max_length=MAX_NAME)]


class Machine(Result):
    """Share links show these, so they never hold a host's name."""

    model: Text
    os: Text = ""
    runtime: Text = ""
    emulator: bool = False
    emulator_known: bool = Field(
        default=False,
        description="XCTest names a simulator as it does a phone. Unless this or `emulator` is "
        "set, its figures are marked as coming from either.",
    )


class Benchmark(Result):
    name: Text
    written_name: Text | None = Field(
        default=None, description="Its name with the prefix or suffix that the harness added."
    )
    # Both are samples for one call of the benchmark.
    time_ns: list[float] = Field(default=[], max_length=MAX_SAMPLES)
    allocated_bytes: list[float] = Field(default=[], max_length=MAX_SAMPLES)
    problem: str | None = Field(default=None, description="Why it holds nothing usable.")
    notes: list[str] = []
    warnings: list[Text] = Field(default=[], description="They stay on its figures.")
    parameters: dict[str, str] = {}
    model: Text | None = Field(
        default=None, description="Where the file holds several devices: its own."
    )
    emulator: bool | None = Field(default=None, description="Of that device, if the file tells.")


class Mapping(Result):
    """What a benchmark measured. An empty text is not known yet."""

    model_config = ConfigDict(extra="forbid")

    payload: Text = ""
    items: int | None = Field(default=None, ge=1, le=2**31 - 1)
    format: Text = ""
    codec: Text = ""
    metric: Text = ""
    messages: int = Field(default=1, ge=1, le=10**12, description="How many one call handles.")

    @property
    def missing(self) -> list[str]:
        return [
            name for name in ("payload", "format", "codec", "metric") if not getattr(self, name)
        ]

    @property
    def target(self) -> tuple[object, ...]:
        return self.payload, self.items, self.format, self.codec, self.metric


class Row(Result):
    benchmark: Benchmark
    mapping: Mapping


class PreviewRow(Row):
    source: Literal["remembered", "guessed", "none"] = Field(
        description='Of the mapping. With "none" it is incomplete, or not to be relied on.'
    )
    median_ns: float | None
    median_bytes: float | None


class Preview(Result):
    harness: str
    label: str
    machine: Machine
    rows: list[PreviewRow]


class Import(Result):
    """A preview's rows that are to be stored, with their mappings filled in."""

    harness: str = Field(max_length=50)
    machine: Machine
    rows: list[Row] = Field(min_length=1, max_length=MAX_BENCHMARKS)
    replace: bool = Field(
        default=True, description="If false, an import that would replace a figure gets a 409."
    )


class Imported(Result):
    environments: list[str]
    measurements: int
    replaced: list[str] = Field(default=[], description="The earlier figures that are gone.")
