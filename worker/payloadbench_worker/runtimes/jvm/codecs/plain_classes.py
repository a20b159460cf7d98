"""Classes with public fields, for the formats that have no schema and so no generator."""

from payloadbench.model.types import Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.jvm.building import Builder, when_given
from payloadbench_worker.runtimes.jvm.java_types import PRIMITIVES, JavaTypes
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal
from payloadbench_worker.runtimes.plan import Member

# What a plain value must be to belong to each branch of a choice, in the order of testing.
_BRANCH_TESTS = {
    "string_value": "plain instanceof String",
    "bool_value": "plain instanceof Boolean",
    "bytes_value": "plain instanceof byte[]",
    "list_value": "plain instanceof List",
    "object_value": "plain instanceof Map",
    "int_value": "!(plain instanceof Double)",
    "double_value": "plain instanceof Number",
}


class PlainTypes(JavaTypes):
    def __init__(self, model: Model, annotation: str | None = None) -> None:
        """`annotation` gives a field its key, with `{}` in place of the key."""
        super().__init__(model)
        self._annotation = annotation

    def of(self, type_: Type) -> str:
        if (record := self.model.record(type_)) and not self.has_class(record):
            return "Object"
        return "BigInteger" if type_ == Scalar("uint64") else super().of(type_)

    def has_class(self, record: Record) -> bool:
        return record.layout != "choice"

    def declarations(self) -> str:
        """The contents of `Classes`."""
        classes = [self._declaration(each) for each in self.model.records() if self.has_class(each)]
        return "\n\n".join(map("\n".join, classes))

    def _declaration(self, record: Record) -> Lines:
        lines = []
        for field in record.fields:
            java = self.of(field.type)
            if field.presence == "required":
                java = PRIMITIVES.get(java, java)
            key = f"{self._annotation.format(literal(field.key))} " if self._annotation else ""
            lines.append(f"{key}public {java} {self.names.camel(record, field)};")
        return block(f"public static final class {self.names.of(record.name)}", lines)


class PlainBuilder(Builder):
    def record(self, record: Record) -> Lines:
        if record.layout == "choice":
            return self._choice(record)
        steps = [
            when_given(
                field.key,
                [f"value.{self.names.camel(record, field)} = {self.build(field.type, 'field')};"],
            )
            for field in record.fields
        ]
        name = self.types.of(Ref(record.name))
        return [*self.fill(f"{name} value", f"new {name}()", steps), "return value;"]

    def _choice(self, choice: Record) -> Lines:
        order = list(_BRANCH_TESTS)
        *tested, last = sorted(choice.fields, key=lambda field: order.index(field.name))
        lines: Lines = []
        for field in tested:
            built = self.build(field.type, "plain")
            lines += block(f"if ({_BRANCH_TESTS[field.name]})", [f"return {built};"])
        return [*lines, f"return {self.build(last.type, 'plain')};"]


class PlainReader(Reader):
    switches = ("choice",)

    def field(self, member: Member) -> Lines:
        return self.read(member.guarded, f"value.{self.names.camel(member.record, member.field)}")
