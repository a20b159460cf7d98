"""`@Serializable` classes in Kotlin. Java builds and reads them, as it does for every codec."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from payloadbench.errors import UnsupportedError
from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Type
from payloadbench_worker.runtimes.jvm.building import Builder
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.syntax import Lines, literal

_KOTLIN_NAMES = {"Integer": "Int", "byte[]": "ByteArray"}
# A method's parameters fill at most 255 slots. `this` and a marker take two of a constructor's.
_SLOTS = 253
_TWO_SLOTS = ("Long", "Double")
_ESCAPES = {"$": "\\$", "\f": "\\u000c"}


@dataclass(frozen=True)
class Default:
    kotlin: str
    java: str


NULL = Default("null", "null")


class KotlinTypes(JavaTypes, ABC):
    @abstractmethod
    def annotations(self, record: Record, field: Field) -> str: ...

    @abstractmethod
    def default(self, record: Record, field: Field) -> Default | None:
        """What an absent field holds, and what is not written. None for a required field."""

    @abstractmethod
    def key(self, field: Field) -> str:
        """Of the field in a plain value."""

    def kotlin(self, type_: Type) -> str:
        match type_:
            case Nullable(inner):
                return f"{self.kotlin(inner)}?"
            case ListOf(item):
                return f"List<{self.kotlin(item)}>"
            case MapOf(key, value):
                return f"Map<{self.kotlin(key)}, {self.kotlin(value)}>"
        return _KOTLIN_NAMES.get(self.of(type_), self.of(type_))

    def held(self, record: Record, field: Field) -> Type:
        return Nullable(field.type) if self.default(record, field) == NULL else field.type

    def declared(self, record: Record, field: Field) -> str:
        return self.kotlin(self.held(record, field))

    def declaration(self, record: Record) -> str:
        self._check_width(record)
        lines = [f"@Serializable\nclass {self.names.of(record.name)}("]
        for field in record.fields:
            name, default = self.names.camel(record, field), self.default(record, field)
            declared = f"@JvmField val {name}: {self.declared(record, field)}"
            given = f" = {default.kotlin}" if default else ""
            lines.append(f"  {self.annotations(record, field)} {declared}{given},")
        return "\n".join([*lines, ")"])

    def _check_width(self, record: Record) -> None:
        """The plugin's constructor takes every field, and an int for each 32 of them."""
        held = [self.held(record, field) for field in record.fields]
        doubled = [t for t in held if not isinstance(t, Nullable) and self.of(t) in _TWO_SLOTS]
        if len(held) + len(doubled) + len(held) // 32 + 1 > _SLOTS:
            raise UnsupportedError(
                "kotlinx.serialization passes all of a record's fields to one constructor, and "
                f"the JVM allows none as long as a record of {len(held):,} fields needs."
            )


class KotlinBuilder(Builder):
    types: KotlinTypes

    def record(self, record: Record) -> Lines:
        arguments = ",\n".join(f"    {self._argument(record, field)}" for field in record.fields)
        made = f"return new {self.names.of(record.name)}(\n{arguments});"
        return ["Map<?, ?> fields = map(plain);", "Object field;", *made.split("\n")]

    def _argument(self, record: Record, field: Field) -> str:
        given = f"fields.get({literal(self.types.key(field))})"
        if not (default := self.types.default(record, field)):
            return self.build(field.type, given)
        return f"(field = {given}) != null ? {self.build(field.type, 'field')} : {default.java}"


def kotlin_literal(text: str) -> str:
    """Kotlin lacks `\\f`, and reads `$` as the start of an expression."""
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    return _ESCAPES.get(character) or literal(character)[1:-1]
