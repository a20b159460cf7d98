"""Writes `build`, which copies an app's structs into the generated ones."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Record, Type
from payloadbench_worker.runtimes.go.protobuf.generated import Generated
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.routines import Lines, Routines


class MessageBuilder(Routines[Type]):
    def __init__(self, schema: Schema, structs: Structs, generated: Generated, vt: bool) -> None:
        super().__init__(schema.model, "build")
        self._schema = schema
        self._structs = structs
        self._generated = generated
        self._vt = vt

    def define(self, name: str, type_: Type) -> Lines:
        plain, built = self._structs.type(type_), self._type(type_)
        if isinstance(type_, ListOf):
            copy = [f"built[index] = {self._convert(type_.item, 'value[index]')}"]
            body = [f"built := make({built}, len(value))", *block("for index := range value", copy)]
        elif isinstance(type_, MapOf):
            copy = [f"built[key] = {self._convert(type_.value, 'item')}"]
            loop = block("for key, item := range value", copy)
            body = [
                *block("if value == nil", ["return nil"]),
                f"built := make({built}, len(value))",
            ]
            body += loop
        else:
            record = self.model.record(type_)
            assert record
            plain, body = f"*{plain}", [f"built := &{built[1:]}{{}}"]
            for member, field in self._structs.fields(record):
                body += self._set(record, field, f"value.{member}")
        return block(f"func {name}(value {plain}) {built}", [*body, "return built"])

    def _type(self, type_: Type) -> str:
        return self._generated.type(self._schema, type_)

    def _convert(self, type_: Type, place: str) -> str:
        if self.model.record(type_):
            pointer = place[1:] if place.startswith("*") else f"&{place}"
            return f"{self.function(type_)}({pointer})"
        if self.model.enum(type_):
            return f"{self._type(type_)}({place})"
        if isinstance(type_, ListOf) and type_.blob:
            return f"blocks.Pack({place})"
        same = self._type(type_) == self._structs.type(type_)
        return place if same else f"{self.function(type_)}({place})"

    def _set(self, record: Record, field: Field, place: str) -> Lines:
        name, is_pointer = self._generated.field(record, field), self._structs.is_pointer(field)
        converted = self._convert(field.type, f"*{place}" if is_pointer else place)
        symbol = self._generated.symbol(name)
        if field.extension and self._vt:
            line = 'panic("the payload sets an extension, which vtprotobuf does not write")'
        elif field.extension:
            line = f"proto.SetExtension(built, {symbol}, {converted})"
        elif name.oneof:
            line = f"built.{name.oneof} = &{symbol}{{{name.field}: {converted}}}"
        elif name.presence and not self._type(field.type).startswith(("*", "[]")):
            pointer = place if is_pointer else f"&{place}"
            if self.model.enum(field.type):
                pointer = f"(*{self._type(field.type)})({pointer})"
            return [f"built.{name.field} = {pointer}"]
        else:
            line = f"built.{name.field} = {converted}"
            if not is_pointer:
                return [line]
        can_be_nil = is_pointer or self._structs.has_nil(field.type)
        return block(f"if {place} != nil", [line]) if can_be_nil else [line]
