"""One codec on one case, and all that has been learnt about it."""

from collections import defaultdict
from dataclasses import dataclass, field

from payloadbench.results import Change, Skipped
from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.events import Dropped
from payloadbench_worker.conductor.plan import Case
from payloadbench_worker.runtimes.base import Codec


@dataclass
class Series:
    """One metric's figures, one for each round."""

    samples: list[float] = field(default_factory=list)
    # Over all rounds. They tell how much of a core the runner had.
    clock_ns: float = 0
    wall_ns: float = 0
    warmed_up: bool = True

    def add(self, clock_ns: float, wall_ns: float, *, calls: int) -> None:
        self.samples.append(clock_ns / calls)
        self.clock_ns += clock_ns
        self.wall_ns += wall_ns


@dataclass(eq=False)
class Trial:
    codec: Codec
    case: Case
    staged: pb.Case
    series: dict[str, Series] = field(default_factory=lambda: defaultdict(Series))
    # Why this codec is lossy on this case, if it is.
    losses: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # Why it has fewer rounds than the others, if it has.
    shortfall: str | None = None
    # The metrics that later rounds are to time, once they no longer time all.
    wanted: list[str] | None = None
    # The wall time that its latest round took.
    seconds: float = 0
    active: bool = True
    crashed: bool = False

    @property
    def size(self) -> int:
        """Orders cases by the work they take, which follows values more than encoded bytes."""
        return len(self.case.bundle.values)

    def drop(self, reason: str) -> Dropped:
        self.active = False
        if self.series:
            self.shortfall = (
                "The codec failed before it had finished. These are its earlier rounds."
            )
        return dropped(self.codec, self.case, reason)


def dropped(codec: Codec | None, case: Case, reason: str) -> Dropped:
    bundle = case.bundle
    skipped = Skipped(
        payload=bundle.payload,
        items=bundle.items,
        format=bundle.format,
        codec=codec.id if codec else None,
        reason=f"The partial read was not measured. {reason}" if case.is_partial else reason,
    )
    return Dropped(group=case.group, skipped=skipped)
