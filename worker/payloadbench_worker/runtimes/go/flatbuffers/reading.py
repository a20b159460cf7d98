"""Writes `read` and `visit` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union
from payloadbench.model.types import Model
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.go import syntax
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.syntax import block, number
from payloadbench_worker.runtimes.plan import Each, Leaf, Member, Step, Switch
from payloadbench_worker.runtimes.routines import Lines


class TableReader(Reader):
    """`at` is a place in the buffer."""

    switches = ("union", "choice")

    def __init__(self, model: Model, layout: Layout, verb: str) -> None:
        super().__init__(model, verb)
        self._packing = Packing(model, layout)

    def define(self, name: str, step: Step) -> Lines:
        lines = self.content(step, "at")
        if is_union(self.model, step.type):
            return self.summing(name, "table *flatbuffers.Table, kind uint8, at offset", lines)
        if self._packing.struct(step.type):
            return self.summing(name, "table *flatbuffers.Table, at offset", lines)
        pointer = ["table := &value"] if lines else []
        return self.summing(name, "value flatbuffers.Table", [*pointer, *lines])

    def field(self, member: Member) -> Lines:
        field, step = member.field, member.step
        if struct := self._packing.layout.structs.get(member.record.name):
            return self.read(step, f"at + {struct.offsets[field.name]:d}")
        # Where its slot lies in the vtable. A union's type numbers lie in the slot before.
        entry, default = 4 + 2 * field.number, default_of(self.model, field)
        if isinstance(step, Leaf) and default is not None:
            get = f"table.Get{step.kind.capitalize()}Slot({entry:d}, {number(default, step.kind)})"
            return super().leaf(step, get)
        if is_union(self.model, field.type):
            kinds = f"table.GetUint8Slot({entry - 2:d}, 0)"
            body = super().call(step, f"table, {kinds}, table.Pos+found")
        elif isinstance(step, Each):
            body = block("for index := range table.VectorLen(found)", self._item(step.item, entry))
        else:
            body = self.read(step, "table.Pos+found")
        return block(f"if found := offset(table.Offset({entry:d})); found != 0", body)

    def _item(self, item: Step, entry: int) -> Lines:
        place = f"item(table, {entry:d}, index, {self._packing.size(item.type):d})"
        if not is_union(self.model, item.type):
            return self.read(item, place)
        kind = f"table.GetUint8(item(table, {entry - 2:d}, index, 1))"
        return super().call(item, f"table, {kind}, {place}")

    def switch(self, switch: Switch) -> Lines:
        cases = {}
        for branch in switch.branches:
            # In a union, even a struct lies behind an offset.
            place = "table.Indirect(at)" if self._packing.struct(branch.field.type) else "at"
            cases[f"{branch.field.number:d}"] = self.read(branch.step, place)
        return syntax.switch("kind", cases)

    def leaf(self, step: Leaf, at: str) -> Lines:
        if step.kind not in ("string", "bytes"):
            return super().leaf(step, f"table.Get{step.kind.capitalize()}({at})")
        function = "Text" if step.kind == "string" else "Bytes"
        return [f"sum += {self.leaves}.{function}(table.ByteVector({at}))"]

    def each(self, step: Each, at: str, depth: int) -> Lines:
        body = self.read(step.item, f"{at} + index*{self._packing.size(step.item.type):d}")
        return block(f"for index := range offset({step.type.length:d})", body)

    def call(self, step: Step, at: str) -> Lines:
        child = f"flatbuffers.Table{{Bytes: table.Bytes, Pos: table.Indirect({at})}}"
        return super().call(step, f"table, {at}" if self._packing.struct(step.type) else child)
