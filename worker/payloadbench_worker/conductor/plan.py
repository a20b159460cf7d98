"""What the conductor is asked to measure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from payloadbench.formats.base import Schema
from payloadbench.prepare.encoders import without_marks
from payloadbench.prepare.events import Bundle
from payloadbench.results import Levels, Profile, RunOptions
from payloadbench.selection import is_chosen
from payloadbench_worker.runtimes.base import Codec, Runtime

# The rounds in which everything is timed. Close calls then get more.
ROUNDS: dict[Profile, int] = {"size": 0, "quick": 3, "standard": 4, "thorough": 20}
# Runs that are measured together have no one baseline, so all of theirs get these.
JOINT_ROUNDS: dict[Profile, int] = ROUNDS | {"standard": 6}


@dataclass(frozen=True)
class Case:
    schema: Schema
    bundle: Bundle
    # Comes back on every result. Cases of several groups, such as two runs, share their rounds and
    # so can be compared. Within a group, a format has one schema.
    group: str = ""
    # A partial read's schema has picks, and this is the case that it was made of.
    whole: "Case | None" = None

    @property
    def is_partial(self) -> bool:
        return self.whole is not None

    def for_codecs(self) -> "Case":
        return replace(self, bundle=without_marks(self.bundle, self.schema))


@dataclass(frozen=True)
class Plan:
    runtime: str
    cases: list[Case]
    profile: Profile = "standard"
    # Ids or globs. Empty means all.
    codecs: list[str] = field(default_factory=list)
    levels: Levels = field(default_factory=lambda: RunOptions().levels)
    # The slowest codecs get fewer rounds, or none, to stay within this.
    budget_seconds: float = 600
    # The format or codec that close calls are close to.
    baseline: str = "json"
    # The archives of earlier `Compiled` events, by program.
    compiled: dict[str, bytes] = field(default_factory=dict)

    @property
    def is_joint(self) -> bool:
        return len({case.group for case in self.cases}) > 1

    @property
    def rounds(self) -> int:
        return (JOINT_ROUNDS if self.is_joint else ROUNDS)[self.profile]


def select_codecs(runtime: Runtime, globs: Sequence[str]) -> list[Codec]:
    return [codec for codec in runtime.codecs() if is_chosen(codec.id, codec.transport, globs)]
