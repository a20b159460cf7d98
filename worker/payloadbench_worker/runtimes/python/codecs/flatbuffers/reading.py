"""Writes `read` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union
from payloadbench_worker.runtimes.flatbuffers import Packing
from payloadbench_worker.runtimes.plan import Each, Leaf, Member, Step, Switch
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import Lines, block, literal


class TableReader(Reader):
    """`at` is a place in the buffer."""

    switches = ("union", "choice")

    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(schema, verb)
        self._packing = Packing(self.model, Layout.of(schema))

    def signature(self, step: Step) -> str:
        if is_union(self.model, step.type):
            return "table, kind, at"
        return "table, at" if self._packing.struct(step.type) else "table"

    def field(self, member: Member) -> Lines:
        field, step = member.field, member.step
        if struct := self._packing.layout.structs.get(member.record.name):
            return self.read(step, f"at + {struct.offsets[field.name]:d}")
        # Where its slot lies in the vtable. A union's type numbers lie in the slot before.
        entry = 4 + 2 * field.number
        found, default = f"offset := table.Offset({entry})", default_of(self.model, field)
        if isinstance(step, Leaf) and default is not None:
            value = f"table.Get({_flags(step)}, table.Pos + offset)"
            return self.use(f"{value} if ({found}) else {literal(default)}")
        if is_union(self.model, field.type):
            kind = f"table.GetSlot({entry - 2}, 0, types.Uint8Flags)"
            body = [f"{self.function(step)}(table, {kind}, table.Pos + offset)"]
        elif isinstance(step, Each):
            body = self._vector(step.item, entry)
        elif isinstance(step, Leaf) and step.kind == "bytes":
            body = self.use("table.GetVectorAsNumpy(types.Uint8Flags, offset).tobytes()")
        else:
            body = self.read(step, "table.Pos + offset")
        return block(f"if {found}", body)

    def _vector(self, item: Step, entry: int) -> Lines:
        if isinstance(item, Leaf) and self._packing.in_place(item.type):
            items = f"table.GetVectorAsNumpy({_flags(item)}, offset).tolist()"
            return block(f"for item in {items}", self.use("item"))
        size = self._packing.size(item.type)
        places = f"range(start, start + {size:d} * table.VectorLen(offset), {size:d})"
        if is_union(self.model, item.type):
            kinds = f"table.GetVectorAsNumpy(types.Uint8Flags, table.Offset({entry - 2}))"
            call = f"{self.function(item)}(table, kind, at)"
            loop = block(f"for kind, at in zip({kinds}.tolist(), {places})", [call])
        else:
            loop = block(f"for at in {places}", self.read(item, "at"))
        return ["start = table.Vector(offset)", *loop]

    def switch(self, switch: Switch) -> Lines:
        cases: Lines = []
        for branch in switch.branches:
            # In a union, even a struct lies behind an offset.
            place = "table.Indirect(at)" if self._packing.struct(branch.field.type) else "at"
            cases += block(f"case {branch.field.number:d}", self.read(branch.step, place))
        return block("match kind", cases) if cases else []

    def leaf(self, step: Leaf, at: str) -> Lines:
        if step.kind in ("string", "bytes"):
            return self.use(f"table.String({at}).decode()")
        return self.use(f"table.Get({_flags(step)}, {at})")

    def each(self, step: Each, at: str, depth: int) -> Lines:
        place = f"{at} + index * {self._packing.size(step.item.type):d}"
        return block(f"for index in range({step.type.length:d})", self.read(step.item, place))

    def call(self, step: Step, at: str) -> Lines:
        if self._packing.struct(step.type):
            return super().call(step, f"table, {at}")
        return super().call(step, f"Table(table.Bytes, table.Indirect({at}))")


def _flags(leaf: Leaf) -> str:
    return f"types.{leaf.kind.capitalize()}Flags"
