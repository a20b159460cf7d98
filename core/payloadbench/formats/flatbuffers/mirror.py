"""The Model's definitions for a compiled schema."""

from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from payloadbench.errors import InputError
from payloadbench.formats import annotations
from payloadbench.formats.flatbuffers.declarations import qualify
from payloadbench.formats.flatbuffers.reflection import Reflected, attributes_of
from payloadbench.model.dynamic import DYNAMIC, DYNAMIC_DEFINITIONS
from payloadbench.model.logical import Embedded, from_form
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    Member,
    Record,
    Ref,
    Scalar,
    ScalarKind,
    Type,
    Value,
)

# The numbers of reflection's BaseType.
_UNION_TYPE, _STRING, _VECTOR, _OBJECT, _UNION, _ARRAY = 1, 13, 14, 15, 16, 17
_KINDS: dict[int, ScalarKind] = {
    2: "bool",
    3: "int8",
    4: "uint8",
    5: "int16",
    6: "uint16",
    7: "int32",
    8: "uint32",
    9: "int64",
    10: "uint64",
    11: "float32",
    12: "float64",
}


def mirror(schema: Reflected, defaults: Mapping[tuple[str, str], str]) -> dict[str, Definition]:
    """`defaults` are as written in the text, by table and field."""
    return _Mirror(schema, defaults).definitions()


class _Mirror:
    def __init__(self, schema: Reflected, defaults: Mapping[tuple[str, str], str]) -> None:
        self._defaults = defaults
        self._objects: list[Reflected] = schema["objects"]
        self._enums: list[Reflected] = schema["enums"]
        self._names = {each["name"] for each in self._objects}
        self._built_in: dict[str, Definition] = {}

    def definitions(self) -> dict[str, Definition]:
        found: list[Definition] = [self._record(each) for each in self._objects]
        found += [self._union(e) if e.get("is_union") else _enum(e) for e in self._enums]
        return {definition.name: definition for definition in found} | self._built_in

    def _record(self, record: Reflected) -> Record:
        fields = tuple(
            self._field(record, field)
            for field in sorted(record["fields"], key=lambda field: field.get("id", 0))
            if not field.get("deprecated") and not self._is_type_slot(field["type"])
        )
        layout: Literal["struct", "table"] = "struct" if record.get("is_struct") else "table"
        return annotations.read_record(
            Record(record["name"], fields, layout), attributes_of(record)
        )

    def _is_type_slot(self, type_: Reflected) -> bool:
        return _UNION_TYPE in (type_["base"], type_.get("element"))

    def _field(self, record: Reflected, reflected: Reflected) -> Field:
        name, base = reflected["name"], reflected["type"]["base"]
        if reflected.get("offset64"):
            raise _unreadable(f"{record['name']}.{name} uses 64-bit offsets")
        attributes = attributes_of(reflected)
        field = Field(name, self._field_type(record, reflected, attributes), reflected.get("id", 0))
        if record.get("is_struct") or reflected.get("required"):
            field = replace(field, presence="required")
        elif base in _KINDS and not reflected.get("optional"):
            default = _default(_KINDS[base], reflected)
            if default is None and _KINDS[base] == "uint64":
                default = self._written_default(record, reflected) or None
            field = replace(field, presence="implicit", default=default)
        if _UNION in (base, reflected["type"].get("element")) and self._is_tagged(reflected):
            field = replace(field, tag_key=f"{name}_type")
        return annotations.read_field(field, attributes)

    def _written_default(self, record: Reflected, field: Reflected) -> int:
        text = self._defaults.get((record["name"], field["name"]), "0")
        if text.lstrip("+")[:1].isdigit():
            return int(text, 16 if "x" in text.lower() else 10)
        index = field["type"].get("index", -1)
        names = {name.rpartition(".")[2] for name in text.split()}
        members = _enum(self._enums[index]).members if index >= 0 else ()
        return sum(member.number for member in members if member.name in names)

    def _is_tagged(self, field: Reflected) -> bool:
        return attributes_of(self._enums[field["type"]["index"]]).get(annotations.FORM) != "choice"

    def _field_type(self, record: Reflected, field: Reflected, attributes: dict[str, str]) -> Type:
        type_ = field["type"]
        is_list = type_["base"] in (_VECTOR, _ARRAY)
        item = self._type(type_["element" if is_list else "base"], type_.get("index", -1))
        if "hash" in attributes and isinstance(item, Scalar):
            item = replace(item, logical=from_form(f"hash:{attributes['hash']}"))
        if type_["base"] == _VECTOR and item == Scalar("uint8"):
            namespace = record["name"].rpartition(".")[0]
            nested = qualify(attributes.get("nested_flatbuffer", ""), namespace, self._names)
            if "flexbuffer" in attributes:
                nested = DYNAMIC.name
                self._built_in = DYNAMIC_DEFINITIONS
            return Scalar("bytes", logical=Embedded(nested) if nested else "octets")
        return ListOf(item, length=type_.get("length")) if is_list else item

    def _type(self, base: int, index: int) -> Type:
        if base == _STRING:
            return Scalar("string")
        if base == _OBJECT:
            return Ref(self._objects[index]["name"])
        return Ref(self._enums[index]["name"]) if index >= 0 else Scalar(_KINDS[base])

    def _union(self, union: Reflected) -> Record:
        if union["base"]["base"] != _UNION_TYPE:
            raise _unreadable(f"The union {union['name']} declares an underlying type")
        branches = tuple(
            annotations.read_field(
                Field(
                    branch["name"],
                    self._type(branch["union_type"]["base"], branch["union_type"].get("index", -1)),
                    branch["value"],
                ),
                attributes_of(branch),
            )
            for branch in union["values"]
            if branch.get("value")
        )
        return annotations.read_record(
            Record(union["name"], branches, "union"), attributes_of(union)
        )


def _enum(enum: Reflected) -> Enum:
    kind = _KINDS[enum["base"]["base"]]
    members = tuple(
        annotations.read_member(
            Member(member["name"], _integer(kind, member.get("value", 0))), attributes_of(member)
        )
        for member in enum["values"]
    )
    attributes = attributes_of(enum)
    plain = Enum(enum["name"], members, kind, open=True, flags="bit_flags" in attributes)
    return annotations.read_enum(plain, attributes)


def _default(kind: ScalarKind, field: Reflected) -> Value:
    if kind.startswith("float"):
        return field.get("default_real")
    if "default_integer" not in field:
        return None
    return kind == "bool" or _integer(kind, field["default_integer"])


def _integer(kind: ScalarKind, stored: int) -> int:
    """Reflection keeps every integer as a signed one."""
    return stored % 2**64 if kind == "uint64" else stored


def _unreadable(what: str) -> InputError:
    return InputError(
        "The FlatBuffers schema cannot be measured",
        f"{what}, which most of FlatBuffers' libraries cannot read. Remove that and try again.",
    )
