"""The structs that an app would declare for a Model. They hold its plain values."""

from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import (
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
from payloadbench_worker.runtimes.go.syntax import block, scalar_type
from payloadbench_worker.runtimes.routines import Lines


class Structs:
    """For a format with a schema. Their tags serve only the harness, which fills them."""

    def __init__(self, model: Model, suffix: str = "") -> None:
        self.model = model
        self._records = [each for each in model.records() if self.is_struct(Ref(each.name))]
        namer = Namer(separator="")
        self._names = {
            record.name: namer.claim(pascal_case(record.name.rpartition(".")[2])) + suffix
            for record in self._records
        }

    def is_struct(self, type_: Type) -> bool:
        return self.model.record(type_) is not None

    def is_pointer(self, field: Field) -> bool:
        if self.is_struct(field.type):
            return True
        may_be_absent = field.presence == "optional" or field.default is not None
        return may_be_absent and not self.has_nil(field.type)

    def tag(self, field: Field) -> str:
        assert field.name.isidentifier()
        return f'plain:"{field.name}"'

    def has_nil(self, type_: Type) -> bool:
        return self.type(type_).startswith(("[]", "map[", "*")) or self.type(type_) == "any"

    def type(self, type_: Type) -> str:
        match type_:
            case Scalar(kind):
                return scalar_type(kind)
            case ListOf(item):
                return f"[]{self.type(item)}"
            case MapOf(key, item):
                return f"map[{self.type(key)}]{self.type(item)}"
            case Nullable(inner):
                return ("" if self.has_nil(inner) else "*") + self.type(inner)
        enum = self.model.enum(type_)
        return enum.base if enum else self._names.get(type_.name, "any")

    def fields(self, record: Record) -> list[tuple[str, Field]]:
        """Each with its name in Go."""
        namer = Namer(separator="")
        return [(namer.claim(pascal_case(each.name, "Field")), each) for each in record.fields]

    def places(self, record: Record) -> dict[str, str]:
        """By the field's name, where the struct is in `value`."""
        return {field.name: f"value.{name}" for name, field in self.fields(record)}

    def text(self) -> str:
        return "\n\n".join("\n".join(self._declare(record)) for record in self._records)

    def _declare(self, record: Record) -> Lines:
        lines = [
            f"{name} {'*' * self.is_pointer(field)}{self.type(field.type)} `{self.tag(field)}`"
            for name, field in self.fields(record)
        ]
        return block(f"type {self._names[record.name]} struct", lines)
