"""A Thrift schema for a Model that came from elsewhere."""

import keyword

from msgspec.structs import replace
from thriftpy2.parser import lexer

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.programs import load
from payloadbench.formats.thrift.writing import write
from payloadbench.model.dialect import Dialect
from payloadbench.model.lowering import lower
from payloadbench.model.types import INTEGER_RANGES, Model, Record, Ref

_FILE_NAME = "schema.thrift"
_MOST_FIELDS = INTEGER_RANGES["int16"][1]

# Beyond thriftpy2's lists: Apache's other keywords, the ones that its generators refuse for Java,
# JavaScript and Go, and the methods of generated structs.
_RESERVED = """
    async cpp_type senum slist uuid xsd_all xsd_attrs xsd_nillable xsd_optional
    boolean chan char debugger defer export fallthrough final func go int let long null package
    range select short strictfp typeof
    read thrift_spec validate write
"""

_PYTHON_WORDS = set(keyword.kwlist) - {"None"}

DIALECT = Dialect(
    scalars={
        "uint8": "int16",
        "uint16": "int32",
        "uint32": "int64",
        "uint64": "int64",
        "float32": "float64",
    },
    map_keys=frozenset(["string", "bool", "int8", "int16", "int32", "int64"]),
    nested_collections=True,
    nullable_items=False,
    any_root=False,
    unions="fields",
    reserved=frozenset(
        [*lexer.keywords, *lexer.thrift_reserved_keywords, *_PYTHON_WORDS, *_RESERVED.split()]
    ),
    reserved_types=frozenset(["None"]),
)


def derive(model: Model) -> Schema:
    lowered = lower(model, DIALECT)
    definitions = {
        name: _as_written(each) if isinstance(each, Record) else each
        for name, each in lowered.definitions.items()
    }
    lowered = Model(lowered.root, definitions)
    assert isinstance(lowered.root, Ref)
    files = {_FILE_NAME: write(lowered)}
    # Only to be sure that the text we hand out parses.
    load(files)
    return Schema(lowered, "derived", files, roots=(lowered.root.name,))


def _as_written(record: Record) -> Record:
    """The text gives no defaults, so a field that a value lacks is not sent."""
    if len(record.fields) > _MOST_FIELDS:
        raise UnsupportedError(
            f"{record.name} has more fields than the {_MOST_FIELDS:,} of a Thrift struct."
        )
    return replace(record, fields=tuple(replace(field, default=None) for field in record.fields))
