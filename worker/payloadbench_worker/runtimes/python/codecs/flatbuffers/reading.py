"""Writes `read` for a FlatBuffer, where nothing is parsed until it is asked for."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import is_union, scalar_kind
from payloadbench.model.types import Record
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Call, Each, Leaf, Member, Step
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import Lines, block

# flatc has no accessor for a union's string.
_STRING_IN_UNION = [
    "length = table.Get(flatbuffers.number_types.Uint32Flags, table.Pos)",
    "text = table.Bytes[table.Pos + 4 : table.Pos + 4 + length]",
]


class TableReader(Reader):
    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(schema, verb)
        self._names = Names(schema.model)

    def signature(self, step: Step) -> str:
        return "kind, table" if is_union(self.model, step.type) else "value"

    def leaf(self, step: Leaf, at: str) -> Lines:
        return self.use(f"{at}.decode()" if step.kind == "string" else at)

    def record(self, record: Record, read: list[Member]) -> Lines:
        if not record.is_union:
            return super().record(record, read)
        cases: Lines = []
        for branch in read:
            cases += block(f"case {branch.field.number:d}", self._branch(branch.step))
        return block("match kind", cases) if cases else []

    def _branch(self, step: Step) -> Lines:
        if not isinstance(step, Call):
            return [*_STRING_IN_UNION, *self.read(step, "text")]
        made = f"value = {self._names.of(step.type.name)}()"
        return [made, "value.Init(table.Bytes, table.Pos)", *self.read(step, "value")]

    def field(self, member: Member) -> Lines:
        get, step = f"value.{self._names.pascal(member.record, member.field)}", member.step
        if isinstance(step, Each):
            return self._vector(step, get)
        if is_union(self.model, step.type):
            return self.read(step, f"{get}Type(), {get}()")
        if scalar_kind(self.model, step.type):
            return self.read(step, f"{get}()")
        if isinstance(step, Leaf) and step.kind == "bytes":
            return block(f"if not {get}IsNone()", self.read(step, f"{get}AsNumpy().tobytes()"))
        if isinstance(step, Call) and member.record.layout == "struct":
            return self.read(step, f"{get}({self._names.of(step.type.name)}())")
        return block(f"if (field := {get}()) is not None", self.read(step, "field"))

    def _vector(self, step: Each, get: str) -> Lines:
        if scalar_kind(self.model, step.item.type):
            return block(f"if not {get}IsNone()", self.read(step, f"{get}AsNumpy().tolist()"))
        item = f"{get}(index)"
        if is_union(self.model, step.item.type):
            item = f"{get}Type(index), {item}._tab"
        return block(f"for index in range({get}Length())", self.read(step.item, item))
