"""How one benchmark came out."""

from dataclasses import dataclass, field
from typing import Literal

from payloadbench.analysis.comparison.types import Comparison
from payloadbench.analysis.endpoints import Endpoints
from payloadbench.analysis.gate.types import Gate
from payloadbench.analysis.types import Analysis, Question
from payloadbench.run import Run

Status = Literal["pass", "fail", "error"]


@dataclass(frozen=True)
class Outcome:
    run: Run
    gate: Gate | None = None
    comparison: Comparison | None = None
    question: Question = field(default_factory=Question)
    # The server's, which also draws on deliveries and tuned schemas.
    analysis: Analysis | None = None
    # In its place, for a run that was split.
    endpoints: Endpoints | None = None

    @property
    def status(self) -> Status:
        if self.gate:
            return "error" if self.gate.status == "pending" else self.gate.status
        return "pass" if self.run.status == "done" else "error"


def pool_coverage(outcomes: list[Outcome]) -> None:
    """A changed type stays listed as uncovered only if no benchmark covers it, and only once."""
    found = [each.gate.compatibility for each in outcomes if each.gate and each.gate.compatibility]
    languages = [language for each in found for language in each.languages]
    told = {(each.language, name) for each in languages for name in each.covered}
    for each in languages:
        each.uncovered = [name for name in each.uncovered if (each.language, name) not in told]
        told |= {(each.language, name) for name in each.uncovered}


def overall(outcomes: list[Outcome]) -> Status:
    """A regression is still one when something else could not be checked."""
    statuses = {outcome.status for outcome in outcomes}
    return "fail" if "fail" in statuses else "error" if "error" in statuses else "pass"
