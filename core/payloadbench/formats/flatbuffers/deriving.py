"""A FlatBuffers schema for a Model that came from elsewhere."""

from msgspec.structs import replace

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.flatc import compile_schema
from payloadbench.formats.flatbuffers.wire import has_type_slot, is_union
from payloadbench.formats.flatbuffers.writing import write
from payloadbench.model.dialect import Dialect
from payloadbench.model.lowering import lower
from payloadbench.model.names import Namer
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type

_FILE_NAME = "schema.fbs"
_MOST_BRANCHES = 255
_MOST_SLOTS = 32_765

# flatc escapes most keywords. With these, its Java, Go, TypeScript or Python does not compile.
_RESERVED = """
    arguments bb builder clone constructor eval false finalize flatbuffers get_class hash_code init
    notify notify_all null pack table to_string true un_pack unpack wait yield
"""
_RESERVED_TYPES = "ByteBuffer ByteOrder Cls Constants None Object Self String Struct Vector"

DIALECT = Dialect(
    scalars={},
    map_keys=frozenset(),
    nested_collections=False,
    nullable_items=False,
    any_root=False,
    unions="tables",
    reserved=frozenset(_RESERVED.split()),
    reserved_types=frozenset(_RESERVED_TYPES.split()),
)


def derive(model: Model) -> Schema:
    lowered = _without_nested_vectors(lower(model, DIALECT))
    definitions = {
        name: _numbered(lowered, each) if isinstance(each, Record) else each
        for name, each in lowered.definitions.items()
    }
    lowered = Model(lowered.root, definitions)
    assert isinstance(lowered.root, Ref)
    files = {_FILE_NAME: write(lowered)}
    root = lowered.root.name
    return Schema(lowered, "derived", files, compile_schema(files), (root,), root)


def _without_nested_vectors(model: Model) -> Model:
    """Bytes are a single value elsewhere, but here they are a vector, and those cannot nest."""
    definitions = dict(model.definitions)
    namer = Namer(separator="")
    for name in definitions:
        namer.block(name)
    wrappers: dict[Type, Ref] = {}

    def flat(field: Field) -> Field:
        match field.type:
            case ListOf(Scalar("bytes") as item):
                if item not in wrappers:
                    name = namer.claim("BytesValue")
                    definitions[name] = Record(
                        name, (Field("value", item, 1, "required"),), "wrapper"
                    )
                    wrappers[item] = Ref(name)
                return replace(field, type=ListOf(wrappers[item]))
        return field

    for name, each in model.definitions.items():
        if isinstance(each, Record):
            definitions[name] = replace(each, fields=tuple(map(flat, each.fields)))
    return Model(model.root, definitions)


def _numbered(model: Model, record: Record) -> Record:
    """The record with the slots that flatc will give its fields."""
    if is_union(model, Ref(record.name)):
        if len(record.fields) > _MOST_BRANCHES:
            raise UnsupportedError(
                f"{record.name} has {len(record.fields):,} branches, and a FlatBuffers union "
                f"holds at most {_MOST_BRANCHES}."
            )
        return record
    fields = []
    slot = -1
    for field in record.fields:
        slot += 2 if has_type_slot(model, field) else 1
        fields.append(replace(field, number=slot))
    if slot >= _MOST_SLOTS:
        raise UnsupportedError(
            f"{record.name} has more fields than the {_MOST_SLOTS:,} of a FlatBuffers table."
        )
    return replace(record, fields=tuple(fields))
