"""pycapnp, which parses the schema when a program starts and reaches fields by name."""

from functools import partial

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.layout import VOID, Layout, Slot
from payloadbench.formats.capnproto.mirror import mirror
from payloadbench.formats.capnproto.tool import Workspace, includes
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Type, innermost
from payloadbench_worker.runtimes.plan import Call, Leaf, Member
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.functions import Functions
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import (
    Lines,
    Source,
    attribute,
    block,
    is_identifier,
    literal,
    module,
)

_HEAD = """\
import os

import capnp

parser = capnp.SchemaParser()
schema = parser.load(os.path.join(os.path.dirname(__file__), {file}), imports=[INCLUDES])
Root = {root}
# The usual limits are 64 MiB read and 64 levels.
MOST_WORDS, MOST_LEVELS = 2**60, 2**30


def build(value):
    message = Root.new_message()
    fill(message, value)
    return message


def encode(message):
    message.clear_write_flag()
    return message.to_bytes{packed}()
"""
_DECODE = """\
def decode(message):
    with Root.from_bytes(message, MOST_WORDS, MOST_LEVELS) as reader:
        return reader
"""
_DECODE_PACKED = """\
def decode(message):
    return Root.from_bytes_packed(message, MOST_WORDS, MOST_LEVELS)
"""
# The library's own attributes, which hide a field.
_TAKEN = ("adopt", "copy", "disown", "init", "schema", "which", "write")


def _get(subject: str, name: str) -> str:
    return f"{subject}._get({literal(name)})" if name in _TAKEN else attribute(subject, name)


class _Reader(Reader):
    def __init__(self, schema: Schema, verb: str) -> None:
        super().__init__(schema, verb)
        self._layout = mirror(schema.compiled).layout

    def leaf(self, step: Leaf, at: str) -> Lines:
        is_enum = isinstance(step.type, Ref)
        return self.use("0" if step.type == VOID else f"{at}.raw" if is_enum else at)

    def record(self, record: Record, read: list[Member]) -> Lines:
        lines: Lines = []
        unions: dict[str, Lines] = {}
        for member in read:
            slot = self._layout[record.name].slots[member.field.name]
            holder = "union" if slot.within else "value"
            body = self.read(member.step, _get(holder, slot.name))
            if isinstance(member.step, Call) and slot.place == "pointer":
                body = block(f"if {holder}._has({literal(slot.name)})", body)
            if slot.tags:
                unions.setdefault(slot.within, []).extend(block(f"case {literal(slot.name)}", body))
            else:
                lines += body
        for name, cases in unions.items():
            lines += [f"union = {_get('value', name)}"] * bool(name)
            lines += block(f"match {'union' if name else 'value'}.which()", cases)
        return lines


class _Filler(Functions[Type]):
    """Sets fields one by one, which is several times as fast as the library's `from_dict`."""

    parameters = "message, value"

    def __init__(self, model: Model, layout: Layout) -> None:
        super().__init__(model, "fill")
        self._layout = layout

    def body(self, type_: Type) -> Lines:
        if isinstance(type_, ListOf):
            return self._items(type_.item)
        record = self.model.record(type_)
        assert record
        lines: Lines = []
        for field in record.fields:
            test = f"if (field := value.get({literal(field.name)})) is not None"
            lines += block(test, [self._set(field, self._layout[record.name].slots[field.name])])
        return lines

    def _set(self, field: Field, slot: Slot) -> str:
        holder, name = _get("message", slot.within) if slot.within else "message", slot.name
        if slot.place == "group" and not slot.tags:
            return f"{self.function(field.type)}({_get(holder, name)}, field)"
        if self.model.record(field.type):
            return f"{self.function(field.type)}({holder}.init({literal(name)}), field)"
        if isinstance(field.type, ListOf) and isinstance(innermost(field.type), Ref):
            return f"{self.function(field.type)}({holder}.init({literal(name)}, len(field)), field)"
        value = "None" if field.type == VOID else "field"
        if is_identifier(name):
            return f"{holder}.{name} = {value}"
        return f"setattr({holder}, {literal(name)}, {value})"

    def _items(self, item: Type) -> Lines:
        if item == VOID:
            return []
        if enum := self.model.enum(item):
            # A list takes an enum only by name.
            names = "".join(f"{literal(member.name)}, " for member in enum.members)
            line = f"message[index] = ({names})[item]"
        elif isinstance(item, ListOf):
            line = f"{self.function(item)}(message.init(index, len(item)), item)"
        else:
            line = f"{self.function(item)}(message[index], item)"
        return block("for index, item in enumerate(value)", [line])


def _write(schema: Schema, packed: bool) -> Source:
    found, root = mirror(schema.compiled), schema.model.root
    assert isinstance(root, Ref)
    if (declared := found.structs.get(root.name)) is None:
        raise UnsupportedError("pycapnp cannot take a group or a generic struct as the root.")
    path = "schema"
    for name in declared.name.split("."):
        path = attribute(path, name)
    head = _HEAD.format(file=literal(declared.file), root=path, packed="_packed" * packed)
    fill = _Filler(schema.model, found.layout).text()
    text = module(head, _DECODE_PACKED if packed else _DECODE, fill)
    return Source(text, {"INCLUDES": str(includes())}, files=Workspace(schema.files).files)


def _codec(ending: str) -> FormatCodec:
    write = partial(_write, packed=bool(ending))
    return FormatCodec(
        f"pycapnp{ending}", f"capnproto{ending}", "pycapnp", ("capnp",), write, _Reader
    )


PYCAPNP = _codec("")
PYCAPNP_PACKED = _codec("-packed")
