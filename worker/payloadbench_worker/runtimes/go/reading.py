"""Prints `read` and `visit` in Go. They differ only in the package that gets the leaves."""

from payloadbench.model.types import Ref
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.plan import Each, Entries, IfPresent, Leaf, Step
from payloadbench_worker.runtimes.printer import Printer
from payloadbench_worker.runtimes.routines import Lines, numbered

# By a kind without its width: the function for it, and the type that this takes.
_LEAVES = {
    "int": ("Int", "int64"),
    "uint": ("Uint", "uint64"),
    "float": ("Float", "float64"),
    "bool": ("Bool", "bool"),
    "string": ("String", "string"),
    "bytes": ("Bytes", "bytes"),
}


class Reader(Printer):
    @property
    def leaves(self) -> str:
        return "report" if self.verb == "visit" else "touch"

    def summing(self, name: str, parameters: str, body: Lines) -> Lines:
        return block(f"func {name}({parameters}) (sum uint64)", [*body, "return sum"])

    def leaf(self, step: Leaf, at: str) -> Lines:
        function, taken = _LEAVES[step.kind.rstrip("0123456789")]
        if isinstance(step.type, Ref) or step.kind != taken:
            at = f"{taken}({at})"
        return [f"sum += {self.leaves}.{function}({at})"]

    def call(self, step: Step, at: str) -> Lines:
        return [f"sum += {self.function(step)}({at})"]

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return block(f"if {at} != nil", self.read(step.then, f"*{at}", depth))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        item = numbered("item", depth)
        if step.type.blob and isinstance(step.item, Leaf):
            item, at = "number", f"blocks.Unpack[{step.item.kind}]({at})"
        return block(f"for _, {item} := range {at}", self.read(step.item, item, depth + 1))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        key, item = numbered("key", depth), numbered("item", depth)
        body = self.read(step.key, key) + self.read(step.value, item, depth + 1)
        return block(f"for {key}, {item} := range {at}", body)
