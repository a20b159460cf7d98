"""What every `read` and its twin `visit` share. They differ only in who gets the leaves."""

from payloadbench.model.types import Model, Scalar, ScalarKind, Type
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.routines import Lines, Routines

VERBS = ("read", "visit")
# By a kind without its width: the function for it, and the type that this takes.
_LEAVES = {
    "int": ("Int", "int64"),
    "uint": ("Uint", "uint64"),
    "float": ("Float", "float64"),
    "bool": ("Bool", "bool"),
    "string": ("String", "string"),
    "bytes": ("Bytes", "bytes"),
}


class Reader(Routines):
    def __init__(self, model: Model, verb: str) -> None:
        super().__init__(model, verb)
        self.leaves = "report" if verb == "visit" else "touch"

    def summing(self, name: str, parameters: str, body: Lines) -> Lines:
        return block(f"func {name}({parameters}) (sum uint64)", [*body, "return sum"])

    def leaf(self, type_: Type, expression: str) -> Lines:
        enum = self.model.enum(type_)
        kind: ScalarKind = (
            type_.kind if isinstance(type_, Scalar) else enum.base if enum else "null"
        )
        function, taken = _LEAVES[kind.rstrip("0123456789")]
        if enum or kind != taken:
            expression = f"{taken}({expression})"
        return [f"sum += {self.leaves}.{function}({expression})"]

    def block_of(self, item: Type, expression: str) -> Lines:
        """Read a list of numbers that travels as bytes."""
        assert isinstance(item, Scalar)
        numbers = f"blocks.Unpack[{item.kind}]({expression})"
        return block(f"for _, number := range {numbers}", self.leaf(item, "number"))
