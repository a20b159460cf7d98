"""Cap'n Proto, on the accessors that capnpc-go writes, in the package `cp`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.layout import VOID, Slot, stored_kind
from payloadbench.formats.capnproto.mirror import request_type
from payloadbench.formats.capnproto.writing import type_name
from payloadbench.model.types import Field, ListOf, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.capnproto import Nodes, union_name
from payloadbench_worker.runtimes.go import toolbox
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.go.reading import Reader
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block, switch
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Each, Leaf, Member, Step
from payloadbench_worker.runtimes.printer import VERBS
from payloadbench_worker.runtimes.routines import Lines, Routines, numbered, render

_PACKAGE = f"{toolbox.GENERATED}/cp"
# `$Go.package` and `$Go.import`, by their IDs.
_ANNOTATIONS = {0xBEA97F1023792BE0: "cp", 0xE130B601260E44B5: _PACKAGE}
# What only RPC and printing need.
_LEAN = ("-promises=false", "-schemas=false", "-structstrings=false")


def capnp_source(schema: Schema, packed: bool) -> Source:
    api = _Api(schema)
    structs, root = Structs(schema.model), api.type(schema.model.root)
    value = f"*{structs.type(schema.model.root)}"
    setup = render("go", "capnp.go", value=value, root=root[3:], packed="Packed" * packed)
    read, visit = (_StructReader(api, verb).text() for verb in VERBS)
    timed = [setup, _Filler(api, structs).text(), read, structs.text()]
    [code] = generate(api.nodes.request(), *_LEAN).values()
    packages = {"cp": _PACKAGE, "capnp": "capnproto.org/go/capnp/v3"}
    files = {f"{_PACKAGE}/schema.go": code}
    return Source(value, "*capnp.Message", root, timed, visit, packages, files)


def generate(request: bytes, *options: str) -> dict[str, str]:
    """All files go into one package, whatever they ask for."""
    annotations = [{"id": id_, "value": {"text": text}} for id_, text in _ANNOTATIONS.items()]
    with request_type().from_bytes(request, 2**60, 2**30, builder=True) as edited:
        for node in edited.nodes:
            if node.which() == "file":
                node.annotations = annotations
    with TemporaryDirectory() as folder:
        toolbox.run("capnpc-go", list(options), edited.to_bytes(), Path(folder))
        return {file.name: file.read_text() for file in Path(folder).glob("*.go")}


class _Api:
    """What capnpc-go calls things."""

    def __init__(self, schema: Schema) -> None:
        self.model = schema.model
        self.names = Names(schema.model)
        self.nodes = Nodes(schema, self.names)

    def slot(self, record: Record, field: Field) -> Slot:
        return self.nodes.layout[record.name].slots[field.name]

    def type(self, type_: Type) -> str:
        if not isinstance(type_, ListOf):
            assert isinstance(type_, Ref)
            struct, *groups = self.nodes.paths[type_.name]
            camel = (each[0] + each.title().replace("_", "")[1:] for each in groups)
            return "_".join([f"cp.{self.names.of(struct)}", *camel])
        if self.model.record(type_.item):
            return f"{self.type(type_.item)}_List"
        if type_.item == VOID:
            raise UnsupportedError("capnpc-go cannot generate code for a List(Void).")
        if isinstance(type_.item, ListOf):
            return "capnp.PointerList"
        item = type_name(type_.item) if isinstance(type_.item, Scalar) else "UInt16"
        return f"capnp.{'Bit' if item == 'Bool' else item}List"


def _holder(struct: str, slot: Slot) -> str:
    return f"{struct}.{union_name(slot).title()}()" if slot.within else struct


def _is_text(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.kind == "string"


class _StructReader(Reader):
    def __init__(self, api: _Api, verb: str) -> None:
        super().__init__(api.model, verb)
        self._api = api

    def define(self, name: str, step: Step) -> Lines:
        return self.summing(name, f"value {self._api.type(step.type)}", self.content(step, "value"))

    def leaf(self, step: Leaf, at: str) -> Lines:
        if step.kind == "string":
            return [f"sum += {self.leaves}.Text({at})"]
        return super().leaf(step, "0" if step.type == VOID else at)

    def each(self, step: Each, at: str, depth: int) -> Lines:
        items, index, item = numbered("list", depth), numbered("index", depth), step.type.item
        got = f"{items}.{'Bytes' * _is_text(item)}At({index})"
        if isinstance(item, ListOf):
            got = f"{self._api.type(item)}(must({got}).List())"
        elif isinstance(item, Scalar) and not stored_kind(self.model, item):
            got = f"must({got})"
        head = f"for {items}, {index} := {at}, 0; {index} < {items}.Len(); {index}++"
        return block(head, self.read(step.item, got, depth + 1))

    def record(self, record: Record, read: list[Member]) -> Lines:
        lines: Lines = []
        unions: dict[str, dict[str, Lines]] = {}
        for member in read:
            slot = self._api.slot(record, member.field)
            holder, name = _holder("value", slot), self._api.names.pascal(record, member.field)
            got = f"{holder}.{name}{'Bytes' * _is_text(member.field.type)}()"
            body = self.read(member.step, f"must({got})" if slot.place == "pointer" else got)
            if slot.place == "pointer" and self.model.record(member.field.type):
                body = block(f"if {holder}.Has{name}()", body)
            if slot.tags:
                unions.setdefault(holder, {})[f"{slot.tags[0].value:d}"] = body
            else:
                lines += body
        for holder, cases in unions.items():
            lines += switch(f"{holder}.Which()", cases)
        return lines


class _Filler(Routines[Type]):
    """Writes `fill`, which copies an app's struct or slice into its place in a message."""

    def __init__(self, api: _Api, structs: Structs) -> None:
        super().__init__(api.model, "fill")
        self._api = api
        self._structs = structs

    def define(self, name: str, type_: Type) -> Lines:
        plain = self._structs.type(type_)
        if record := self.model.record(type_):
            plain, fields = f"*{plain}", self._structs.fields(record)
            body = [line for own, field in fields for line in self._field(record, field, own)]
        else:
            assert isinstance(type_, ListOf)
            body = block("for index := range value", self._item(type_))
        return block(f"func {name}(out {self._api.type(type_)}, value {plain})", body)

    def _item(self, type_: ListOf) -> Lines:
        item = type_.item
        if self.model.record(item):
            return [f"{self.function(item)}(out.At(index), &value[index])"]
        if isinstance(item, ListOf):
            package, _, name = self._api.type(item).partition(".")
            return [
                f"list := must({package}.New{name}(out.Segment(), int32(len(value[index]))))",
                "wire.Check(out.Set(index, list.ToPtr()))",
                f"{self.function(item)}(list, value[index])",
            ]
        return [self._checked(item, "out.Set(index, value[index])")]

    def _field(self, record: Record, field: Field, own: str) -> Lines:
        slot, name = self._api.slot(record, field), self._api.names.pascal(record, field)
        out, place, type_ = _holder("out", slot), f"value.{own}", field.type
        is_pointer = self._structs.is_pointer(field)
        if type_ == VOID or slot.place == "group":
            lines = [f"{out}.Set{name}()"] * bool(slot.tags)
            if slot.place == "group":
                lines.append(f"{self.function(type_)}({out}.{name}(), {place})")
        elif isinstance(type_, ListOf) or self.model.record(type_):
            count = f"int32(len({place}))" if isinstance(type_, ListOf) else ""
            lines = [f"{self.function(type_)}(must({out}.New{name}({count})), {place})"]
        else:
            given = "*" * is_pointer + place
            lines = [self._checked(type_, f"{out}.Set{name}({given})")]
            if _is_text(type_):
                # The setter takes an empty text for an absent one.
                empty = f'wire.Check(capnp.Struct(out).SetNewText({slot.offset:d}, ""))'
                lines += block(f'if {given} == ""', [empty])
        can_be_nil = is_pointer or self._structs.has_nil(type_)
        return block(f"if {place} != nil", lines) if can_be_nil else lines

    def _checked(self, type_: Type, call: str) -> str:
        return call if stored_kind(self.model, type_) else f"wire.Check({call})"
