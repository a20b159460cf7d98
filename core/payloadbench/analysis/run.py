"""A run, as far as the analysis needs to know it."""

from dataclasses import dataclass, field

from payloadbench.results import (
    Environment,
    FieldBytes,
    Measurement,
    PayloadInfo,
    Profile,
    Size,
    Skipped,
)

# Payload, sweep point and format.
SizeKey = tuple[str, int | None, str]


@dataclass(frozen=True)
class RunResults:
    sizes: list[Size]
    id: str = ""
    name: str = ""
    profile: Profile = "standard"
    # False while results are still coming in.
    finished: bool = True
    branch: str | None = None
    commit: str | None = None
    payloads: list[PayloadInfo] = field(default_factory=list)
    measurements: list[Measurement] = field(default_factory=list)
    environments: list[Environment] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Structure:
    """What explains a change in size. It names fields, so a default share has none."""

    breakdowns: dict[SizeKey, list[FieldBytes]] = field(default_factory=dict)
    # Schema files by format, then by path.
    schemas: dict[str, dict[str, str]] = field(default_factory=dict)
    # The formats whose schema was uploaded.
    uploaded: frozenset[str] = frozenset()
    # Paths of the uploaded schema's fields that no message fills.
    unfilled: list[str] = field(default_factory=list)
