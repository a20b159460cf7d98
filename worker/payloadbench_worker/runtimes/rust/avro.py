"""apache-avro, through Serde. It checks each struct against the schema as it goes."""

import json

from msgspec.structs import replace

from payloadbench.formats.avro.nodes import named_types, root_schema
from payloadbench.formats.base import Schema
from payloadbench.model.types import (
    Enum,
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
from payloadbench_worker.runtimes.plan import Call, IfPresent, Leaf, Member, Step, members
from payloadbench_worker.runtimes.routines import Lines, render
from payloadbench_worker.runtimes.rust.program import Source
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs
from payloadbench_worker.runtimes.rust.syntax import block, literal

_NULL = Scalar("null")


def avro_source(schema: Schema) -> Source:
    node = root_schema(schema)
    model = schema.model if schema.origin == "uploaded" else _with_places(schema.model)
    structs = _Datums(model, {each["name"] for each in named_types(node)})
    value, text = structs.whole(model.root), json.dumps(node, separators=(",", ":"))
    timed = render("rust", "apache-avro.rs", value=value, schema=literal(text))
    enums = [each for each in model.reachable().values() if isinstance(each, Enum)]
    declared = ["\n".join(structs.enum(each)) for each in enums]
    return Source(structs, _DatumReader, [timed, *declared], f"&'a {value}", value)


def _with_places(model: Model) -> Model:
    """Numbers a derived union's branches by their places, as an uploaded one's are.

    Where it may be null, null comes first, so there it is another type.
    """
    unions = {record.name for record in model.records() if record.is_union}

    def placed(type_: Type, is_nullable: bool = False) -> Type:
        match type_:
            case Ref(name) if is_nullable and name in unions:
                return Ref(f"{name} or null")
            case Nullable(inner):
                return Nullable(placed(inner, True))
            case ListOf(item):
                return replace(type_, item=placed(item))
            case MapOf(key, value):
                return MapOf(key, placed(value))
        return type_

    def union(name: str, branches: list[Field], first: int) -> Record:
        numbered = enumerate(branches, first)
        return Record(name, tuple(replace(f, type=placed(f.type), number=n) for n, f in numbered))

    made: list[Record] = []
    for record in model.records():
        if record.is_union:
            others = [field for field in record.fields if field.type != _NULL]
            made.append(union(record.name, list(record.fields), 0))
            made.append(union(f"{record.name} or null", others, 1))
        else:
            fields = (
                replace(f, type=placed(f.type, f.presence == "optional")) for f in record.fields
            )
            made.append(replace(record, fields=tuple(fields)))
    definitions = model.definitions | {record.name: record for record in made}
    return replace(model, root=placed(model.root), definitions=definitions)


class _Datums(Structs):
    def __init__(self, model: Model, named: set[str]) -> None:
        super().__init__(model)
        self._named = named

    def type(self, step: Step) -> str:
        match step:
            case IfPresent() if self.has_own_null(step.then):
                return self.type(step.then)
            case Leaf() if enum := self.model.enum(step.type):
                return self.names.of(enum.name)
        return super().type(step)

    def has_own_null(self, step: Step) -> bool:
        """`Option` is only for a union of null and one other type."""
        record = self.model.record(step.type)
        return self.is_enum(record) if record else step.type == _NULL

    def is_enum(self, record: Record) -> bool:
        return record.name not in self._named

    def attributes(self, record: Record) -> Lines:
        name = literal(record.name.rpartition(".")[2])
        return ["#[derive(Serialize, Deserialize)]", f"#[serde(rename = {name})]"]

    def field_attributes(self, member: Member) -> Lines:
        return [f"#[serde(rename = {literal(member.field.name)})]"]

    def declare(self, name: str, record: Record, call: Call) -> Lines:
        if not self.is_enum(record):
            return super().declare(name, record, call)
        # Variants go by their place. Null has the one that is left, or else an unused last one.
        branches = {
            each.field.number: f"{self.names.pascal(record, each.field)}"
            f"({self.boxed(each, each.step)}),"
            for each in members(self.model, call)
        }
        places = range(len(branches) + 1)
        return block(f"enum {name}", [branches.get(place, "Null,") for place in places])

    def load(self, record: Record, every: list[Member]) -> Lines:
        if not self.is_enum(record):
            return super().load(record, every)
        lines = ["let fields = Fields::of(plain);"]
        for member in every:
            made = f"return Self::{self.names.pascal(record, member.field)}(Load::load(item));"
            lines += block(f"if let Some(item) = fields.find({literal(member.field.name)})", [made])
        return [*lines, "Self::Null"]

    def enum(self, enum: Enum) -> Lines:
        name = self.names.of(enum.name)
        symbols = [f"#[serde(rename = {literal(m.name)})] S{m.number:d}," for m in enum.members]
        every = ", ".join(f"Self::S{member.number:d}" for member in enum.members)
        self.add_loader(name, [f"[{every}][u32::load(plain) as usize]"])
        return ["#[derive(Clone, Copy, Serialize, Deserialize)]", *block(f"enum {name}", symbols)]


class _DatumReader(Reader):
    structs: _Datums

    def leaf(self, step: Leaf, at: str) -> Lines:
        return super().leaf(step, f"({at}.clone() as i32)" if self.model.enum(step.type) else at)

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        if self.structs.has_own_null(step.then):
            return self.read(step.then, at)
        return super().if_present(step, at, depth)
