"""Writes `read`, which touches every value of a decoded message, and its twin `visit`."""

from abc import abstractmethod

from payloadbench.model.names import snake_case
from payloadbench.model.types import ListOf, MapOf, Nullable, Record, Type
from payloadbench_worker.runtimes.routines import Lines, Routines
from payloadbench_worker.runtimes.ruby.syntax import block, indented, literal


class Reader(Routines):
    """The two differ in `leaf` alone, so checking one checks the other."""

    @abstractmethod
    def record(self, record: Record) -> Lines:
        """Read the record held in `value`."""

    def spell(self, noun: str) -> str:
        return f"{self.verb}_{snake_case(noun)}"

    def define(self, name: str, type_: Type) -> Lines:
        record = self.model.record(type_)
        body = self.record(record) if record else self.read(type_, "value")
        return block(f"def {name}(value)", body)

    def leaf(self, expression: str) -> Lines:
        return [f"leaf({expression})" if self.verb == "visit" else f"_ = {expression}"]

    def is_leaf(self, type_: Type) -> bool:
        return not (isinstance(type_, ListOf | MapOf | Nullable) or self.model.record(type_))

    def read(self, type_: Type, expression: str) -> Lines:
        match type_:
            case Nullable(inner):
                return self.read_unless_nil(inner, expression)
            case ListOf(inner):
                return block(f"{expression}.each do |item|", self.read(inner, "item"))
            case MapOf(_, inner):
                return block(f"{expression}.each do |_key, item|", self.read(inner, "item"))
        if self.is_leaf(type_):
            return self.leaf(expression)
        return [f"{self.function(type_)}({expression})"]

    def read_unless_nil(self, type_: Type, expression: str) -> Lines:
        if self.is_leaf(type_):
            return self.leaf(expression)
        return block(f"if (field = {expression})", self.read(type_, "field"))


class DocumentReader(Reader):
    """For libraries that give hashes and arrays."""

    def record(self, record: Record) -> Lines:
        if record.layout == "choice":
            return self._choice(record)
        lines: Lines = []
        for field in record.fields:
            read = self.read if field.presence == "required" else self.read_unless_nil
            lines += read(field.type, f"value[{literal(field.key)}]")
        return lines

    def _choice(self, choice: Record) -> Lines:
        branches: Lines = []
        for field in choice.fields:
            if not self.is_leaf(field.type):
                branches.append(f"when {'Array' if isinstance(field.type, ListOf) else 'Hash'}")
                branches += indented(self.read(field.type, "value"))
        if not branches:
            return self.leaf("value")
        return ["case value", *branches, "else", *indented(self.leaf("value")), "end"]
