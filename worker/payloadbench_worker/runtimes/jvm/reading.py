"""Writes `read`, which hands every value of a decoded message to a Sink or a Witness."""

from abc import ABC, abstractmethod
from functools import partial

from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.methods import Method, Methods
from payloadbench_worker.runtimes.jvm.syntax import Lines, block


class Reader(ABC):
    """Handles scalars, lists, maps and nulls. Subclasses say how fields and enums are read."""

    def __init__(self, types: JavaTypes, sink: str) -> None:
        self.types = types
        self.model = types.model
        self.names = types.names
        self.methods = Methods(types.names)
        self.sink = f"{sink} sink"

    @abstractmethod
    def field(self, record: Record, field: Field) -> Lines:
        """Read one field of the record held in `value`."""

    def enum_number(self, expression: str) -> str:
        return f"{expression}.getValue()"

    def members(self) -> str:
        """The contents of the class `Read` or `Visit`."""
        root = self.model.root
        cast = f"{self.types.of(root)} value = cast(message);"
        start = block(
            f"static void read(Object message, {self.sink})", [cast, *self.read(root, "value")]
        )
        return "\n\n".join(filter(None, ["\n".join(start), self.methods.text()]))

    def read(self, type_: Type, expression: str) -> Lines:
        if isinstance(type_, Nullable):
            return block(f"if ({expression} != null)", self.read(type_.inner, expression))
        if isinstance(type_, Scalar):
            return self.scalar(type_, expression)
        if self.model.enum(type_):
            return [f"sink.take({self.enum_number(expression)});"]
        name = self.methods.of("read", type_, partial(self._method, type_))
        return [f"{name}({expression}, sink);"]

    def scalar(self, scalar: Scalar, expression: str) -> Lines:
        match scalar.kind, self.types.of(scalar):
            case "null", _:
                return []
            case "bytes", _:
                return [f"sink.takeBytes({expression});"]
            case "uint32", "Integer":
                return [f"sink.take(Integer.toUnsignedLong({expression}));"]
            case "uint64", "Long":
                return [f"sink.takeUnsigned({expression});"]
        return [f"sink.take({expression});"]

    def record(self, record: Record) -> Lines:
        steps = [self.field(record, field) for field in record.fields]
        return self.methods.in_parts(steps, f"{self.names.of(record.name)} value, {self.sink}")

    def by_class(self, branches: list[Type]) -> Lines:
        """Read the Object in `value`, which is one of these."""
        lines: Lines = []
        for branch in branches:
            read = self.read(branch, f"(({self.types.of(branch)}) value)")
            lines += block(f"if (value instanceof {self.types.erased(branch)})", [*read, "return;"])
        return lines

    def entries(self, key: Type, value: Type, expression: str) -> Lines:
        entry = f"Map.Entry<{self.types.of(key)}, {self.types.of(value)}> entry"
        both = [*self.read(key, "entry.getKey()"), *self.read(value, "entry.getValue()")]
        return block(f"for ({entry} : {expression}.entrySet())", both)

    def collection(self, type_: ListOf | MapOf) -> Lines:
        if isinstance(type_, MapOf):
            return self.entries(type_.key, type_.value, "value")
        header = f"for ({self.types.of(type_.item)} item : value)"
        return block(header, self.read(type_.item, "item"))

    def _method(self, type_: Type) -> Method:
        parameters = f"{self.types.of(type_)} value, {self.sink}"
        if record := self.model.record(type_):
            return Method("void", parameters, self.record(record))
        assert isinstance(type_, ListOf | MapOf)
        return Method("void", parameters, self.collection(type_))
