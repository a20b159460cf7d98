"""Prints `read` and `visit` in Python, for libraries whose lists and maps behave as its own."""

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.plan import Each, Entries, IfPresent, Leaf, Step, Switch
from payloadbench_worker.runtimes.printer import Printer
from payloadbench_worker.runtimes.python import blobs
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions
from payloadbench_worker.runtimes.python.source import Lines, block
from payloadbench_worker.runtimes.routines import numbered


class Reader(Functions[Step], Printer):
    """A record is held in `value`."""

    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(schema.model, verb)

    def body(self, step: Step) -> Lines:
        return self.content(step, self.parameters)

    def use(self, at: str) -> Lines:
        return [f"leaf({at})" if self.verb == "visit" else f"_ = {at}"]

    def leaf(self, step: Leaf, at: str) -> Lines:
        return self.use(at)

    def call(self, step: Step, at: str) -> Lines:
        return [f"{self.function(step)}({at})"]

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        if isinstance(step.then, Leaf):
            return self.use(at)
        if at.isidentifier():
            return block(f"if {at} is not None", self.read(step.then, at, depth))
        return block(f"if (field := {at}) is not None", self.read(step.then, "field", depth))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        if depth >= DEEPEST_LOOP:
            return self.call(step, at)
        item = numbered("item", depth)
        items = blobs.unpack(step.type.item, self.block_bytes(at)) if step.type.blob else at
        return block(f"for {item} in {items}", self.read(step.item, item, depth + 1))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        if depth >= DEEPEST_LOOP:
            return self.call(step, at)
        key, item = numbered("key", depth), numbered("item", depth)
        body = self.read(step.key, key, depth + 1) + self.read(step.value, item, depth + 1)
        return block(f"for {key}, {item} in {at}.items()", body)

    def block_bytes(self, at: str) -> str:
        """The bytes of a list that travels as one block."""
        return at

    def by_class(self, switch: Switch, tests: dict[str, str]) -> Lines:
        """Reads a bare union, given by name a test for each branch that is not a leaf."""
        bodies = {field.name: body for field, body in self.branches(switch, "value")}
        lines: Lines = []
        for name, test in tests.items():
            lines += block(f"{'elif' if lines else 'if'} {test}", bodies.pop(name))
        rest = self.use("value") if any(bodies.values()) else []
        return lines + block("else", rest) if lines and rest else lines + rest
