"""Writes `read`, which uses every value of a decoded message, and `visit`, which reports each.

One walk writes both, so verifying `visit` shows that `read` misses nothing.
"""

from typing import Literal

from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)
from payloadbench_worker.runtimes.js.syntax import (
    INHERITED,
    Lines,
    block,
    identifiers,
    member,
    paragraphs,
    records_of,
    when,
)

Verb = Literal["read", "visit"]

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


class Reader:
    """Reads plain objects and arrays. A subclass says where its library differs.

    Methods take `at`, the expression that holds a value, and `depth`, which numbers loop variables.
    """

    def __init__(self, model: Model, verb: Verb) -> None:
        self.model = model
        self.verb = verb
        self.names = identifiers(model.reachable())

    def source(self) -> str:
        functions = [self.function("", self.root())]
        functions += [self.function(self.names[r.name], self.record(r)) for r in self.records()]
        return paragraphs(functions)

    def records(self) -> list[Record]:
        return records_of(self.model)

    def function(self, suffix: str, body: Lines) -> Lines:
        if self.verb == "visit":
            return block(f"function visit{suffix}(m, leaf)", body)
        return block(f"function read{suffix}(m)", ["let sum = 0;", *body, "return sum;"])

    def call(self, suffix: str, at: str) -> Lines:
        if self.verb == "visit":
            return [f"visit{suffix}({at}, leaf);"]
        return [f"sum ^= read{suffix}({at});"]

    def leaf(self, kind: str, at: str) -> Lines:
        """Folds a value into a small integer, which costs next to nothing and allocates nothing."""
        if kind == "null":
            return []
        if self.verb == "visit":
            return [f"leaf({at});"]
        if kind in ("string", "bytes"):
            return [f"sum ^= {at}.length;"]
        # The others may be a double or a BigInt, and a test for zero takes either.
        return [f"sum ^= {at};" if kind in _SMALL else f"sum ^= {at} ? 1 : 0;"]

    def root(self) -> Lines:
        return self.value(self.model.root, "m", 1)

    def record(self, record: Record) -> Lines:
        return [line for field in record.fields for line in self.field(record, field)]

    def field(self, record: Record, field: Field) -> Lines:
        at = member("m", self.key(field))
        lines = self.value(field.type, at, 1)
        # Some libraries drop or rename a key such as __proto__.
        if self.may_be_absent(field) or self.key(field) in INHERITED:
            return when(f"{at} != null", lines)
        return lines

    def key(self, field: Field) -> str:
        return field.name

    def may_be_absent(self, field: Field) -> bool:
        return field.presence == "optional"

    def value(self, type_: Type, at: str, depth: int) -> Lines:
        match type_:
            case Scalar():
                return self.scalar(type_, at)
            case Nullable(inner):
                return when(f"{at} != null", self.value(inner, at, depth))
            case ListOf(Scalar(kind), blob=True):
                numbers = f"unpack({blob_array(type_)}, {self.blob(at)})"
                return each(numbers, depth, self.leaf(kind, item_at(depth)))
            case ListOf(item):
                return each(at, depth, self.value(item, item_at(depth), depth + 1))
            case MapOf(_, value):
                key, owner = f"key{depth}", f"map{depth}"
                body = self.leaf("string", key) + self.value(value, f"{owner}[{key}]", depth + 1)
                loop = block(f"for (const {key} in {owner})", body)
                return ["{", f"  const {owner} = {at};", *(f"  {line}" for line in loop), "}"]
        return self.named(type_, at)

    def scalar(self, type_: Scalar, at: str) -> Lines:
        return self.leaf(type_.kind, at)

    def blob(self, at: str) -> str:
        """The bytes of a packed list."""
        return at

    def named(self, type_: Ref, at: str) -> Lines:
        enum = self.model.enum(type_)
        return self.enum(enum, at) if enum else self.call(self.names[type_.name], at)

    def enum(self, enum: Enum, at: str) -> Lines:
        return self.leaf(enum.base, at)


def item_at(depth: int) -> str:
    return f"list{depth}[i{depth}]"


def each(items: str, depth: int, body: Lines) -> Lines:
    """A loop in which `item_at(depth)` is each of the items."""
    i, name = f"i{depth}", f"list{depth}"
    return block(f"for (let {i} = 0, {name} = {items}; {i} < {name}.length; {i}++)", body)
