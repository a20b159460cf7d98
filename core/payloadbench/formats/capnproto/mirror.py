"""The Model's definitions for a compiled schema, and their layout."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeAlias

import capnp
from msgspec.structs import replace

from payloadbench.formats import hints
from payloadbench.formats.capnproto.layout import (
    CODES,
    VOID,
    VOID_ENUM,
    Layout,
    Shape,
    Slot,
    Tag,
    bits_of,
    stored_kind,
)
from payloadbench.formats.hints import Hint
from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    Member,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
    with_innermost,
)

# One of pycapnp's readers, of a type in capnp's own schema.capnp.
Reflected: TypeAlias = Any
# What each generic scope's parameters stand for. None is any pointer.
_Bindings: TypeAlias = tuple[tuple[int, tuple[Type | None, ...]], ...]

# The forms of a named union whose members stand in for it. See `Slot.within`.
OPTIONAL, ONEOF = "optional", "oneof"
_NOT_IN_A_UNION = 0xFFFF
# The IDs of the annotations in /capnp/compat/json.capnp.
_JSON_NAME, _JSON_HEX = 0xFA5B1FD61C2E7C3D, 0xF061E22F0AE5C7B5
_JSON_RESHAPING = {0x82D3E852AF0336BF, 0xCFA794E8D19A0162}
# A generic struct can hold itself with ever longer arguments.
_MOST_INSTANCES = 200


class Declared(NamedTuple):
    file: str
    # As it is called in that file.
    name: str


@dataclass
class Mirrored:
    definitions: dict[str, Definition]
    layout: Layout
    # The structs of the uploaded files that take no parameters.
    structs: dict[str, Declared]
    # Fields that hold a capability or any pointer, which the Model lacks.
    opaque: list[str]
    # Those that `$Json.flatten` or `$Json.discriminator` would spell differently.
    reshaped: list[str]


@cache
def request_type() -> Reflected:
    folder = Path(capnp.__file__).parent
    parsed = capnp.load(str(folder / "schema.capnp"), imports=[str(folder.parent)])
    return parsed.CodeGeneratorRequest


@lru_cache(maxsize=4)
def mirror(compiled: bytes) -> Mirrored:
    limits = {"traversal_limit_in_words": 2**62, "nesting_limit": 2**30}
    with request_type().from_bytes(compiled, **limits) as request:
        return _Mirror(request).run()


class _Mirror:
    def __init__(self, request: Reflected) -> None:
        self._nodes = {node.id: node for node in request.nodes}
        self._comments = {info.id: info for info in request.sourceInfo}
        self._files = [file.id for file in request.requestedFiles]
        self._found = Mirrored({VOID.name: VOID_ENUM}, {}, {}, [], [])
        self._model = Model(VOID, self._found.definitions)
        self._refs: dict[tuple[int, _Bindings], Ref] = {}
        self._instances: dict[int, int] = {}
        self._names = Namer(separator="")
        # A queue keeps long chains of types off the stack.
        self._pending: list[tuple[Reflected, _Bindings, str]] = []

    def run(self) -> Mirrored:
        for node in (node for id_ in self._files for node in self._nested(self._nodes[id_])):
            if node.which() == "struct" and not node.isGeneric:
                file, _, name = node.displayName.partition(":")
                self._found.structs[self._ref(node, ()).name] = Declared(file, name)
        for each in self._pending:
            self._record(*each)
        return self._found

    def _nested(self, node: Reflected) -> Iterator[Reflected]:
        for each in node.nestedNodes:
            yield self._nodes[each.id]
            yield from self._nested(self._nodes[each.id])

    def _ref(self, node: Reflected, bindings: _Bindings) -> Ref:
        if (node.id, bindings) not in self._refs:
            file, _, name = node.displayName.partition(":")
            if arguments := [_label(each) for _, bound in bindings for each in bound]:
                name += "Of" + "".join(arguments)[:60]
            if not self._names.is_free(name):
                name = f"{PurePosixPath(file).stem}.{name}"
            name = self._names.claim(name)
            self._refs[node.id, bindings] = Ref(name)
            self._instances[node.id] = self._instances.get(node.id, 0) + 1
            if node.which() == "enum":
                self._found.definitions[name] = self._enum(node, name)
            else:
                self._found.definitions[name] = Record(name, ())
                self._pending.append((node, bindings, name))
        return self._refs[node.id, bindings]

    def _hint(self, node: Reflected, member: int | None = None) -> Hint:
        if (info := self._comments.get(node.id)) is None:
            return Hint()
        return hints.from_comment((info if member is None else info.members[member]).docComment)

    def _member_hint(self, node: Reflected, index: int, member: Reflected) -> Hint:
        hint = self._hint(node, index)
        for each in member.annotations:
            if each.id == _JSON_NAME:
                hint = replace(hint, name=hint.name or each.value.text)
            elif each.id == _JSON_HEX:
                hint = replace(hint, form=hint.form or "hex")
        return hint

    def _enum(self, node: Reflected, name: str) -> Enum:
        listed = list(enumerate(node.enum.enumerants))
        members = tuple(Member(each.name, number) for number, each in listed)
        own = [self._member_hint(node, number, each) for number, each in listed]
        return hints.hinted_enum(Enum(name, members, "uint16", open=True), self._hint(node), own)

    def _type(self, type_: Reflected, bindings: _Bindings) -> Type | None:
        match kind := str(type_.which()):
            case "void":
                return VOID
            case "text" | "data":
                return Scalar("string" if kind == "text" else "bytes")
            case "list":
                item = self._type(type_.list.elementType, bindings)
                return item and ListOf(item)
            case "enum":
                return self._ref(self._nodes[type_.enum.typeId], ())
            case "struct":
                id_, bound = type_.struct.typeId, self._bound(type_.struct.brand, bindings)
                if (id_, bound) in self._refs or self._instances.get(id_, 0) < _MOST_INSTANCES:
                    return self._ref(self._nodes[id_], bound)
            case "anyPointer" if type_.anyPointer.which() == "parameter":
                parameter = type_.anyPointer.parameter
                given = dict(bindings).get(parameter.scopeId)
                return given[parameter.parameterIndex] if given else None
        return Scalar(kind) if kind in CODES or kind == "bool" else None  # type: ignore[arg-type]

    def _bound(self, brand: Reflected, outer: _Bindings) -> _Bindings:
        bound = []
        for scope in brand.scopes:
            if scope.which() == "inherit":
                given = dict(outer).get(scope.scopeId, ())
            else:
                given = tuple(
                    self._type(each.type, outer) if each.which() == "type" else None
                    for each in scope.bind
                )
            bound += [(scope.scopeId, given)] * any(given)
        return tuple(sorted(bound))

    def _record(self, node: Reflected, bindings: _Bindings, name: str) -> Record:
        body, hint = node.struct, self._hint(node)
        shape = Shape(node.id, body.dataWordCount, body.pointerCount, body.isGroup)
        self._found.layout[name] = shape
        is_union = hint.form in ("union", "choice") and body.discriminantCount == len(body.fields)
        fields = tuple(self._fields(node, bindings, name, hides_void=is_union))
        record = Record(name, fields, "union" if is_union and fields else "table")
        record = self._found.definitions[name] = hints.hinted_record(record, hint)
        return record

    def _fields(
        self, node: Reflected, bindings: _Bindings, owner: str, hides_void: bool, within: str = ""
    ) -> Iterator[Field]:
        body, shape = node.struct, self._found.layout[owner]
        if body.discriminantCount:
            shape.unions.append(Tag(body.discriminantOffset * 2, body.discriminantCount))
            shape.known_bits |= 0xFFFF << body.discriminantOffset * 16
        for index, member in sorted(enumerate(body.fields), key=lambda each: each[1].codeOrder):
            hint, which = self._member_hint(node, index, member), member.discriminantValue
            tags = (Tag(body.discriminantOffset * 2, which),) * (which != _NOT_IN_A_UNION)
            if any(each.id in _JSON_RESHAPING for each in (*member.annotations, *node.annotations)):
                self._found.reshaped.append(f"{owner}.{member.name}")
            if member.which() == "slot":
                found = self._slot(member, bindings, owner, hint)
            elif not tags and not within and self._stands_in(member, hint, shape, body):
                yield from self._hoisted(member, bindings, owner, hint)
                continue
            else:
                found = self._group(member, bindings, owner)
            if found is None or (hides_void and found[0].type == VOID):
                continue
            field, slot = found
            shape.slots[field.name] = Slot(
                slot.name, slot.place, slot.offset, slot.mask, tags, within
            )
            if tags:
                # A union that was never set reads as its first member.
                default = self._model.default(field) if field.presence == "implicit" else None
                default = default if which == 0 else field.default if slot.mask else None
                field = replace(
                    field, presence="optional", oneof=within or "which", default=default
                )
            yield replace(field, json_name=hint.name, tag_key=hint.tag_key)

    def _stands_in(self, member: Reflected, hint: Hint, shape: Shape, parent: Reflected) -> bool:
        """The text is the user's, so the hint counts only on a union that it fits."""
        if hint.form not in (OPTIONAL, ONEOF):
            return False
        body = self._nodes[member.group.typeId].struct
        first, *rest = body.fields
        taken = {*shape.slots, *(each.name for each in parent.fields)}
        return (
            body.discriminantCount == len(body.fields)
            and all(each.which() == "slot" for each in body.fields)
            and first.slot.type.which() == "void"
            and (
                len(rest) == 1 if hint.form == OPTIONAL else taken.isdisjoint(f.name for f in rest)
            )
        )

    def _hoisted(
        self, member: Reflected, bindings: _Bindings, owner: str, hint: Hint
    ) -> Iterator[Field]:
        slots = self._found.layout[owner].slots
        node, others = self._nodes[member.group.typeId], dict(slots)
        for field in self._fields(node, bindings, owner, hides_void=True, within=member.name):
            if hint.form == ONEOF:
                yield field
                continue
            slots[member.name] = slots.pop(field.name)
            slots.update(others)
            yield replace(field, name=member.name, oneof=None)

    def _group(self, member: Reflected, bindings: _Bindings, owner: str) -> tuple[Field, Slot]:
        name = f"{owner}.{member.name}"
        record = self._record(self._nodes[member.group.typeId], bindings, name)
        shape, inner = self._found.layout[owner], self._found.layout[name]
        shape.known_bits |= inner.known_bits
        shape.known_pointers |= inner.known_pointers
        unset = {
            each.name: self._model.default(each)
            for each in record.fields
            if (slot := inner.slots[each.name]).place != "pointer"
            and not any(tag.value for tag in slot.tags)
        }
        number = min((each.number for each in record.fields), default=-1)
        field = Field(member.name, Ref(name), number, "implicit", default=unset)
        return field, Slot(member.name, "group")

    def _slot(
        self, member: Reflected, bindings: _Bindings, owner: str, hint: Hint
    ) -> tuple[Field, Slot] | None:
        name, slot, shape = member.name, member.slot, self._found.layout[owner]
        if (type_ := self._type(slot.type, bindings)) is None:
            self._found.opaque.append(f"{owner}.{name}")
            return None

        def hinted(inner: Scalar | Ref) -> Type:
            if isinstance(inner, Ref):
                return inner
            return hints.hinted_scalar(inner, hint, self._found.definitions)

        field = Field(name, with_innermost(type_, hinted), member.ordinal.explicit)
        given = str(slot.defaultValue.which())
        if (kind := stored_kind(self._model, type_)) is None:
            shape.known_pointers |= 1 << slot.offset
            has_default = slot.hadExplicitDefault and given in ("text", "data")
            default = getattr(slot.defaultValue, given) if has_default else None
            default = bytes(default) if default is not None and given == "data" else default
            return replace(field, default=default), Slot(name, "pointer", slot.offset)
        field = replace(field, presence="implicit")
        if kind == "void":
            return field, Slot(name, "void")
        default, bits = getattr(slot.defaultValue, given), bits_of(kind)
        shape.known_bits |= (1 << bits) - 1 << slot.offset * bits
        mask = _bits(kind, default)
        field = replace(field, default=default if mask else None)
        return field, Slot(name, "data", slot.offset * bits, mask)


def _bits(kind: str, value: Value) -> int:
    return int.from_bytes(struct.pack(f"<{CODES.get(kind, '?')}", value), "little")


def _label(type_: Type | None) -> str:
    match type_:
        case ListOf(item):
            return f"{_label(item)}List"
        case Ref(name):
            return name.rpartition(".")[2]
        case Scalar(kind):
            return {"string": "Text", "bytes": "Data"}.get(kind) or pascal_case(kind)
    return "Any"
