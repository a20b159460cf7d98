"""A Cap'n Proto schema for a Model that came from elsewhere."""

from msgspec.structs import replace

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.tool import Workspace
from payloadbench.formats.capnproto.writing import arranged, write
from payloadbench.model.dialect import Dialect
from payloadbench.model.logical import Named
from payloadbench.model.lowering import lower
from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import Definition, Enum, Model, Record, Ref, Scalar, innermost

_FILE_NAME = "schema.capnp"

# Words of the language, and what its C++, Rust, Go or Python cannot take as a member's name.
_RESERVED = """
    annotation const embed enum group import interface struct union using
    copy init message none schema segment self string which
"""
_RESERVED_TYPES = """
    AnyList AnyPointer AnyStruct Bool Capability Data Float32 Float64 Int16 Int32 Int64 Int8 List
    Self Text UInt16 UInt32 UInt64 UInt8 Void Builder Reader Pipeline Crate Super
"""

DIALECT = Dialect(
    scalars={},
    map_keys=frozenset(),
    nested_collections=True,
    nullable_items=False,
    any_root=False,
    unions="fields",
    reserved=frozenset(),
    reserved_types=frozenset(_RESERVED_TYPES.split()),
    positional_members=True,
    keeps_oneofs=True,
)


def derive(model: Model) -> Schema:
    lowered = lower(model, DIALECT)
    # These only name an integer's values, which are not positions.
    naming = {
        type_.logical.enum
        for each in lowered.definitions.values()
        for field in getattr(each, "fields", ())
        if isinstance(type_ := innermost(field.type), Scalar) and isinstance(type_.logical, Named)
    }
    definitions = {
        name: each if name in naming else _as_written(lowered, each)
        for name, each in lowered.definitions.items()
    }
    lowered = Model(lowered.root, definitions)
    assert isinstance(lowered.root, Ref)
    files = {_FILE_NAME: write(lowered)}
    try:
        compiled = Workspace(files).compile()
    except InputError as error:
        raise UnsupportedError(f"capnp refuses the derived schema. {error.detail}") from None
    return Schema(lowered, "derived", files, compiled, (lowered.root.name,))


def _as_written(model: Model, definition: Definition) -> Definition:
    if isinstance(definition, Enum):
        return written_enum(definition)
    return _numbered(model, _renamed(definition))


def written_enum(enum: Enum) -> Enum:
    """An enum that is not set reads as its first member, so that one must be what 0 meant."""
    namer, members = _namer(), []
    meant = [(m.number if m.json_number is None else m.json_number, m) for m in enum.members]
    for number, (was, member) in enumerate(sorted(meant, key=lambda each: each[0] != 0)):
        name = namer.claim(_camel_case(member.name))
        key, was_other = None if name == member.key else member.key, None if was == number else was
        members.append(
            replace(member, name=name, number=number, json_name=key, json_number=was_other)
        )
    return replace(enum, members=tuple(members), base="uint16")


def _renamed(record: Record) -> Record:
    namer, keys = _namer(), {field.key for field in record.fields}
    names: dict[str, str] = {}
    # A name that is another field's key would take that one's value.
    for field in sorted(record.fields, key=lambda each: _camel_case(each.name) != each.key):
        while (name := namer.claim(_camel_case(field.name))) != field.key and name in keys:
            pass
        names[field.name] = name
    oneofs = dict.fromkeys(field.oneof for field in record.fields if field.oneof)
    unions = {oneof: namer.claim(_camel_case(oneof)) for oneof in oneofs}
    fields = (
        replace(
            field,
            name=names[field.name],
            json_name=None if names[field.name] == field.key else field.key,
            oneof=unions.get(field.oneof or ""),
        )
        for field in record.fields
    )
    return replace(record, fields=tuple(fields))


def _numbered(model: Model, record: Record) -> Record:
    ordinals: dict[str, int] = {}
    free = 0
    for part in arranged(model, record):
        free += part.has_none
        ordinals |= {field.name: number for number, field in enumerate(part.fields, free)}
        free += len(part.fields)
    return replace(record, fields=tuple(replace(f, number=ordinals[f.name]) for f in record.fields))


def _namer() -> Namer:
    return Namer(_RESERVED.split(), escape="Field", separator="")


def _camel_case(name: str) -> str:
    """capnp refuses underscores."""
    pascal = pascal_case(name)
    return pascal[0].lower() + pascal[1:]
