"""Rewrites a Model to what one schema language can say.

The result binds the same documents. Its names are unqualified, legal and unique, and its fields
are numbered from 1 in order.
"""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from payloadbench.model.dialect import Dialect
from payloadbench.model.dynamic import DYNAMIC, DYNAMIC_DEFINITIONS
from payloadbench.model.logical import Embedded, Exact, Named
from payloadbench.model.lowering_enums import lower_enum, needs_integer
from payloadbench.model.names import Namer, field_names, pascal_case
from payloadbench.model.types import (
    Definition,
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
    innermost,
)

Presence: TypeAlias = Literal["required", "optional", "implicit"]

_UNIONS = ("union", "choice")
# flatc refuses a field whose name is another's accessor.
_ACCESSOR_SUFFIXES = ("_type", "_length", "_byte_vector")
_PROTOBUF_RESERVED_NUMBERS = range(19_000, 20_000)


def lower(model: Model, dialect: Dialect) -> Model:
    return _Lowering(model, dialect).run()


def _is_collection(type_: Type) -> bool:
    return isinstance(type_, MapOf) or (isinstance(type_, ListOf) and not type_.blob)


def _describe(type_: Type) -> str:
    match type_:
        case Scalar(kind):
            return {"float32": "Float", "float64": "Double"}.get(kind, kind.capitalize())
        case Ref(name):
            return name
        case ListOf(item):
            return f"{_describe(item)}List"
        case MapOf(_, value):
            return f"{_describe(value)}Map"
        case Nullable(inner):
            return f"Optional{_describe(inner)}"


