"""Writes a .proto for a Model that came from another language, or from inference."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.hints import Hint, definition_hint, member_hint, scalar_hint
from payloadbench.formats.protobuf.bundled import bundled_text
from payloadbench.formats.protobuf.comments import BLOCK, hint_comment
from payloadbench.formats.protobuf.compiler import compile_files, for_runtimes
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.protobuf.modelling import LOGICAL_TYPES
from payloadbench.formats.protobuf.names import default_json_name, scalar_name
from payloadbench.model.dialect import Dialect
from payloadbench.model.lowering import lower
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
    innermost,
    with_innermost,
)

DIALECT = Dialect(
    scalars={"int8": "int32", "int16": "int32", "uint8": "uint32", "uint16": "uint32"},
    map_keys=frozenset({"bool", "int32", "int64", "uint32", "uint64", "string"}),
    nested_collections=False,
    nullable_items=False,
    any_root=False,
    unions="oneof",
    # Protobuf's keywords are all legal as names, and its generators escape their own.
    reserved=frozenset(),
    scoped_members=True,
)
FILE_NAME = "schema.proto"

_WELL_KNOWN = {logical: name for name, logical in LOGICAL_TYPES.items()}
# protoc refuses a JSON name that looks like an extension's, and its runtimes an empty one.
_LEGAL_JSON_NAME = re.compile(r"[^\[\x00-\x1f\ud800-\udfff][^\x00-\x1f\ud800-\udfff]*")


def derive(model: Model) -> Schema:
    lowered = _with_well_known_types(lower(model, DIALECT))
    imports = sorted(
        f"google/protobuf/{str(definition.logical).replace('-', '_')}.proto"
        for definition in lowered.reachable().values()
        if isinstance(definition, Record) and definition.logical
    )
    text = _file(lowered, imports)
    try:
        file_set = compile_files({FILE_NAME: text} | {p: bundled_text(p) for p in imports}, {})
        compiled = for_runtimes(file_set)
        load(compiled)
    except InputError as error:
        raise UnsupportedError(f"Protobuf refuses the derived schema. {error.detail}") from None
    assert isinstance(lowered.root, Ref)
    return Schema(lowered, "derived", {FILE_NAME: text}, compiled, (lowered.root.name,))


def _with_well_known_types(model: Model) -> Model:
    """Timestamps and the like become Google's own types, which have the same fields."""
    names = {
        name: _WELL_KNOWN[definition.logical]
        for name, definition in model.definitions.items()
        if isinstance(definition, Record) and definition.logical
    }

    def renamed(type_: Type) -> Type:
        return Ref(names.get(type_.name, type_.name)) if isinstance(type_, Ref) else type_

    def plain(type_: Type) -> Type:
        return Scalar(type_.kind) if isinstance(type_, Scalar) else type_

    definitions: dict[str, Definition] = {}
    for name, definition in model.definitions.items():
        if isinstance(definition, Record):
            change = plain if name in names else partial(with_innermost, change=renamed)
            fields = tuple(replace(field, type=change(field.type)) for field in definition.fields)
            definition = replace(definition, name=names.get(name, name), fields=fields)
        definitions[definition.name] = definition
    return Model(renamed(model.root), definitions)


def _file(model: Model, imports: list[str]) -> str:
    blocks = ['syntax = "proto3";', "\n".join(f'import "{path}";' for path in imports)]
    for definition in model.reachable().values():
        if isinstance(definition, Enum):
            blocks.append("\n".join(enum_lines(definition)))
        elif not definition.logical:
            blocks.append("\n".join(_message(definition, model)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def enum_lines(enum: Enum) -> Iterator[str]:
    yield f"enum {enum.name} {{" + hint_comment(definition_hint(enum))
    for member in enum.members:
        yield f"  {member.name} = {member.number};{hint_comment(member_hint(member))}"
    yield "}"


def _message(record: Record, model: Model) -> Iterator[str]:
    if not record.fields:
        yield f"message {record.name} {{}}"
        return
    hint = Hint(form="union") if record.layout == "union" else definition_hint(record)
    yield f"message {record.name} {{" + hint_comment(hint)
    spellings = _spellings(record)
    first = {field.oneof: field.number for field in reversed(record.fields) if field.oneof}
    in_order = sorted(record.fields, key=lambda field: first.get(field.oneof or "", field.number))
    for oneof, fields in groupby(in_order, key=lambda field: field.oneof):
        lines = [_field(field, *spellings[field.name], model) for field in fields]
        if oneof:
            lines = [f"oneof {oneof} {{", *(f"  {line}" for line in lines), "}"]
        yield from (f"  {line}" for line in lines)
    yield "}"


def _spellings(record: Record) -> dict[str, tuple[str | None, str | None]]:
    """Each field's key as a `json_name`, or else as a hint where protoc would not take that."""
    defaults = {field.name: default_json_name(field.name) for field in record.fields}
    taken = {*defaults, *defaults.values()}
    keys = {field.key for field in record.fields}
    spellings: dict[str, tuple[str | None, str | None]] = {}
    for field in record.fields:
        default = defaults[field.name]
        if field.key == default or (field.key == field.name and default not in keys):
            spellings[field.name] = None, None
        elif field.key not in taken and _LEGAL_JSON_NAME.fullmatch(field.key):
            spellings[field.name] = field.key, None
        else:
            spellings[field.name] = None, field.key
    return spellings


def _field(field: Field, json_name: str | None, key: str | None, model: Model) -> str:
    leaf = innermost(field.type)
    hint = scalar_hint(leaf, model) if isinstance(leaf, Scalar) else Hint()
    if isinstance(field.type, ListOf) and field.type.blob and isinstance(leaf, Scalar):
        hint = Hint(form=BLOCK + leaf.kind)
    needs_label = field.presence == "optional" and not (field.oneof or model.record(field.type))
    return (
        f"{'optional ' if needs_label else ''}{_type(field.type)} {field.name} = {field.number}"
        + (f" [json_name = {json.dumps(json_name, ensure_ascii=False)}]" if json_name else "")
        + f";{hint_comment(replace(hint, name=key, tag_key=field.tag_key))}"
    )


def _type(type_: Type) -> str:
    match type_:
        case ListOf(blob=True):
            return "bytes"
        case ListOf(item):
            return f"repeated {_type(item)}"
        case MapOf(key, value):
            return f"map<{_type(key)}, {_type(value)}>"
        case Ref(name):
            return name
    assert isinstance(type_, Scalar), "lowering leaves nothing nullable"
    return scalar_name(type_)
