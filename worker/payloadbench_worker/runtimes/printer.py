"""Prints a plan as `read`, or as `visit`, its twin that reports each leaf."""

from abc import abstractmethod

from payloadbench.model.types import Field, ListOf, MapOf, Record, Type
from payloadbench_worker.runtimes.plan import (
    Call,
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    Switch,
    members,
    plan,
    switched,
)
from payloadbench_worker.runtimes.routines import Lines, Routines

VERBS = ("read", "visit")


class Printer(Routines[Step]):
    """A language spells the steps, and a library's binding adds `field` and `switch`.

    `at` is the expression that holds a value, and `depth` numbers loop variables. The two verbs
    may differ only in what they do with a leaf, since checking one must check the other.
    """

    # The layouts of record, or "oneof", that go to `switch`. Other branches are fields like any.
    switches: tuple[str, ...] = ()

    @abstractmethod
    def leaf(self, step: Leaf, at: str) -> Lines: ...

    @abstractmethod
    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines: ...

    @abstractmethod
    def each(self, step: Each, at: str, depth: int) -> Lines: ...

    @abstractmethod
    def entries(self, step: Entries, at: str, depth: int) -> Lines: ...

    @abstractmethod
    def call(self, step: Step, at: str) -> Lines:
        """Calls `self.function(step)`."""

    def field(self, member: Member) -> Lines:
        raise NotImplementedError

    def switch(self, switch: Switch) -> Lines:
        return [line for member in switch.branches for line in self.field(member)]

    def branches(self, switch: Switch, at: str) -> list[tuple[Field, Lines]]:
        """For a union that is told by its class: a branch that is not read must still be told."""
        read = {member.field.name: self.read(member.step, at) for member in switch.branches}
        return [(field, read.get(field.name, [])) for field in switch.record.fields]

    def pairs(self, step: Each, at: str, depth: int, keys: str, values: str) -> Lines:
        """For a list of keys and values that a library holds as a map, with those two views."""
        assert isinstance(step.item, Call)
        match members(self.model, step.item):
            case [key, value]:
                type_ = MapOf(key.step.type, value.step.type)
                return self.entries(Entries(type_, key.step, value.step), at, depth)
            case [only, *_]:
                view = keys if only.field == only.record.fields[0] else values
                return self.each(Each(ListOf(only.step.type), only.step), f"{at}.{view}", depth)
        return []

    def record(self, record: Record, read: list[Member]) -> Lines:
        return [line for lines in self.parts(record, read) for line in lines]

    def parts(self, record: Record, read: list[Member]) -> list[Lines]:
        return [
            self.switch(part) if isinstance(part, Switch) else self.field(part)
            for part in switched(record, read, self.switches)
        ]

    def read(self, step: Step, at: str, depth: int = 0) -> Lines:
        match step:
            case Leaf():
                return self.leaf(step, at)
            case IfPresent():
                return self.if_present(step, at, depth)
            case Each():
                return self.each(step, at, depth)
            case Entries():
                return self.entries(step, at, depth)
        return self.call(step, at)

    def content(self, step: Step, at: str) -> Lines:
        """What the step's own function does, where `at` is its argument."""
        if isinstance(step, Call) and (record := self.model.record(step.type)):
            return self.record(record, members(self.model, step))
        return self.read(step, at)

    def is_whole(self, step: Step) -> bool:
        return step == plan(self.model, step.type)

    def root(self) -> Step:
        return plan(self.model, self.model.root, self.model.picks)

    def type_of(self, key: Step) -> Type:
        return key.type