class _Lowering:
    def __init__(self, model: Model, dialect: Dialect) -> None:
        self.source = Model(model.root, {**DYNAMIC_DEFINITIONS, **model.definitions})
        self.dialect = dialect
        self.type_names = Namer(
            dialect.reserved | dialect.reserved_types, escape="Type", separator=""
        )
        self.definitions: dict[str, Definition] = {}
        self.lowered: dict[str, Type] = {}
        self.helpers: dict[tuple[object, ...], Ref] = {}
        # Records whose fields are still to do. A queue keeps long chains of types off the stack.
        self.pending: list[tuple[Record, str]] = []

    def run(self) -> Model:
        root = self.root()
        for record, name in self.pending:
            self.definitions[name] = self.record(record, name)
        return Model(root, self.definitions)

    def root(self) -> Type:
        if self.dialect.any_root:
            return self.item(self.source.root)
        if self.is_nullable(self.source.root):
            return self.optional(self.type(self.source.root), "Root")
        root = self.type(self.source.root)
        is_message = self.layout(root) in ("table", "wrapper") or (
            self.layout(root) in _UNIONS and self.dialect.unions != "tables"
        )
        return root if is_message else self.wrap(root, "Root")

    def is_nullable(self, type_: Type) -> bool:
        record = self.source.record(type_)
        if record and record.layout == "wrapper":
            return record.fields[0].presence == "optional"
        return isinstance(type_, Nullable)

    def layout(self, lowered: Type) -> str | None:
        found = self.definitions[lowered.name] if isinstance(lowered, Ref) else None
        return found.layout if isinstance(found, Record) else None

    def type(self, type_: Type) -> Type:
        """The type as a field may have it."""
        match type_:
            case Scalar(logical=Embedded(name) | Named(name)):
                return self.type(Ref(name))
            case Scalar():
                return self.scalar(type_)
            case Ref(name):
                if name not in self.lowered:
                    self.lowered[name] = self.definition(self.source.definitions[name])
                return self.lowered[name]
            case ListOf(item, blob=blob):
                return type_ if blob else ListOf(self.item(item))
            case MapOf():
                return self.map(type_)
            case Nullable(inner):
                return self.type(inner)

    def scalar(self, scalar: Scalar) -> Type:
        kind = self.dialect.scalars.get(scalar.kind, scalar.kind)
        if kind == "null" and not self.dialect.nullable_items:
            kind = "bool"
        reinterpreted = (scalar.kind, kind) == ("uint64", "int64")
        logical = scalar.logical or ("unsigned" if reinterpreted else None)
        return Scalar(kind, scalar.encoding, logical)

    def definition(self, definition: Definition) -> Type:
        if isinstance(definition, Record):
            if definition.logical == "any":
                return self.type(DYNAMIC)
            if isinstance(definition.logical, Exact):
                return Scalar("bytes", logical=definition.logical)
            if definition.layout == "wrapper":
                return self.type(definition.fields[0].type)
        name = self.type_names.claim(pascal_case(definition.name.rpartition(".")[2]))
        if isinstance(definition, Enum):
            return self.enum(definition, name)
        layout = definition.layout
        if layout == "struct" or not definition.fields:
            layout = "table"
        self.definitions[name] = Record(name, (), layout, definition.logical)
        self.pending.append((definition, name))
        return Ref(name)

    def enum(self, enum: Enum, name: str) -> Type:
        if needs_integer(enum, self.dialect):
            # Kept, though no field refers to it, so that documents can still use its names.
            self.definitions[name] = replace(enum, name=name)
            return self.scalar(Scalar(enum.base, logical=Named(name)))
        self.definitions[name] = lower_enum(enum, name, self.dialect, self.type_names)
        return Ref(name)

    def item(self, type_: Type) -> Type:
        """The type as a list's item or a map's value may have it."""
        lowered = self.type(type_)
        if self.is_nullable(type_):
            return Nullable(lowered) if self.dialect.nullable_items else self.optional(lowered)
        if type_ == Scalar("null") and not self.dialect.nullable_items:
            return self.optional(lowered)
        if _is_collection(lowered) and not self.dialect.nested_collections:
            return self.wrap(lowered)
        if self.layout(lowered) in _UNIONS and self.dialect.unions == "tables":
            return self.wrap(lowered)
        return lowered

    def map(self, map_: MapOf) -> Type:
        key = self.type(map_.key)
        if isinstance(key, Scalar) and key.kind in self.dialect.map_keys:
            return MapOf(key, self.item(map_.value))
        if "string" in self.dialect.map_keys and not self.source.record(map_.key):
            return MapOf(Scalar("string"), self.item(map_.value))
        value = self.type(map_.value)
        presence: Presence = "optional" if self.is_nullable(map_.value) else "required"
        fields = (self.field("key", key, 1, "required"), self.field("value", value, 2, presence))
        return ListOf(self.helper(f"{_describe(value)}Entry", fields, "entry"))

    def wrap(self, lowered: Type, name: str | None = None) -> Ref:
        label, suffix = "value", "Value"
        if _is_collection(lowered):
            keyed = not isinstance(lowered, ListOf) or self.layout(lowered.item) == "entry"
            label, suffix = "entries" if keyed else "items", ""
        field = self.field(label, lowered, 1, "required")
        return self.helper(name or _describe(lowered) + suffix, (field,), "wrapper")

    def optional(self, lowered: Type, name: str | None = None) -> Ref:
        name = name or f"Optional{_describe(lowered)}"
        if _is_collection(lowered) and self.dialect.unions == "oneof":
            # Protobuf cannot tell an empty list from none.
            lowered = self.wrap(lowered)
        return self.helper(name, (Field("value", lowered, 1),), "wrapper")

    def helper(
        self, name: str, fields: tuple[Field, ...], layout: Literal["wrapper", "entry"]
    ) -> Ref:
        key = (name, fields, layout)
        if key not in self.helpers:
            name = self.type_names.claim(name)
            self.definitions[name] = Record(name, fields, layout)
            self.helpers[key] = Ref(name)
        return self.helpers[key]

    def field(self, name: str, lowered: Type, number: int, presence: Presence) -> Field:
        """A field with the nearest presence that the language has for that type."""
        enum = self.definitions[lowered.name] if isinstance(lowered, Ref) else None
        default = None
        is_record = self.layout(lowered) is not None
        is_number = isinstance(enum, Enum) or (
            isinstance(lowered, Scalar) and lowered.kind not in ("string", "bytes")
        )
        if is_record and presence == "implicit":
            presence = "optional"
        if self.dialect.unions == "oneof":
            if presence == "required" or _is_collection(lowered):
                presence = "optional" if is_record else "implicit"
        elif self.dialect.unions == "tables" and is_number and presence == "required":
            presence = "implicit"
        if presence == "implicit" and isinstance(enum, Enum):
            numbers = [member.number for member in enum.members]
            default = None if 0 in numbers else numbers[0]
        return Field(name, lowered, number, presence, default=default)

    def record(self, record: Record, name: str) -> Record:
        shell = self.definitions[name]
        assert isinstance(shell, Record)
        is_union = shell.layout in _UNIONS
        types = self.branches(record) if is_union else [self.type(f.type) for f in record.fields]
        namer = Namer(self.dialect.reserved)
        labels = self.labels(record, types, namer)
        oneofs: dict[str, str] = {}
        fields = []
        for index, (source, lowered, label) in enumerate(
            zip(record.fields, types, labels, strict=True), start=1
        ):
            group = "kind" if is_union else source.oneof
            if self.dialect.unions != "oneof":
                group = source.oneof if self.dialect.keeps_oneofs and not is_union else None
            elif index >= _PROTOBUF_RESERVED_NUMBERS.start:
                index += len(_PROTOBUF_RESERVED_NUMBERS)
            if group and group not in oneofs:
                (oneofs[group],) = field_names([group], namer)
            presence = "optional" if is_union else self.presence(source, lowered)
            fields.append(
                replace(
                    self.field(label, lowered, index, presence),
                    json_name=None if label == source.key else source.key,
                    oneof=oneofs[group] if group else None,
                    tag_key=source.tag_key,
                )
            )
        return replace(shell, fields=tuple(fields))

    def presence(self, source: Field, lowered: Type) -> Presence:
        # Defaults are not carried over, so absence must be kept where it meant more than zero.
        if source.type == Scalar("null") or (source.presence == "implicit" and source.default):
            return "optional"
        if self.is_nullable(source.type):
            return "optional"
        if self.dialect.unions == "types" and source.presence == "optional":
            # An empty list says as much as a union with null, in as many bytes.
            return "implicit" if _is_collection(lowered) else "optional"
        return source.presence

    def labels(self, record: Record, types: list[Type], namer: Namer) -> list[str]:
        labels = field_names([field.name for field in record.fields], namer)
        if self.dialect.unions != "tables":
            return labels
        accessors = Namer()
        for label, lowered in zip(labels, types, strict=True):
            if self.layout(lowered) in _UNIONS:
                accessors.block(label + _ACCESSOR_SUFFIXES[0])
            elif isinstance(lowered, ListOf) or lowered in (Scalar("string"), Scalar("bytes")):
                for suffix in _ACCESSOR_SUFFIXES[1:]:
                    accessors.block(label + suffix)
        return [label if accessors.is_free(label) else namer.claim(label) for label in labels]

    def branches(self, union: Record) -> list[Type]:
        branches: list[Type] = []
        seen: set[str] = set()
        for field in union.fields:
            lowered = self.type(field.type)
            match self.dialect.unions:
                case "oneof" if _is_collection(lowered):
                    lowered = self.wrap(lowered)
                case "tables" if self.layout(lowered) not in ("table", "wrapper"):
                    lowered = self.wrap(lowered)
                case "types":
                    # A union has no name there, so it can only recur through a record.
                    if self.layout(innermost(lowered)) in _UNIONS or _avro_tag(lowered) in seen:
                        lowered = self.wrap(lowered, pascal_case(field.name))
                    seen.add(_avro_tag(lowered))
            branches.append(lowered)
        return branches


def _avro_tag(lowered: Type) -> str:
    if isinstance(lowered, Scalar):
        return lowered.kind
    return lowered.name if isinstance(lowered, Ref) else type(lowered).__name__
