"""FlatBuffers, on the accessors and builders that flatc writes."""

import re
from math import isnan

from msgspec.structs import replace

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout, is_union, scalar_kind
from payloadbench.model.names import snake_case
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.flatc import FbsSource, generate
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Call, Leaf, Member, Step, if_present, members
from payloadbench_worker.runtimes.routines import Lines, Routines, render
from payloadbench_worker.runtimes.rust.program import Source
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs, held
from payloadbench_worker.runtimes.rust.syntax import block, literal

# Where flatc splits the name of a union's branch, for its accessor.
_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])")
# Where a table's verifier comes to a vector of 8-byte numbers.
_WIDE_VECTOR = re.compile(r"(visit_field::<[\w:]+<)(flatbuffers::Vector<'_, [fiu]64>)")


def flatbuffers_source(schema: Schema, verified: bool) -> Source:
    model = _without_nan_defaults(schema.model)
    layout, structs = Layout.of(schema), Structs(model)
    _check_unions(model, layout)
    [code] = generate(FbsSource(model, layout, structs.names).text(), "--rust").values()
    value, root = structs.whole(model.root), _generated(structs.names, model.root)
    identifier = f"Some({literal(layout.identifier.decode())})" if layout.identifier else "None"
    code, wide = _WIDE_VECTOR.subn(r"\1crate::UnlessEmpty<\2>", code)
    parts = {"value": value, "root": root, "identifier": identifier, "verified": verified}
    timed = [render("rust", "flatbuffers.rs", wide=wide, **parts), _Packer(structs, layout).text()]
    modules = {"fb": code}
    return Source(
        structs, _TableReader, timed, f"&'a {value}", f"{root}<'a>", "harness::Finished", modules
    )


def _without_nan_defaults(model: Model) -> Model:
    """NaN never equals its default, so the builder would write a field that was not set."""

    def changed(field: Field) -> Field:
        is_nan = isinstance(field.default, float) and isnan(field.default)
        return replace(field, presence="optional", default=None) if is_nan else field

    records = {r.name: replace(r, fields=tuple(map(changed, r.fields))) for r in model.records()}
    return replace(model, definitions=model.definitions | records)


def _check_unions(model: Model, layout: Layout) -> None:
    for record in model.records():
        for type_ in (field.type for field in record.fields):
            is_table = isinstance(type_, Ref) and type_.name not in layout.structs
            if is_union(model, Ref(record.name)) and not is_table:
                raise UnsupportedError("flatc's Rust has no unions of structs or strings.")
            if isinstance(type_, ListOf) and is_union(model, type_.item):
                raise UnsupportedError("flatc's Rust has no vectors of unions.")


def _generated(names: Names, type_: Type) -> str:
    assert isinstance(type_, Ref)
    return f"fb::{names.of(type_.name)}"


class _TableReader(Reader):
    def type(self, step: Step) -> str:
        return _generated(self.names, step.type)

    def leaf(self, step: Leaf, at: str) -> Lines:
        return super().leaf(step, f"{at}.bytes()" if step.kind == "bytes" else at)

    def field(self, member: Member) -> Lines:
        step, at = member.step, f"value.{self.names.snake(member.record, member.field)}"
        if not (isinstance(step, Call) and is_union(self.model, step.type)):
            is_inline = member.record.layout == "struct" or scalar_kind(self.model, step.type)
            return self.read(held(member) if is_inline else member.guarded, f"{at}()")
        arms: Lines = []
        for branch in members(self.model, step):
            variant = self.names.pascal(branch.record, branch.field)
            kind, name = f"{self.type(step)}::{variant}", _WORD_GAP.sub("_", variant).lower()
            arms += block(f"{kind} =>", self.read(if_present(branch.step), f"{at}_as_{name}()"))
        return block(f"match {at}_type()", [*arms, "_ => {}"])


