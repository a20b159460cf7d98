"""JSON, MessagePack and CBOR, whose libraries fill structs through Serde."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import Model, Record
from payloadbench_worker.runtimes.plan import Call, Leaf, Member, Step, members
from payloadbench_worker.runtimes.routines import Lines, render
from payloadbench_worker.runtimes.rust.program import Source
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs
from payloadbench_worker.runtimes.rust.syntax import block, literal

# For each branch of a choice: the methods of Serde's visitor that lead to it, and its plain values.
# Integers are doubles unless they have a branch, so the order matters.
_BRANCHES = {
    "double_value": (("f64", "i64", "u64", "i128", "u128"), "Float(_) | Plain::Integer"),
    "int_value": (("i64", "u64"), "Integer"),
    "bool_value": (("bool",), "Bool"),
    "string_value": (("str",), "Text"),
    "bytes_value": (("bytes",), "Bytes"),
    "list_value": (("seq",), "Array"),
    "object_value": (("map",), "Map"),
}


def document_source(library: str, schema: Schema) -> Source:
    model = schema.model
    structs = _Documents(model, "Float" if library == "ciborium" else "f64")
    value = structs.whole(model.root)
    timed = render("rust", f"{library}.rs", value=value)
    return Source(structs, Reader, [timed], f"&'a {value}", value)


class _Documents(Structs):
    def __init__(self, model: Model, double: str) -> None:
        super().__init__(model)
        self._double = double

    def type(self, step: Step) -> str:
        is_double = isinstance(step, Leaf) and step.kind == "float64"
        return self._double if is_double else super().type(step)

    def is_enum(self, record: Record) -> bool:
        return record.layout == "choice"

    def key(self, member: Member) -> str:
        return member.field.key

    def attributes(self, record: Record) -> Lines:
        if self.is_enum(record):
            return ["#[derive(Serialize)]", "#[serde(untagged)]"]
        return ["#[derive(Serialize, Deserialize)]"]

    def field_attributes(self, member: Member) -> Lines:
        skip = ', skip_serializing_if = "Option::is_none"' * (member.field.presence == "optional")
        return [f"#[serde(rename = {literal(member.field.key)}{skip})]"]

    def declare(self, name: str, record: Record, call: Call) -> Lines:
        if not self.is_enum(record):
            return super().declare(name, record, call)
        held = {each.field.name: self.boxed(each, each.step) for each in members(self.model, call)}
        variants = self._variants(record)
        lines = [f"{variants[at]}({held[at]})," for at in variants]
        methods = {method: variants[at] for at in variants for method in _BRANCHES[at][0]}
        visitor = render("rust", "choice.rs", name=name, variants=methods)
        return [*block(f"enum {name}", lines), "", visitor]

    def load(self, record: Record, every: list[Member]) -> Lines:
        if not self.is_enum(record):
            return super().load(record, every)
        arms = [
            f"Plain::{_BRANCHES[branch][1]}(_) => Self::{variant}(Load::load(plain)),"
            for branch, variant in reversed(self._variants(record).items())
        ]
        return block("match plain", [*arms, "_ => unreachable!(),"])

    def _variants(self, choice: Record) -> dict[str, str]:
        named = {field.name: self.names.pascal(choice, field) for field in choice.fields}
        return {branch: named[branch] for branch in _BRANCHES if branch in named}
