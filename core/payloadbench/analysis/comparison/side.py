"""One run as a side of a comparison."""

from dataclasses import dataclass, field

from payloadbench.analysis.comparison.types import RunLabel
from payloadbench.delivery.types import Deliveries
from payloadbench.evolution.types import Compatibility
from payloadbench.run import Breakdown, Run, SchemaFiles


@dataclass(frozen=True)
class Side:
    run: Run
    # These two name fields, so a default share has neither.
    breakdowns: list[Breakdown] = field(default_factory=list)
    # By format.
    schemas: dict[str, SchemaFiles] = field(default_factory=dict)
    # The formats whose schema was uploaded, where a share link leaves them out of `run`.
    uploaded: frozenset[str] = frozenset()
    # Of a head: what its schemas do to those who have the base's, and the reverse.
    compatibility: Compatibility | None = None
    # None while they are being worked out.
    deliveries: Deliveries | None = field(default_factory=Deliveries)

    @property
    def label(self) -> RunLabel:
        return RunLabel(**{name: getattr(self.run, name) for name in RunLabel.model_fields})
