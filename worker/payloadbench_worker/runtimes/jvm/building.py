"""Writes `build`, which turns a plain value into a library's objects."""

import base64
from abc import ABC, abstractmethod
from functools import partial

import msgpack

from payloadbench.model.types import Enum, Field, ListOf, MapOf, Nullable, Record, Type, Value
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.methods import Method, Methods
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal

CONVERSIONS = {
    "Void": "null",
    "Boolean": "(Boolean) {}",
    "Byte": "(byte) toInt({})",
    "Short": "(short) toInt({})",
    "Integer": "toInt({})",
    "Long": "toLong({})",
    "BigInteger": "toBigInteger({})",
    "Float": "toFloat({})",
    "Double": "toDouble({})",
    "String": "(String) {}",
    "UUID": "toUuid({})",
    "byte[]": "(byte[]) {}",
    "ByteBuffer": "ByteBuffer.wrap((byte[]) {})",
    "com.google.protobuf.ByteString": "com.google.protobuf.ByteString.copyFrom((byte[]) {})",
    "okio.ByteString": "okio.ByteString.of((byte[]) {})",
}


def when_given(key: str, lines: Lines) -> Lines:
    """Runs `lines` with the record's value for `key` in `field`, if it has one."""
    return block(f"if ((field = fields.get({literal(key)})) != null)", lines)


class Builder(ABC):
    """Handles scalars, lists, maps and nulls. Subclasses say how records and enums are made."""

    def __init__(self, types: JavaTypes) -> None:
        self.types = types
        self.model = types.model
        self.names = types.names
        self.methods = Methods(types.names)
        self._constants: dict[str, None] = {}

    @abstractmethod
    def record(self, record: Record) -> Lines:
        """Convert the record held in `plain`, and return it."""

    def enum(self, enum: Enum, expression: str) -> str:
        return f"toInt({expression})"

    def members(self) -> str:
        """The contents of the class `Build`."""
        built = self.build(self.model.root, "plain")
        root = block("static Object build(Object plain)", [f"return {built};"])
        parts = ["\n".join(root), self.methods.text()]
        return "\n\n".join(filter(None, ["\n".join(self._constants), *parts]))

    def build(self, type_: Type, expression: str) -> str:
        if isinstance(type_, Nullable):
            return f"{expression} == null ? null : {self.build(type_.inner, expression)}"
        if enum := self.model.enum(type_):
            return self.enum(enum, expression)
        if conversion := CONVERSIONS.get(self.types.of(type_)):
            return conversion.format(expression)
        return f"{self.methods.of('build', type_, partial(self._method, type_))}({expression})"

    def fill(self, declaration: str, made: str, steps: list[Lines]) -> Lines:
        """Declares the record's object or builder, and runs a step for each field."""
        parts = self.methods.in_parts(steps, f"{declaration}, Map<?,?> fields", ["Object field;"])
        return ["Map<?, ?> fields = map(plain);", f"{declaration} = {made};", *parts]

    def declare(self, constant: str) -> None:
        self._constants[f"static final {constant};"] = None

    def given_or(self, field: Field, default: Value) -> str:
        """The field's plain value, for a library that must be given one."""
        packed = base64.b64encode(msgpack.packb(default)).decode()
        name = f"DEFAULT_{len(self._constants) + 1}"
        self.declare(f'Object {name} = Inputs.constant("{packed}")')
        return f"(field = fields.get({literal(field.name)})) != null ? field : {name}"

    def collection(self, type_: ListOf | MapOf) -> Lines:
        declared = f"{self.types.of(type_)} built"
        if isinstance(type_, MapOf):
            key = self.build(type_.key, "entry.getKey()")
            put = f"built.put({key}, {self.build(type_.value, 'entry.getValue()')});"
            return [
                f"{declared} = new LinkedHashMap<>(capacity(map(plain).size()));",
                *block("for (Map.Entry<?, ?> entry : map(plain).entrySet())", [put]),
                "return built;",
            ]
        size = "list(plain).size()"
        made = f"LinkedHashSet<>(capacity({size}))" if type_.unique else f"ArrayList<>({size})"
        add = f"built.add({self.build(type_.item, 'item')});"
        loop = block("for (Object item : list(plain))", [add])
        return [f"{declared} = new {made};", *loop, "return built;"]

    def _method(self, type_: Type) -> Method:
        if record := self.model.record(type_):
            return Method(self.types.of(type_), "Object plain", self.record(record))
        assert isinstance(type_, ListOf | MapOf)
        return Method(self.types.of(type_), "Object plain", self.collection(type_))
