"""prost, on the structs that prost-build writes."""

from payloadbench.formats.base import Schema
from payloadbench.model.names import snake_case
from payloadbench.model.types import Field, ListOf, MapOf, Record, Ref, Scalar, Type, innermost
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Member, Step, Switch
from payloadbench_worker.runtimes.routines import Lines, Routines, render
from payloadbench_worker.runtimes.rust import toolbox
from payloadbench_worker.runtimes.rust.descriptors import PACKAGE, oneof, renamed
from payloadbench_worker.runtimes.rust.program import Source
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs
from payloadbench_worker.runtimes.rust.syntax import block, module, scalar_type

_REFUSE = 'panic!("the payload sets an extension, which prost does not have");'


def protobuf_source(schema: Schema) -> Source:
    structs = Structs(schema.model)
    descriptors = renamed(schema, structs.names).SerializeToString()
    [code] = toolbox.generate("prost", descriptors).values()
    root = _message(structs.names, schema.model.root)
    timed = [render("rust", "prost.rs", root=root), _Builder(structs).text()]
    return Source(structs, _MessageReader, timed, root, root, modules={PACKAGE: code})


def _message(names: Names, type_: Type) -> str:
    assert isinstance(type_, Ref)
    return f"{PACKAGE}::{names.of(type_.name)}"


def _oneof(names: Names, record: Record, name: str) -> str:
    return f"{PACKAGE}::{module(names, record.name)}::{oneof(record, name).capitalize()}"


class _MessageReader(Reader):
    switches = ("oneof",)

    def type(self, step: Step) -> str:
        return _message(self.names, step.type)

    def field(self, member: Member) -> Lines:
        return [] if member.field.extension else super().field(member)

    def switch(self, switch: Switch) -> Lines:
        at = f"&value.{oneof(switch.record, switch.oneof)}"
        enum = _oneof(self.names, switch.record, switch.oneof)
        return self.match(at, "Some({})", enum, switch.branches)


class _Builder(Routines[Type]):
    """Writes `build`, which copies an app's structs into the generated ones."""

    def __init__(self, structs: Structs) -> None:
        super().__init__(structs.model, "build")
        self._structs = structs
        self._names = structs.names

    def spell(self, noun: str) -> str:
        return f"build_{snake_case(noun)}"

    def define(self, name: str, type_: Type) -> Lines:
        record, built = self.model.record(type_), _message(self._names, type_)
        assert record
        checks: Lines = []
        values: dict[str, str] = {}
        for field in record.fields:
            own = self._names.snake(record, field)
            if field.extension:
                test = "!{}.is_empty()" if isinstance(field.type, ListOf) else "{}.is_some()"
                checks += block(f"if {test.format(f'value.{own}')}", [_REFUSE])
            elif field.oneof:
                variant = self._names.pascal(record, field)
                made = f"{_oneof(self._names, record, field.oneof)}::{variant}"
                option = f"value.{own}.as_ref().map(|item| {made}({self._value(field, 'item')}))"
                own = oneof(record, field.oneof)
                values[own] = f"{values[own]}.or_else(|| {option})" if own in values else option
            elif field.presence == "optional":
                values[own] = f"value.{own}.as_ref().map(|item| {self._value(field, 'item')})"
            else:
                values[own] = self._value(field, f"value.{own}")
        body = [*checks, *block(built, [f"{own}: {value}," for own, value in values.items()])]
        return block(f"fn {name}(value: &{self._structs.whole(type_)}) -> {built}", body)

    def _value(self, field: Field, at: str) -> str:
        # prost puts a message that can hold itself in a Box.
        return self._copy(field.type, at) + ".into()" * bool(self.model.record(field.type))

    def _copy(self, type_: Type, at: str) -> str:
        leaf = innermost(type_)
        if isinstance(type_, ListOf) and type_.blob and isinstance(leaf, Scalar):
            return f"harness::blocks::pack(&{at}, {scalar_type(leaf.kind)}::to_le_bytes)"
        if not (self.model.record(leaf) or (isinstance(leaf, Scalar) and leaf.kind == "bytes")):
            return f"{at}.clone()"
        match type_:
            case ListOf(item):
                return f"{at}.iter().map(|item| {self._copy(item, 'item')}).collect()"
            case MapOf(_, item):
                entry = f"(key.clone(), {self._copy(item, 'item')})"
                return f"{at}.iter().map(|(key, item)| {entry}).collect()"
            case Scalar():
                return f"{at}.to_vec()"
        return f"{self.function(type_)}(&{at})"
