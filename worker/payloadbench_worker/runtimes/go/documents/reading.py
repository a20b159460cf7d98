"""Writes `read` and `visit` for tagged structs."""

from payloadbench.model.types import Record
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block, literal
from payloadbench_worker.runtimes.plan import (
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    if_present,
    members,
)
from payloadbench_worker.runtimes.routines import Lines, numbered, render


class StructReader(Reader):
    def __init__(self, structs: Structs, verb: str) -> None:
        super().__init__(structs.model, verb)
        self._structs = structs
        self._meets_any = False

    def spell(self, noun: str) -> str:
        name = super().spell(noun)
        return f"{name}Record" if name == f"{self.verb}Any" else name

    def text(self) -> str:
        text = super().text()
        if self._meets_any:
            text += "\n\n" + render("go", "any.go", verb=self.verb, leaf=self.leaves)
        return text

    def define(self, name: str, step: Step) -> Lines:
        is_struct = self._structs.is_struct(step.type)
        body = self.content(step, "value") if is_struct else self.read(step, "(*value)")
        return self.summing(name, f"value *{self._structs.type(step.type)}", body)

    def record(self, record: Record, read: list[Member]) -> Lines:
        places, lines = self._structs.places(record), []
        for member in read:
            place = places[member.field.name]
            if self._structs.is_pointer(member.field):
                lines += super().if_present(if_present(member.step), place, 0)
            else:
                lines += self.read(member.step, place)
        return lines

    def read(self, step: Step, at: str, depth: int = 0) -> Lines:
        if self._structs.type(step.type) != "any":
            return super().read(step, at, depth)
        self._meets_any = True
        return self._in_any(step, at)

    def _in_any(self, step: Step, at: str) -> Lines:
        """The library has filled this place with its own maps and slices."""
        if self.is_whole(step) or isinstance(step, Leaf):
            return [f"sum += {self.verb}Any({at})"]
        if isinstance(step, IfPresent):
            return self._in_any(step.then, at)
        held = "map[string]any"
        if isinstance(step, Each):
            held, body = (
                "[]any",
                block("for _, item := range held", self._in_any(step.item, "item")),
            )
        elif isinstance(step, Entries):
            entry = self.read(step.key, "key") + self._in_any(step.value, "item")
            body = block("for key, item := range held", entry)
        else:
            read, body = members(self.model, step), []
            if read[0].record.is_union:
                return [line for branch in read for line in self._in_any(branch.step, at)]
            for member in read:
                body += self._in_any(member.step, f"held[{literal(member.field.key)}]")
        return block(f"if held, ok := {at}.({held}); ok", body)

    def call(self, step: Step, at: str) -> Lines:
        return super().call(step, at[1:] if at.startswith("*") else f"&{at}")

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        if self._structs.has_nil(step.then.type):
            return self.read(step.then, at, depth)
        return super().if_present(step, at, depth)

    def each(self, step: Each, at: str, depth: int) -> Lines:
        if not self._structs.is_struct(step.item.type):
            return super().each(step, at, depth)
        index = numbered("index", depth)
        return block(f"for {index} := range {at}", self.call(step.item, f"{at}[{index}]"))
