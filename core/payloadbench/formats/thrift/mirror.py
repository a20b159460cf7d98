"""The Model's definitions for parsed .thrift files."""

from typing import Literal

from msgspec.structs import replace

from payloadbench.formats import annotations
from payloadbench.formats.thrift.constants import default_of
from payloadbench.formats.thrift.programs import Program, name_of
from payloadbench.formats.thrift.syntax import Node, Token
from payloadbench.formats.thrift.wire import ENTRY_PREFIX, UUID
from payloadbench.model.types import (
    INTEGER_RANGES,
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
)

_BASE_TYPES = {
    "bool": Scalar("bool"),
    "byte": Scalar("int8"),
    "i8": Scalar("int8"),
    "i16": Scalar("int16"),
    "i32": Scalar("int32"),
    "i64": Scalar("int64"),
    "double": Scalar("float64"),
    "string": Scalar("string"),
    "binary": Scalar("bytes"),
}
# Typedefs can double a type's size at each step, or never end.
_LARGEST_TYPE = 100


def mirror(programs: list[Program]) -> dict[str, Definition]:
    return _Mirror(programs).run()


class _Mirror:
    def __init__(self, programs: list[Program]) -> None:
        self._declared = [(p, name, node) for p in programs for name, node in p.types.items()]
        self._definitions: dict[str, Definition] = {}
        self._enums = {p.prefix + name for p, name, node in self._declared if node.rule == "enum"}
        self._entries: dict[tuple[Type, Type], Ref] = {}
        self._steps = 0

    def run(self) -> dict[str, Definition]:
        for program, name, node in self._declared:
            name = program.prefix + name
            if node.rule == "typedef":
                self._type_in(program, node)
            elif node.rule == "enum":
                self._definitions[name] = _enum(program, name, node)
            else:
                self._definitions[name] = self._record(program, name, node)
        # Defaults come last, as they may be of types that are defined further down.
        written = {
            (program.prefix + name, source.tokens("IDENTIFIER")[0].value): (program, value)
            for program, name, node in self._declared
            for source in node.find("simple_field")
            if (value := source.child("const_value"))
        }
        for program, name, _ in self._declared:
            if isinstance(record := self._definitions.get(program.prefix + name), Record):
                model = Model(Ref(record.name), self._definitions)
                fields = tuple(
                    _with_default(field, default_of(model, written, record, field))
                    for field in record.fields
                )
                self._definitions[record.name] = replace(record, fields=fields)
        return self._definitions

    def _record(self, program: Program, name: str, node: Node) -> Record:
        is_union = node.rule == "union"
        fields: dict[str, Field] = {}
        numbers: set[int] = set()
        unnumbered = 0
        for source in node.find("field"):
            declaration = next(source.find("simple_field"))
            label = declaration.tokens("IDENTIFIER")[0]
            given = next(declaration.find("field_id")).tokens("INTCONSTANT")
            number = given[0].value if given else 0
            if number <= 0:
                # The compiler counts down from -1 for fields without a positive id.
                number = unnumbered = unnumbered - 1
            if number > INTEGER_RANGES["int16"][1]:
                raise program.error(label, f"the id of {label.value} is over 32767")
            if label.value in fields or number in numbers:
                raise program.error(label, f"the name or id of {label.value} is already in use")
            numbers.add(number)
            required = next(declaration.find("field_req")).tokens("REQUIRED") and not is_union
            presence: Literal["required", "optional"] = "required" if required else "optional"
            field = Field(label.value, self._type_in(program, declaration), number, presence)
            fields[field.name] = annotations.read_field(field, _annotations(source), self._enums)
        record = Record(name, tuple(fields.values()), "union" if is_union else "table")
        return annotations.read_record(record, _annotations(node))

    def _type_in(self, program: Program, declaration: Node) -> Type:
        self._steps = 0
        return self._type(program, next(declaration.find("field_type")))

    def _type(self, program: Program, node: Node) -> Type:
        first = node.first
        self._steps += 1
        if self._steps > _LARGEST_TYPE:
            raise program.error(first, f"{first.value} refers to itself or is nested too deeply")
        if first.type == "IDENTIFIER":
            return self._named(program, first)
        if first.value in _BASE_TYPES:
            return _BASE_TYPES[first.value]
        inner = [self._type(program, each) for each in node.find("field_type")]
        if first.type == "MAP":
            return self._map(*inner)
        return ListOf(inner[0], unique=first.type == "SET")

    def _named(self, program: Program, name: Token) -> Type:
        for owner, local in program.scopes(name.value):
            if node := owner.types.get(local):
                if node.rule == "typedef":
                    return self._type(owner, next(node.find("field_type")))
                return Ref(owner.prefix + local)
        if name.value == "uuid":
            return UUID
        raise program.error(name, f"the type {name.value} is not defined")

    def _map(self, key: Type, value: Type) -> Type:
        is_enum = isinstance(key, Ref) and key.name in self._enums
        if is_enum or (isinstance(key, Scalar) and key.kind not in ("float64", "bytes")):
            return MapOf(key, value)
        if (key, value) not in self._entries:
            name = f"{ENTRY_PREFIX}Entry{len(self._entries) + 1}"
            fields = (Field("key", key, 1, "required"), Field("value", value, 2, "required"))
            self._definitions[name] = Record(name, fields)
            self._entries[key, value] = Ref(name)
        return ListOf(self._entries[key, value])


def _with_default(field: Field, default: Value) -> Field:
    """A document may leave out a required field that has a default, which is then sent."""
    is_implicit = field.presence == "required" and default is not None
    return replace(field, default=default, presence="implicit" if is_implicit else field.presence)


def _enum(program: Program, name: str, node: Node) -> Enum:
    members: dict[str, Member] = {}
    low, high = INTEGER_RANGES["int32"]
    number = -1
    for item in node.find("enum_item"):
        if not item.parts:
            continue
        label = name_of(item)
        given = item.tokens("INTCONSTANT")
        number = given[0].value if given else number + 1
        if label.value in members:
            raise program.error(label, f"{label.value} is already defined")
        if not low <= number <= high:
            raise program.error(label, f"the value of {label.value} does not fit 32 bits")
        members[label.value] = annotations.read_member(
            Member(label.value, number), _annotations(item)
        )
    return annotations.read_enum(Enum(name, tuple(members.values()), open=True), _annotations(node))


def _annotations(node: Node) -> dict[str, str]:
    listed = node.child("type_annotations")
    return {
        each.first.value: each.tokens("LITERAL")[0].value
        for each in (listed.find("type_annotation") if listed else ())
        if each.tokens("LITERAL")
    }
