"""Writes `read` and `visit` for tagged structs."""

from payloadbench.model.types import ListOf, MapOf, Nullable, Type
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block, numbered
from payloadbench_worker.runtimes.routines import Lines, render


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

    def define(self, name: str, type_: Type) -> Lines:
        record = self.model.record(type_)
        lines: Lines = []
        if record and self._structs.is_struct(type_):
            for member, field in self._structs.fields(record):
                read = self._read_unless_nil if self._structs.is_pointer(field) else self._read
                lines += read(field.type, f"value.{member}", 0)
        else:
            lines = self._read(type_, "(*value)", 0)
        return self.summing(name, f"value *{self._structs.type(type_)}", lines)

    def _read(self, type_: Type, place: str, depth: int) -> Lines:
        if self._structs.type(type_) == "any":
            self._meets_any = True
            return [f"sum += {self.verb}Any({place})"]
        item, index = numbered("item", depth), numbered("index", depth)
        match type_:
            case Nullable(inner):
                read = self._read if self._structs.has_nil(inner) else self._read_unless_nil
                return read(inner, place, depth)
            case ListOf(inner, blob=True):
                return self.block_of(inner, place)
            case ListOf(inner) if self._structs.is_struct(inner):
                body = self._read(inner, f"{place}[{index}]", depth + 1)
                return block(f"for {index} := range {place}", body)
            case ListOf(inner) | MapOf(_, inner):
                return block(f"for _, {item} := range {place}", self._read(inner, item, depth + 1))
        if self._structs.is_struct(type_):
            return [f"sum += {self.function(type_)}(&{place})"]
        return self.leaf(type_, place)

    def _read_unless_nil(self, type_: Type, pointer: str, depth: int) -> Lines:
        if self._structs.is_struct(type_):
            body = [f"sum += {self.function(type_)}({pointer})"]
        else:
            body = self._read(type_, f"*{pointer}", depth)
        return block(f"if {pointer} != nil", body)
