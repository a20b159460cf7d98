"""Writes `read` and `visit` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.flatbuffers.layout import default_of, is_union, scalar_kind
from payloadbench.model.types import Model, Record
from payloadbench_worker.runtimes.flatc import OPAQUE
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.syntax import block, switch
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Call, Each, Leaf, Member, Step
from payloadbench_worker.runtimes.routines import Lines

# flatc has no accessor for a union's string.
_STRING_IN_UNION = "table.Bytes[table.Pos+4:][:table.GetUint32(table.Pos)]"


class TableReader(Reader):
    def __init__(self, model: Model, names: Names, verb: str) -> None:
        super().__init__(model, verb)
        self._names = names

    def define(self, name: str, step: Step) -> Lines:
        assert isinstance(step, Call)
        parameters = f"value {self._class(step)}"
        if is_union(self.model, step.type):
            parameters = "kind uint8, table flatbuffers.Table"
        return self.summing(name, parameters, self.content(step, "value"))

    def leaf(self, step: Leaf, at: str) -> Lines:
        if step.kind == "string":
            return [f"sum += {self.leaves}.Text({at})"]
        return super().leaf(step, at)

    def record(self, record: Record, read: list[Member]) -> Lines:
        if not record.is_union:
            return super().record(record, read)
        return switch("kind", {f"{each.field.number:d}": self._branch(each.step) for each in read})

    def field(self, member: Member) -> Lines:
        get, step = f"value.{self._names.pascal(member.record, member.field)}", member.step
        if member.record.layout == "struct":
            return self._in_struct(step, get)
        if isinstance(step, Each):
            return block(f"for index := range {get}Length()", self._item(step.item, get))
        if is_union(self.model, step.type):
            found = f"if table := (flatbuffers.Table{{}}); {get}(&table)"
            return block(found, self.read(step, f"uint8({get}Type()), table"))
        if default_of(self.model, member.field) is not None:
            return self.read(step, f"{get}()")
        if isinstance(step, Call):
            got, at = f"{get}(new({self._class(step)}))", "*field"
        elif scalar_kind(self.model, step.type):
            got, at = f"{get}()", "*field"
        else:
            is_bytes = isinstance(step, Leaf) and step.kind == "bytes"
            got, at = f"{get}{'Bytes' * is_bytes}()", "field"
        return block(f"if field := {got}; field != nil", self.read(step, at))

    def _in_struct(self, step: Step, get: str) -> Lines:
        if isinstance(step, Each):
            places = range(step.type.length or 0)
            return [line for n in places for line in self._in_struct(step.item, f"{get}{n}")]
        got = f"*{get}(new({self._class(step)}))" if isinstance(step, Call) else f"{get}()"
        return self.read(step, got)

    def _item(self, item: Step, get: str) -> Lines:
        if not isinstance(item, Call):
            return self.read(item, f"{get}(index)")
        held, at = self._class(item), "item"
        if is_union(self.model, item.type):
            held, at = f"fb.{OPAQUE}", f"{get}Type(index), item.Table()"
        return [f"var item {held}", f"{get}(&item, index)", *self.read(item, at)]

    def _branch(self, step: Step) -> Lines:
        if not isinstance(step, Call):
            return self.read(step, _STRING_IN_UNION)
        made = [f"var value {self._class(step)}", "value.Init(table.Bytes, table.Pos)"]
        return [*made, *self.read(step, "value")]

    def _class(self, step: Call) -> str:
        return f"fb.{self._names.of(step.type.name)}"
