"""The structs that an app would declare for a Model. They hold its plain values."""

from functools import cache

import msgpack

from payloadbench.model.types import EVERYTHING, Model, Record, Type
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import (
    Call,
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    members,
    plan,
)
from payloadbench_worker.runtimes.routines import Lines, Worklist
from payloadbench_worker.runtimes.rust.syntax import block, literal, scalar_type


def held(member: Member) -> Step:
    """Every library has an `Option` for a field whose absence is kept, and for no other."""
    return member.guarded if member.field.presence == "optional" else member.step


class Structs:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.names = Names(model)
        self._worklist = Worklist()
        self._loaders: list[str] = []
        self._inline = cache(self._inline_within)

    def whole(self, type_: Type) -> str:
        return self.type(plan(self.model, type_))

    def type(self, step: Step) -> str:
        match step:
            case Leaf():
                return scalar_type(step.kind)
            case IfPresent():
                return f"Option<{self.type(step.then)}>"
            case Each():
                return f"Vec<{self.type(step.item)}>"
            case Entries():
                return f"HashMap<{self.type(step.key)}, {self.type(step.value)}>"
        name, whole = self.names.of(step.type.name), Call(step.type, EVERYTHING)
        return self._worklist.name(whole, lambda: name, lambda _: self._write(name, whole))

    def text(self) -> tuple[str, str]:
        """The declarations of all that were named, and the code by which the harness fills them."""
        return self._worklist.text(), "\n\n".join(self._loaders)

    def is_enum(self, record: Record) -> bool:
        return False

    def key(self, member: Member) -> str:
        return member.field.name

    def attributes(self, record: Record) -> Lines:
        return []

    def field_attributes(self, member: Member) -> Lines:
        return []

    def declare(self, name: str, record: Record, call: Call) -> Lines:
        lines: Lines = []
        for member in members(self.model, call):
            field = f"{self.names.snake(record, member.field)}: {self.boxed(member, held(member))},"
            lines += [*self.field_attributes(member), field]
        return block(f"struct {name}", lines)

    def load(self, record: Record, every: list[Member]) -> Lines:
        lines = []
        for member in every:
            get = f"get({literal(self.key(member))})"
            if member.field.default is not None and member.field.presence != "optional":
                default = list(msgpack.packb(member.field.default))
                get = f"get_or({literal(self.key(member))}, &{default})"
            lines.append(f"{self.names.snake(record, member.field)}: fields.{get},")
        return ["let fields = Fields::of(plain);", *block("Self", lines)]

    def boxed(self, member: Member, step: Step) -> str:
        """The type of a member, which needs a pointer if it can hold the record that it is in."""
        spelled, inner = self.type(step), self.type(member.step)
        if isinstance(member.step, Call) and member.record.name in self._inline(member.step.type):
            return f"Box<{inner}>" if spelled == inner else f"Option<Box<{inner}>>"
        return spelled

    def add_loader(self, name: str, body: Lines) -> None:
        function = ["#[inline(never)]", *block("fn load(plain: &Plain) -> Self", body)]
        self._loaders.append("\n".join(block(f"impl Load for {name}", function)))

    def _write(self, name: str, call: Call) -> Lines:
        record = self.model.record(call.type)
        assert record
        self.add_loader(name, self.load(record, members(self.model, call)))
        return [*self.attributes(record), *self.declare(name, record, call)]

    def _inline_within(self, type_: Type) -> set[str]:
        """The records that one of this type holds with no list or map between, itself too."""
        found: set[str] = set()
        pending = [type_]
        while pending:
            if (record := self.model.record(pending.pop())) and record.name not in found:
                found.add(record.name)
                pending += [field.type for field in record.fields]
        return found
