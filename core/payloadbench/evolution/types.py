"""What a change of schema does to those who still, or already, run the other version."""

from typing import Literal

from pydantic import Field

from payloadbench.results import Result

Readers = Literal["old", "new"]
Effect = Literal["loses", "misreads", "fails"]
# The mildest first.
EFFECTS: tuple[Effect, ...] = ("loses", "misreads", "fails")


class Finding(Result):
    path: str
    effect: Effect
    cause: str = Field(description="What changed, such as 'int32 became sint32'. May be empty.")
    example: str = Field(description="With a generated value. Empty if only a sample showed it.")
    sample: str | None = Field(default=None, description="The same with a sample's own value.")
    messages: int = Field(default=0, description="How many of the sample messages show it.")


class Direction(Result):
    readers: Readers = Field(
        description="`old`: the base's schema reads the head's bytes. `new`: the reverse."
    )
    outcome: Literal["fine", "loses", "misreads", "fails"] = Field(description="The worst effect.")
    samples: int = Field(default=0, description="How many sample messages were read.")
    damaged: int = Field(default=0, description="How many of those did not arrive whole.")
    findings: list[Finding] = Field(default=[], description="Those in samples come first.")


class Remark(Result):
    """A change that no reader of the binary format minds."""

    path: str
    change: str
    json_sees: bool = Field(default=False, description="Readers of the JSON form do mind.")


class Evolution(Result):
    """Of one schema language."""

    language: str
    changed: bool = True
    directions: list[Direction]
    remarks: list[Remark] = []
    covered: list[str] = Field(default=[], description="Changed types that the root reaches.")
    uncovered: list[str] = Field(default=[], description="Other changed types. Not checked.")
    notes: list[str] = []

    @property
    def wire_compatible(self) -> bool:
        return all(direction.outcome == "fine" for direction in self.directions)


class Compatibility(Result):
    """Of two runs whose uploaded schemas differ."""

    status: Literal["compatible", "breaks", "unchecked", "pending"] = Field(
        description="`pending`: ask again. `unchecked`: the summary says why."
    )
    summary: str
    languages: list[Evolution] = []
