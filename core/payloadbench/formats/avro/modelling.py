"""Parsed Avro types, as definitions of the Model."""

from collections.abc import Mapping

from msgspec.structs import replace

from payloadbench.formats.avro.defaults import default_value
from payloadbench.formats.avro.logical import with_logical_type
from payloadbench.formats.avro.nodes import PRIMITIVES, Node, branch_names, tag
from payloadbench.formats.hints import Hint, hinted_enum, hinted_record, hinted_scalar, parse_hint
from payloadbench.model.names import pascal_case
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)

# Where a field keeps a default that some libraries would refuse. To resolution it still has one.
SET_ASIDE = "unportable_default"


class Modeller:
    def __init__(self, named: Mapping[str, Node]) -> None:
        self._named = named
        self.definitions: dict[str, Definition] = {}
        # Fields whose default is not of their type, which Avro's own parser long let through.
        self.bad_defaults: list[str] = []
        for name, node in named.items():
            if node["type"] == "record":
                self.definitions[name] = self._record(node)
            elif node["type"] == "enum":
                self.definitions[name] = _enum(node)

    def type_of(self, node: Node, place: str, holder: Hint) -> Type:
        """`place` names a union found here, and `holder` is the hint of what holds it."""
        if isinstance(node, list):
            return self._union(node, place, holder)
        node = self._named.get(tag(node), node)
        kind = node if isinstance(node, str) else node["type"]
        hint = _hint(node)
        match kind:
            case "record" | "enum":
                return Ref(node["name"])
            case "array":
                return ListOf(self.type_of(node["items"], place, hint))
            case "map":
                return MapOf(Scalar("string"), self.type_of(node["values"], place, hint))
        scalar = Scalar("bytes", size=node["size"]) if kind == "fixed" else PRIMITIVES[kind]
        if hint.form == "base64":
            return scalar
        return hinted_scalar(with_logical_type(scalar, node), hint, self.definitions)

    def _union(self, union: list[Node], place: str, holder: Hint) -> Type:
        branches = [(index, node) for index, node in enumerate(union) if tag(node) != "null"]
        if not branches:
            return Scalar("null")
        keys = holder.branches or []
        if len(branches) == 1 and len(keys) != 1:
            inner = self.type_of(branches[0][1], place, Hint())
        else:
            if len(set(keys)) != len(branches) or len(keys) != len(branches):
                keys = [tag(node) for _, node in branches]
            fields = tuple(
                Field(
                    name,
                    self.type_of(node, place + pascal_case(name), Hint()),
                    index,
                    json_name=None if key == name else key,
                )
                for name, key, (index, node) in zip(
                    branch_names(union), keys, branches, strict=True
                )
            )
            name = f"{place}Union"
            while name in self._named or name in self.definitions:
                name += "_"
            self.definitions[name] = Record(
                name, fields, "choice" if holder.form == "choice" else "union"
            )
            inner = Ref(name)
        return Nullable(inner) if len(branches) < len(union) else inner

    def _record(self, node: Node) -> Record:
        name = node["name"]
        fields = tuple(self._field(f, index, name) for index, f in enumerate(node["fields"]))
        return hinted_record(Record(name, fields), _hint(node))

    def _field(self, node: Node, index: int, owner: str) -> Field:
        name, hint = node["name"], _hint(node)
        type_ = self.type_of(node["type"], f"{owner}.{pascal_case(name)}", hint)
        field = Field(name, type_, index, "required", hint.name, tag_key=hint.tag_key)
        if "default" in node:
            try:
                default = default_value(node["default"], node["type"], self._named)
                field = replace(field, presence="implicit", default=default)
                # Before Avro 1.12 a union's default had to be of its first branch.
                if isinstance(node["type"], list):
                    default_value(node["default"], node["type"][0], self._named)
            except (ValueError, OverflowError, RecursionError):
                node[SET_ASIDE] = node.pop("default")
                if field.presence == "required" and not isinstance(type_, Nullable):
                    self.bad_defaults.append(f"{owner}.{name}")
        if isinstance(type_, Nullable):
            return replace(field, type=type_.inner, presence="optional", default=None)
        return replace(field, presence="optional") if type_ == Scalar("null") else field


def _enum(node: Node) -> Enum:
    hint, symbols = _hint(node), node["symbols"]
    enum = Enum(node["name"], tuple(Member(name, index) for index, name in enumerate(symbols)))
    return hinted_enum(enum, hint, [(hint.symbols or {}).get(name, Hint()) for name in symbols])


def _hint(node: Node) -> Hint:
    return parse_hint(node) if isinstance(node, dict) else Hint()
