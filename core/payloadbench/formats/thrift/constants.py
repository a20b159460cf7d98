"""The values of fields' defaults, which may name constants and enum members."""

import uuid
from collections.abc import Mapping
from typing import TypeAlias

from payloadbench.formats.thrift.programs import Program
from payloadbench.formats.thrift.syntax import Node, Token
from payloadbench.formats.thrift.wire import UUID, map_entry
from payloadbench.model.types import (
    INTEGER_RANGES,
    Field,
    ListOf,
    MapOf,
    Model,
    Record,
    Scalar,
    Type,
    Value,
)

# Constants can double a value's size at each step, or never end.
_LARGEST_VALUE = 10_000
_DEEPEST_VALUE = 64


# The defaults as they are written, by record and field.
Written: TypeAlias = Mapping[tuple[str, str], tuple[Program, Node]]


def default_of(model: Model, written: Written, record: Record, field: Field) -> Value:
    found = written.get((record.name, field.name))
    return _Evaluation(model, written).value(*found, field.type, 0) if found else None


class _Evaluation:
    def __init__(self, model: Model, written: Written) -> None:
        self._model = model
        self._written = written
        self._steps = 0

    def value(self, program: Program, node: Node, type_: Type, depth: int) -> Value:
        first = node.first
        self._steps += 1
        if self._steps > _LARGEST_VALUE or depth > _DEEPEST_VALUE:
            raise program.error(first, "this value refers to itself or is too large")
        if first.type == "IDENTIFIER":
            return self._named(program, first, type_, depth)
        if first.type in ("[", "{"):
            return self._collection(program, node, type_, depth + 1)
        return self._scalar(program, first, first.value, type_)

    def _named(self, program: Program, name: Token, type_: Type, depth: int) -> Value:
        for owner, local in program.scopes(name.value):
            if constant := owner.constants.get(local):
                return self.value(owner, next(constant.find("const_value")), type_, depth + 1)
        # A member of the field's own enum, or of the enum that the name begins with.
        enum_name, _, label = name.value.rpartition(".")
        named = (self._model.definitions.get(o.prefix + n) for o, n in program.scopes(enum_name))
        for enum in (self._model.enum(type_), *named):
            for member in getattr(enum, "members", ()):
                if member.name == label:
                    return self._scalar(program, name, member.number, type_)
        raise program.error(name, f"the constant {name.value} is not defined")

    def _collection(self, program: Program, node: Node, type_: Type, depth: int) -> Value:
        def value(item: Node, item_type: Type) -> Value:
            return self.value(program, item, item_type, depth)

        items = list(node.find("const_value"))
        pairs = list(zip(items[::2], items[1::2], strict=False))
        is_map = node.first.type == "{" or not items
        if is_map and isinstance(type_, MapOf):
            return {value(key, type_.key): value(item, type_.value) for key, item in pairs}
        if is_map and (entry := map_entry(self._model, type_)):
            return [
                {f.name: value(part, f.type) for f, part in zip(entry.fields, pair, strict=True)}
                for pair in pairs
            ]
        if (node.first.type == "[" or not items) and isinstance(type_, ListOf):
            return [value(item, type_.item) for item in items]
        if is_map and (record := self._model.record(type_)):
            types = {field.name: field.type for field in record.fields}
            if all(key.first.value in types for key, _ in pairs):
                given = {k.first.value: value(item, types[k.first.value]) for k, item in pairs}
                return self._completed(record, given, depth)
        raise program.error(node.first, "this value does not fit its field's type")

    def _completed(self, record: Record, value: dict[str, Value], depth: int) -> Value:
        """The defaults of required fields are sent too, so they count towards the size."""
        for field in record.fields:
            found = self._written.get((record.name, field.name))
            if found and field.presence != "optional" and field.name not in value:
                value[field.name] = self.value(*found, field.type, depth)
        return value

    def _scalar(self, program: Program, at: Token, value: Value, type_: Type) -> Value:
        kind = (
            type_.kind if isinstance(type_, Scalar) else "int32" if self._model.enum(type_) else ""
        )
        match value:
            case str() if type_ == UUID:
                try:
                    return uuid.UUID(value).bytes
                except ValueError:
                    pass
            case str() if kind in ("string", "bytes"):
                return value if kind == "string" else value.encode()
            case int() | float() if kind == "float64":
                return float(value)
            case int() if kind == "bool":
                return bool(value)
            case int() if kind in INTEGER_RANGES:
                # As in generated code, 0xFF in a byte is -1.
                low, high = INTEGER_RANGES[kind]
                return (value - low) % (high - low + 1) + low
        raise program.error(at, f"{at.value!r} does not fit its field's type")
