"""Writes `read`, which touches every value of a decoded message, and its twin `visit`."""

from abc import abstractmethod
from collections.abc import Callable

from payloadbench.formats.base import Schema
from payloadbench.model.types import ListOf, MapOf, Nullable, Record, Type
from payloadbench_worker.runtimes.python import blobs
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions, numbered
from payloadbench_worker.runtimes.python.source import Lines, block


class LeafFunctions(Functions):
    """`read` and `visit` differ in `leaf` alone, so checking one checks the other."""

    def __init__(self, schema: Schema, visiting: bool) -> None:
        super().__init__(schema.model, "visit" if visiting else "read")
        self._visiting = visiting

    def leaf(self, expression: str) -> Lines:
        return [f"leaf({expression})" if self._visiting else f"_ = {expression}"]


ReaderFactory = Callable[[Schema, bool], LeafFunctions]


class Reader(LeafFunctions):
    """For libraries whose lists and maps behave as Python's. Subclasses say how records do."""

    @abstractmethod
    def record(self, record: Record) -> Lines:
        """Read the record held in `value`."""

    def block_bytes(self, expression: str) -> str:
        """The bytes of a list that travels as one block."""
        return expression

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        return self.record(record) if record else self.read(type_, "value")

    def is_leaf(self, type_: Type) -> bool:
        return not (isinstance(type_, ListOf | MapOf | Nullable) or self.model.record(type_))

    def read(self, type_: Type, expression: str, depth: int = 0) -> Lines:
        if self.is_leaf(type_):
            return self.leaf(expression)
        item = numbered("item", depth)
        match type_:
            case Nullable(inner):
                return self.read_unless_none(inner, expression, depth)
            case ListOf(inner) if depth < DEEPEST_LOOP:
                if type_.blob:
                    expression = blobs.unpack(inner, self.block_bytes(expression))
                return block(f"for {item} in {expression}", self.read(inner, item, depth + 1))
            case MapOf(_, inner) if depth < DEEPEST_LOOP:
                header = f"for {numbered('key', depth)}, {item} in {expression}.items()"
                return block(header, self.read(inner, item, depth + 1))
        return [f"{self.function(type_)}({expression})"]

    def read_unless_none(self, type_: Type, expression: str, depth: int = 0) -> Lines:
        if self.is_leaf(type_):
            return self.leaf(expression)
        if expression.isidentifier():
            return block(f"if {expression} is not None", self.read(type_, expression, depth))
        return block(f"if (field := {expression}) is not None", self.read(type_, "field", depth))

    def read_by_class(self, branches: list[tuple[str, Type]]) -> Lines:
        """Read a bare union, given a test for each branch that is not a leaf."""
        lines: Lines = []
        for test, type_ in branches:
            lines += block(f"{'elif' if lines else 'if'} {test}", self.read(type_, "value"))
        return [*lines, *block("else", self.leaf("value"))] if lines else self.leaf("value")
