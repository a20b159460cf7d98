"""Prints `read` and `visit` in Ruby. A record is held in `value`."""

from payloadbench.model.names import snake_case
from payloadbench.model.types import ListOf, Scalar
from payloadbench_worker.runtimes.plan import Each, Entries, IfPresent, Leaf, Member, Step, Switch
from payloadbench_worker.runtimes.printer import Printer
from payloadbench_worker.runtimes.routines import Lines
from payloadbench_worker.runtimes.ruby.syntax import block, indented, literal


class Reader(Printer):
    def spell(self, noun: str) -> str:
        return f"{self.verb}_{snake_case(noun)}"

    def define(self, name: str, step: Step) -> Lines:
        return block(f"def {name}(value)", self.content(step, "value"))

    def leaf(self, step: Leaf, at: str) -> Lines:
        return [f"leaf({at})" if self.verb == "visit" else f"_ = {at}"]

    def call(self, step: Step, at: str) -> Lines:
        return [f"{self.function(step)}({at})"]

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        if isinstance(step.then, Leaf):
            return self.leaf(step.then, at)
        return block(f"if (field = {at})", self.read(step.then, "field"))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        return block(f"{at}.each do |item|", self.read(step.item, "item"))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        body = self.read(step.key, "key") + self.read(step.value, "item")
        return block(f"{at}.each do |key, item|", body)


class DocumentReader(Reader):
    """For libraries that give hashes and arrays."""

    switches = ("choice",)

    def field(self, member: Member) -> Lines:
        return self.read(member.guarded, f"value[{literal(member.field.key)}]")

    def switch(self, switch: Switch) -> Lines:
        cases: Lines = []
        rest: Lines = []
        for field, body in self.branches(switch, "value"):
            if isinstance(field.type, Scalar):
                rest = body
            else:
                cases.append(f"when {'Array' if isinstance(field.type, ListOf) else 'Hash'}")
                cases += indented(body)
        return ["case value", *cases, "else", *indented(rest), "end"] if cases else rest
