"""Prints `read` in Java, which hands each value to a Sink or, as `visit`, to a Witness."""

from payloadbench.model.types import Record, Scalar
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.methods import Methods
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal
from payloadbench_worker.runtimes.plan import (
    Call,
    Each,
    Entries,
    IfPresent,
    Leaf,
    Member,
    Step,
    Switch,
    members,
)
from payloadbench_worker.runtimes.printer import Printer


class Reader(Printer):
    """Each record, list and map has a method, which holds it in `value`."""

    def __init__(self, types: JavaTypes, sink: str) -> None:
        super().__init__(types.model, "read")
        self.types = types
        self.names = types.names
        self.worklist = self.methods = Methods(types.names)
        self.sink = f"{sink} sink"

    def text(self) -> str:
        """The contents of the class `Read` or `Visit`."""
        cast = f"{self.types.of(self.model.root)} value = cast(message);"
        body = [cast, *self.read(self.root(), "value")]
        start = block(f"static void read(Object message, {self.sink})", body)
        return "\n\n".join(filter(None, ["\n".join(start), self.methods.text()]))

    def claim(self, step: Step) -> str:
        return self.methods.claim("read", step.type)

    def define(self, name: str, step: Step) -> Lines:
        body = (
            self.content(step, "value") if isinstance(step, Call) else super().read(step, "value")
        )
        return block(f"static void {name}({self.types.of(step.type)} value, {self.sink})", body)

    def read(self, step: Step, at: str, depth: int = 0) -> Lines:
        return self.call(step, at) if isinstance(step, Each | Entries) else super().read(step, at)

    def call(self, step: Step, at: str) -> Lines:
        return [f"{self.function(step)}({at}, sink);"]

    def leaf(self, step: Leaf, at: str) -> Lines:
        match step.kind, self.types.of(step.type):
            case _ if not isinstance(step.type, Scalar):
                at = self.enum_number(at)
            case "null", _:
                return []
            case "bytes", _:
                return [f"sink.takeBytes({at});"]
            case "uint32", "Integer":
                at = f"Integer.toUnsignedLong({at})"
            case "uint64", "Long":
                return [f"sink.takeUnsigned({at});"]
        return [f"sink.take({at});"]

    def enum_number(self, at: str) -> str:
        return f"{at}.getValue()"

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return block(f"if ({at} != null)", self.read(step.then, at))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        header = f"for ({self.types.of(step.item.type)} item : {at})"
        return block(header, self.read(step.item, "item"))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        entry = f"Map.Entry<{self.types.of(step.key.type)}, {self.types.of(step.value.type)}> entry"
        both = self.read(step.key, "entry.getKey()") + self.read(step.value, "entry.getValue()")
        return block(f"for ({entry} : {at}.entrySet())", both)

    def in_any(self, step: Step, at: str, depth: int = 1) -> Lines:
        """For a place that the library has filled with its own maps and lists."""
        if self.is_whole(step) or isinstance(step, Leaf):
            return [f"readAny({at}, sink);"]
        if isinstance(step, IfPresent):
            return self.in_any(step.then, at, depth)
        class_, held, item = "Map<?, ?>", f"held{depth}", f"item{depth}"
        if isinstance(step, Each):
            body = block(f"for (Object {item} : {held})", self.in_any(step.item, item, depth + 1))
            class_ = "List<?>"
        elif isinstance(step, Entries):
            entry = self.read(step.key, f"(String) {item}.getKey()")
            entry += self.in_any(step.value, f"{item}.getValue()", depth + 1)
            body = block(f"for (Map.Entry<?, ?> {item} : {held}.entrySet())", entry)
        else:
            read, body = members(self.model, step), []
            if read[0].record.is_union:
                return [line for branch in read for line in self.in_any(branch.step, at, depth)]
            for each in read:
                body += self.in_any(each.step, f"{held}.get({literal(each.field.key)})", depth + 1)
        return block(f"if ({at} instanceof {class_} {held})", body)

    def record(self, record: Record, read: list[Member]) -> Lines:
        parameters = f"{self.names.of(record.name)} value, {self.sink}"
        return self.methods.in_parts(self.parts(record, read), parameters)

    def switch(self, switch: Switch) -> Lines:
        """Reads the Object in `value` by its class."""
        lines: Lines = []
        for step in (branch.step for branch in switch.branches):
            body = [*self.read(step, f"(({self.types.of(step.type)}) value)"), "return;"]
            lines += block(f"if (value instanceof {self.types.erased(step.type)})", body)
        return lines
