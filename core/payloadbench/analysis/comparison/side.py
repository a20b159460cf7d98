"""One run as a side of a comparison."""

from dataclasses import dataclass, field

from payloadbench.analysis.comparison.types import RunLabel
from payloadbench.run import Breakdown, Run, SchemaFiles


@dataclass(frozen=True)
class Side:
    run: Run
    # These two name fields, so a default share has neither.
    breakdowns: list[Breakdown] = field(default_factory=list)
    # By format.
    schemas: dict[str, SchemaFiles] = field(default_factory=dict)

    @property
    def label(self) -> RunLabel:
        run = self.run
        return RunLabel(id=run.id, name=run.name, branch=run.branch, commit=run.commit)
