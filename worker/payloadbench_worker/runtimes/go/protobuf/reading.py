"""Writes `read` and `visit` for protoc-gen-go's structs."""

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.go import syntax
from payloadbench_worker.runtimes.go.protobuf.generated import Generated
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.plan import Member, Step, Switch
from payloadbench_worker.runtimes.routines import Lines


class MessageReader(Reader):
    switches = ("oneof",)

    def __init__(self, schema: Schema, generated: Generated, verb: str) -> None:
        super().__init__(schema.model, verb)
        self._schema = schema
        self._generated = generated

    def define(self, name: str, step: Step) -> Lines:
        lines = [*block("if value == nil", ["return 0"]), *self.content(step, "value")]
        return self.summing(name, f"value {self._generated.type(self._schema, step.type)}", lines)

    def field(self, member: Member) -> Lines:
        found = self._generated.field(member.record, member.field)
        if not member.field.extension:
            return self.read(member.step, f"value.Get{found.field}()")
        held = self._generated.type(self._schema, member.field.type)
        symbol = self._generated.symbol(found)
        return self.read(member.step, f"proto.GetExtension(value, {symbol}).({held})")

    def switch(self, switch: Switch) -> Lines:
        cases = {}
        for branch in switch.branches:
            found = self._generated.field(switch.record, branch.field)
            symbol = self._generated.symbol(found)
            cases[f"*{symbol}"] = self.read(branch.step, f"branch.{found.field}")
        return syntax.switch(f"branch := value.{found.oneof}.(type)", cases)
