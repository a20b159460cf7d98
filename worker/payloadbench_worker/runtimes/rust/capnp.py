"""Cap'n Proto, on the readers and builders that capnpc writes."""

from functools import partial

from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.layout import VOID, stored_kind
from payloadbench.model.names import snake_case
from payloadbench.model.types import Field, ListOf, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.capnproto import Nodes, union_name
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.plan import Each, Leaf, Member, Step
from payloadbench_worker.runtimes.routines import Lines, Routines, render
from payloadbench_worker.runtimes.rust import toolbox
from payloadbench_worker.runtimes.rust.program import Source
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs
from payloadbench_worker.runtimes.rust.syntax import block, module

_MODULE = "schema_capnp"


def capnp_source(schema: Schema, packed: bool) -> Source:
    structs = Structs(schema.model)
    nodes = Nodes(schema, structs.names)
    [code] = toolbox.generate("capnp", nodes.request()).values()
    segments = "OwnedSegments" if packed else "BufferSegments<&'a [u8]>"
    decoded = f"message::Reader<serialize::{segments}>"
    value = structs.whole(schema.model.root)
    timed = render("rust", "capnp.rs", value=value, decoded=decoded, packed=packed)
    parts = [timed, _Filler(structs, nodes).text()]
    reader = partial(_StructReader, nodes)
    return Source(structs, reader, parts, "Built", decoded, modules={_MODULE: code})


def _path(nodes: Nodes, names: Names, record: str) -> str:
    struct, *groups = nodes.paths[record]
    return "::".join([_MODULE, module(names, struct), *groups])


class _StructReader(Reader):
    def __init__(self, nodes: Nodes, structs: Structs, verb: str) -> None:
        super().__init__(structs, verb)
        self._nodes = nodes

    def text(self) -> str:
        head = f"fn {self.verb}(message: &message::Reader<impl message::ReaderSegments>) -> u64"
        entry = block(head, [f"{self.function(self.root())}(&message.get_root().unwrap())"])
        return "\n".join([*entry, "", self.worklist.text()])

    def type(self, step: Step) -> str:
        assert isinstance(step.type, Ref)
        return f"{_path(self._nodes, self.names, step.type.name)}::Reader"

    def leaf(self, step: Leaf, at: str) -> Lines:
        text = f"{at}.to_str().unwrap()" if step.kind == "string" else at
        return super().leaf(step, "0" if step.type == VOID else text)

    def each(self, step: Each, at: str, depth: int) -> Lines:
        is_inline = isinstance(step.item.type, Ref) or stored_kind(self.model, step.item.type)
        item = "item" if is_inline else "item.unwrap()"
        return block(f"for item in {at}.iter()", self.read(step.item, item))

    def record(self, record: Record, read: list[Member]) -> Lines:
        lines: Lines = []
        unions: dict[str, Lines] = {}
        for member in read:
            slot = self._nodes.layout[record.name].slots[member.field.name]
            name, checked = self.names.snake(record, member.field), slot.place == "pointer"
            at = ("item" if slot.tags else f"value.get_{name}()") + ".unwrap()" * checked
            body = self.read(member.step, at)
            if slot.tags:
                union, variant = union_name(slot), self.names.pascal(record, member.field)
                own = _path(self._nodes, self.names, record.name)
                path = "::".join(filter(None, [own, union, variant]))
                unions.setdefault(union, []).extend(block(f"Ok({path}(item)) =>", body))
            elif checked and member.field.presence == "optional":
                lines += block(f"if value.has_{name}()", body)
            else:
                lines += body
        for union, arms in unions.items():
            holder = f"value.get_{union}()" if union else "value"
            lines += block(f"match {holder}.which()", [*arms, "_ => {}"])
        return lines


class _Filler(Routines[Type]):
    """Writes `fill`, which copies an app's struct into its place in a message."""

    def __init__(self, structs: Structs, nodes: Nodes) -> None:
        super().__init__(structs.model, "fill")
        self._structs = structs
        self._nodes = nodes

    def spell(self, noun: str) -> str:
        return f"fill_{snake_case(noun)}"

    def define(self, name: str, type_: Type) -> Lines:
        record = self.model.record(type_)
        assert record
        out = f"mut out: {_path(self._nodes, self._structs.names, record.name)}::Builder"
        body = [line for field in record.fields for line in self._field(record, field)]
        return block(f"fn {name}({out}, value: &{self._structs.whole(type_)})", body)

    def _field(self, record: Record, field: Field) -> Lines:
        name = self._structs.names.snake(record, field)
        union = union_name(self._nodes.layout[record.name].slots[field.name])
        out = "out.reborrow()" + f".get_{union}()" * bool(union)
        at = "(*item)" if field.presence == "optional" else f"value.{name}"
        lines = self._put(field.type, at, f"{out}.set_{name}(", f"{out}.init_{name}(")
        is_optional = field.presence == "optional"
        return block(f"if let Some(item) = &value.{name}", lines) if is_optional else lines

    def _put(self, type_: Type, at: str, set_: str, init: str) -> Lines:
        """`set_` and `init` are calls that lack their last argument, and their bracket."""
        if self.model.record(type_):
            return [f"{self.function(type_)}({init}), &{at});"]
        if isinstance(type_, ListOf):
            is_struct = self.model.record(type_.item)
            inner = "list.reborrow()." + ("get(index" if is_struct else "init(index, ")
            body = self._put(type_.item, "(*item)", "list.set(index, ", inner)
            loop = block(f"for (index, item) in (0..).zip(&{at})", body)
            return [f"let mut list = {init}{at}.len() as u32);", *loop]
        is_slice = isinstance(type_, Scalar) and not stored_kind(self.model, type_)
        return [f"{set_}{'()' if type_ == VOID else f'&{at}[..]' if is_slice else at});"]
