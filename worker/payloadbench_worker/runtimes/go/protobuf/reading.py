"""Writes `read` and `visit` for protoc-gen-go's structs."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import ListOf, MapOf, Type
from payloadbench_worker.runtimes.go.protobuf.generated import Generated
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.syntax import block, switch
from payloadbench_worker.runtimes.routines import Lines


class MessageReader(Reader):
    def __init__(self, schema: Schema, generated: Generated, verb: str) -> None:
        super().__init__(schema.model, verb)
        self._schema = schema
        self._generated = generated

    def define(self, name: str, type_: Type) -> Lines:
        record = self.model.record(type_)
        assert record
        lines = block("if value == nil", ["return 0"])
        oneofs: dict[str, dict[str, Lines]] = {}
        for field in record.fields:
            found = self._generated.field(record, field)
            symbol = self._generated.symbol(found)
            if field.extension:
                place = f"proto.GetExtension(value, {symbol}).({self._type(field.type)})"
                lines += self._read(field.type, place)
            elif found.oneof:
                branch = self._read(field.type, f"branch.{found.field}")
                oneofs.setdefault(found.oneof, {})[f"*{symbol}"] = branch
            else:
                lines += self._read(field.type, f"value.Get{found.field}()")
        for oneof, branches in oneofs.items():
            lines += switch(f"branch := value.{oneof}.(type)", branches)
        return self.summing(name, f"value {self._type(type_)}", lines)

    def _type(self, type_: Type) -> str:
        return self._generated.type(self._schema, type_)

    def _read(self, type_: Type, place: str) -> Lines:
        match type_:
            case ListOf(item, blob=True):
                return self.block_of(item, place)
            case ListOf(item) | MapOf(_, item):
                return block(f"for _, item := range {place}", self._read(item, "item"))
        if self.model.record(type_):
            return [f"sum += {self.function(type_)}({place})"]
        return self.leaf(type_, place)
