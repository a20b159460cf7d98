"""Prints `read` and `visit` in Rust. They differ only in the function that gets the leaves."""

from payloadbench.model.names import snake_case
from payloadbench_worker.runtimes.plan import (
    Call,
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    members,
)
from payloadbench_worker.runtimes.printer import Printer
from payloadbench_worker.runtimes.routines import Lines
from payloadbench_worker.runtimes.rust.structs import Structs, held
from payloadbench_worker.runtimes.rust.syntax import block, scalar_type


class Reader(Printer):
    """For the app's own structs. Everything is taken by reference, and `item` shadows `item`."""

    def __init__(self, structs: Structs, verb: str) -> None:
        super().__init__(structs.model, verb)
        self.structs = structs
        self.names = structs.names

    def type(self, step: Step) -> str:
        return self.structs.type(step)

    def spell(self, noun: str) -> str:
        return f"{self.verb}_{snake_case(noun)}"

    def define(self, name: str, step: Step) -> Lines:
        body = ["let mut sum = 0;", *self.content(step, "value"), "sum"]
        return block(f"fn {name}(value: &{self.type(step)}) -> u64", body)

    def leaf(self, step: Leaf, at: str) -> Lines:
        return [f"sum += {'report' if self.verb == 'visit' else 'touch'}(&{at});"]

    def call(self, step: Step, at: str) -> Lines:
        return [f"sum += {self.function(step)}(&{at});"]

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return block(f"if let Some(item) = &{at}", self.read(step.then, "item"))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        items = f"{at}.iter()"
        if step.type.blob and isinstance(step.item, Leaf):
            items = f"harness::blocks::unpack(&{at}, {scalar_type(step.item.kind)}::from_le_bytes)"
        return block(f"for item in {items}", self.read(step.item, "item"))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        body = self.read(step.key, "key") + self.read(step.value, "item")
        return block(f"for (key, item) in {at}.iter()", body)

    def field(self, member: Member) -> Lines:
        return self.read(held(member), f"value.{self.names.snake(member.record, member.field)}")

    def content(self, step: Step, at: str) -> Lines:
        record = self.model.record(step.type)
        if isinstance(step, Call) and record and self.structs.is_enum(record):
            return self.match(at, "{}", self.type(step), members(self.model, step))
        return super().content(step, at)

    def match(self, at: str, pattern: str, enum: str, branches: list[Member]) -> Lines:
        """`pattern` has a place for a variant of `enum` with its content."""
        arms: Lines = []
        for each in branches:
            variant = f"{enum}::{self.names.pascal(each.record, each.field)}(item)"
            arms += block(f"{pattern.format(variant)} =>", self.read(each.step, "item"))
        return block(f"match {at}", [*arms, "_ => {}"])
