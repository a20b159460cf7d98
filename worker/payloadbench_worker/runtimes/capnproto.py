"""The Cap'n Proto structs that the root uses, side by side in one file and under our names.

Each field keeps its place. A generic struct is written out for each use, and an enum as its number.
"""

import struct
from itertools import count
from typing import Any, TypeAlias

from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.layout import CODES, Slot, bits_of, stored_kind
from payloadbench.formats.capnproto.mirror import mirror, request_type
from payloadbench.model.types import Field, ListOf, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.names import Names

_FILE = "schema.capnp"
# A struct of capnp's own schema.capnp.
_Node: TypeAlias = dict[str, Any]


def union_name(slot: Slot) -> str:
    """Of the named union around a field. Empty for a struct's own union."""
    return f"union{slot.tags[0].offset:d}" if slot.within else ""


class Nodes:
    def __init__(self, schema: Schema, names: Names) -> None:
        self.layout = mirror(schema.compiled).layout
        # For each record: its struct, and the fields that lead from there if it is a group.
        self.paths: dict[str, tuple[str, ...]] = {}
        self._model = schema.model
        self._names = names
        self._fresh = count(2**63)
        self._file = next(self._fresh)
        self._ids = {record.name: next(self._fresh) for record in self._model.records()}
        self._structs = [r for r in self._model.records() if not self.layout[r.name].is_group]
        self._nodes: list[_Node] = []
        for record in self._structs:
            self._add_record(record, self._file, (record.name,))

    def request(self) -> bytes:
        """What the compiler would hand to a generator."""
        top = [{"name": self._names.of(r.name), "id": self._ids[r.name]} for r in self._structs]
        file = {"id": self._file, "displayName": _FILE, "nestedNodes": top, "file": None}
        wanted = [{"id": self._file, "filename": _FILE}]
        request = request_type().new_message(nodes=[file, *self._nodes], requestedFiles=wanted)
        # A null default, which no Python value stands for.
        for node in list(request.nodes)[1:]:
            for slot in (field.slot for field in node.struct.fields if field.which() == "slot"):
                if (kind := str(slot.type.which())) in ("list", "struct"):
                    slot.defaultValue.init(kind)
        return bytes(request.to_bytes())

    def _add_record(self, record: Record, scope: int, path: tuple[str, ...]) -> None:
        self.paths[record.name] = path
        id_, slots = self._ids[record.name], self.layout[record.name].slots
        unions: dict[str, list[Field]] = {"": []}
        for field in record.fields:
            unions.setdefault(union_name(slots[field.name]), []).append(field)
        groups = []
        for name in filter(None, unions):
            groups.append({"name": name, "group": {"typeId": (inner := next(self._fresh))}})
            self._add_node(record, inner, id_, unions[name], [])
        self._add_node(record, id_, scope, unions[""], groups)

    def _add_node(
        self, record: Record, id_: int, scope: int, fields: list[Field], groups: list[_Node]
    ) -> None:
        shape = self.layout[record.name]
        tags = [tag for field in fields for tag in shape.slots[field.name].tags]
        taken = {tag.value for tag in tags}
        # Members that the Model leaves out, such as the one that means absent.
        voids = [
            {"name": f"none{value:d}", "discriminantValue": value, "slot": {}}
            for value in range(max(taken, default=0))
            if value not in taken
        ]
        members = [*(self._field(record, field) for field in fields), *voids, *groups]
        body = {
            "dataWordCount": shape.words,
            "pointerCount": shape.pointers,
            "isGroup": scope != self._file,
            "discriminantCount": len(tags) + len(voids),
            "discriminantOffset": tags[0].offset // 2 if tags else 0,
            "fields": [each | {"codeOrder": order} for order, each in enumerate(members)],
        }
        name = self._names.of(record.name)
        self._nodes.append({"id": id_, "scopeId": scope, "displayName": name, "struct": body})

    def _field(self, record: Record, field: Field) -> _Node:
        slot = self.layout[record.name].slots[field.name]
        node: _Node = {"name": self._names.camel(record, field)}
        if slot.tags:
            node["discriminantValue"] = slot.tags[0].value
        if slot.place == "group" and (group := self._model.record(field.type)):
            path = (*self.paths[record.name], self._names.snake(record, field))
            self._add_record(group, self._ids[record.name], path)
            return node | {"group": {"typeId": self._ids[group.name]}}
        [kind] = type_ = self._type(field.type)
        offset = slot.offset // bits_of(kind) if slot.place == "data" else slot.offset
        default: _Node = {}
        if slot.place == "data":
            code = f"<{CODES.get(kind, '?')}"
            [default[kind]] = struct.unpack_from(code, slot.mask.to_bytes(8, "little"))
        elif kind in ("text", "data"):
            default[kind] = "" if kind == "text" else b""
        return node | {"slot": {"offset": offset, "type": type_, "defaultValue": default}}

    def _type(self, type_: Type) -> _Node:
        if kind := stored_kind(self._model, type_):
            return {kind: None}
        match type_:
            case Scalar(kind):
                return {"text" if kind == "string" else "data": None}
            case ListOf(item):
                return {"list": {"elementType": self._type(item)}}
        assert isinstance(type_, Ref)
        return {"struct": {"typeId": self._ids[type_.name]}}