class _Packer(Routines[Type]):
    """Writes `pack`, which gives a table's offset, a union's kind and offset, or a struct."""

    def __init__(self, structs: Structs, layout: Layout) -> None:
        super().__init__(structs.model, "pack")
        self._structs = structs
        self._names = structs.names
        self._layout = layout

    def spell(self, noun: str) -> str:
        return f"pack_{snake_case(noun)}"

    def define(self, name: str, type_: Type) -> Lines:
        record, made = self.model.record(type_), _generated(self._names, type_)
        assert record
        value = f"value: &{self._structs.whole(type_)}"
        if self._is_struct(type_):
            parts = [self._inline(f.type, self._at(record, f), "&") for f in record.fields]
            return block(f"fn {name}({value}) -> {made}", [f"{made}::new({', '.join(parts)})"])
        if is_union(self.model, type_):
            result = f"({made}, Option<flatbuffers::WIPOffset<flatbuffers::UnionWIPOffset>>)"
            body = self._union(record, made)
        else:
            result, body = f"flatbuffers::WIPOffset<{made}<'a>>", self._table(record, made)
        return block(
            f"fn {name}<'a>(builder: &mut FlatBufferBuilder<'a>, {value}) -> {result}", body
        )

    def _is_struct(self, type_: Type) -> bool:
        return isinstance(type_, Ref) and type_.name in self._layout.structs

    def _at(self, record: Record, field: Field) -> str:
        return f"value.{self._names.snake(record, field)}"

    def _table(self, table: Record, made: str) -> Lines:
        """Whatever lies behind an offset must be finished before the table is started."""
        before: Lines = []
        arguments: Lines = []
        for field in table.fields:
            name, at = self._names.snake(table, field), self._at(table, field)
            if scalar_kind(self.model, field.type):
                arguments.append(f"{name}: {at},")
                continue
            slot, packed = f"slot{field.number:d}", f"Some({self._packed(field.type, at)})"
            if field.presence == "optional":
                packed = f"{at}.as_ref().map(|item| {self._packed(field.type, 'item')})"
            if is_union(self.model, field.type):
                before.append(f"let {slot} = {packed}.unwrap_or_default();")
                arguments += [f"{name}_type: {slot}.0,", f"{name}: {slot}.1,"]
            else:
                before.append(f"let {slot} = {packed};")
                arguments.append(f"{name}: {slot}{'.as_ref()' * self._is_struct(field.type)},")
        *call, _ = block(f"{made}::create(builder, &{made}Args", arguments)
        return [*before, *call, "})"]

    def _union(self, union: Record, made: str) -> Lines:
        lines: Lines = []
        for field in union.fields:
            offset = f"Some({self._packed(field.type, 'item')}.as_union_value())"
            branch = f"return ({made}::{self._names.pascal(union, field)}, {offset});"
            lines += block(f"if let Some(item) = &{self._at(union, field)}", [branch])
        return [*lines, f"({made}::NONE, None)"]

    def _packed(self, type_: Type, at: str) -> str:
        match type_:
            case Scalar("string"):
                return f"builder.create_string(&{at})"
            case ListOf(item) if self._is_struct(item):
                return f"builder.create_vector_from_iter({at}.iter().map({self.function(item)}))"
            case ListOf(item) if not scalar_kind(self.model, item):
                items = f"{at}.iter().map(|item| {self._packed(item, 'item')}).collect()"
                return f"{{ let items: Vec<_> = {items}; builder.create_vector(&items) }}"
            case Scalar() | ListOf():
                return f"builder.create_vector(&{at}[..])"
        return f"{self.function(type_)}({'builder, ' * (not self._is_struct(type_))}&{at})"

    def _inline(self, type_: Type, at: str, borrow: str = "") -> str:
        if isinstance(type_, ListOf):
            return f"&std::array::from_fn(|index| {self._inline(type_.item, f'{at}[index]')})"
        return borrow + self._packed(type_, at) if self._is_struct(type_) else at
