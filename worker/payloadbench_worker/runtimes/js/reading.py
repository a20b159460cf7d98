"""Prints `read` and `visit` in JavaScript."""

from payloadbench.model.types import Field, ListOf, Model, Scalar
from payloadbench_worker.runtimes.js import syntax
from payloadbench_worker.runtimes.js.syntax import (
    INHERITED,
    Lines,
    block,
    identifiers,
    indent,
    paragraphs,
    when,
)
from payloadbench_worker.runtimes.plan import (
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    if_present,
)
from payloadbench_worker.runtimes.printer import Printer

TYPED_ARRAYS = {
    "int8": "Int8Array",
    "uint8": "Uint8Array",
    "int16": "Int16Array",
    "uint16": "Uint16Array",
    "int32": "Int32Array",
    "uint32": "Uint32Array",
    "int64": "BigInt64Array",
    "uint64": "BigUint64Array",
    "float32": "Float32Array",
    "float64": "Float64Array",
}
_SMALL = ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32")


def blob_array(type_: ListOf) -> str:
    assert isinstance(type_.item, Scalar)
    return TYPED_ARRAYS[type_.item.kind]


class Reader(Printer):
    """Reads plain objects and arrays. A record is held in `m`."""

    # Where the root is in what `decode` gives.
    message = "m"

    def __init__(self, model: Model, verb: str) -> None:
        super().__init__(model, verb)
        self.names = identifiers(model.reachable())

    def text(self) -> str:
        root = self.summing(self.verb, self.read(self.root(), self.message))
        return f"{paragraphs([root])}\n\n{self.worklist.text()}".rstrip()

    def define(self, name: str, step: Step) -> Lines:
        return self.summing(name, self.content(step, "m"))

    def summing(self, name: str, body: Lines) -> Lines:
        if self.verb == "visit":
            return block(f"function {name}(m, leaf)", body)
        return block(f"function {name}(m)", ["let sum = 0;", *body, "return sum;"])

    def call(self, step: Step, at: str) -> Lines:
        return self.invoke(self.function(step), at)

    def invoke(self, name: str, at: str) -> Lines:
        return [f"{name}({at}, leaf);" if self.verb == "visit" else f"sum ^= {name}({at});"]

    def leaf(self, step: Leaf, at: str) -> Lines:
        return self.use(step.kind, at)

    def use(self, kind: str, at: str) -> Lines:
        """Folds a value into a small integer, which costs next to nothing and allocates nothing."""
        if kind == "null":
            return []
        if self.verb == "visit":
            return [f"leaf({at});"]
        if kind in ("string", "bytes"):
            return [f"sum ^= {at}.length;"]
        # The others may be a double or a BigInt, and a test for zero takes either.
        return [f"sum ^= {at};" if kind in _SMALL else f"sum ^= {at} ? 1 : 0;"]

    def field(self, member: Member) -> Lines:
        key = self.key(member.field)
        # Some libraries drop or rename a key such as __proto__.
        may_be_absent = member.field.presence == "optional" or key in INHERITED
        step = if_present(member.step) if may_be_absent else member.step
        return self.read(step, syntax.member("m", key))

    def key(self, field: Field) -> str:
        return field.name

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return when(f"{at} != null", self.read(step.then, at, depth))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        if step.type.blob and isinstance(step.item, Leaf):
            numbers = f"unpack({blob_array(step.type)}, {self.blob(at)})"
            return loop(numbers, depth, self.use(step.item.kind, item_at(depth)))
        return loop(at, depth, self.read(step.item, item_at(depth), depth + 1))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        key, owner = f"key{depth + 1}", f"map{depth + 1}"
        body = self.use("string", key) + self.read(step.value, f"{owner}[{key}]", depth + 1)
        lines = [f"const {owner} = {at};", *block(f"for (const {key} in {owner})", body)]
        return ["{", *indent(lines), "}"]

    def blob(self, at: str) -> str:
        """The bytes of a packed list."""
        return at


def item_at(depth: int) -> str:
    return f"list{depth + 1}[i{depth + 1}]"


def loop(items: str, depth: int, body: Lines) -> Lines:
    """A loop in which `item_at(depth)` is each of the items."""
    i, name = f"i{depth + 1}", f"list{depth + 1}"
    return block(f"for (let {i} = 0, {name} = {items}; {i} < {name}.length; {i}++)", body)
