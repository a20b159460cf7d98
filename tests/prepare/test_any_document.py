"""Any JSON comes back from every format, or is reported lossy."""

import json
import os

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from payloadbench.formats.registry import FORMATS
from payloadbench.model.documents import NOT_IN_XML, levels
from payloadbench.model.rendering import render
from payloadbench.model.types import ListOf, MapOf, Nullable, Scalar
from tests.support.prepared import prepare_files

KEYS = st.sampled_from(["a", "b", "value", "key", "items", "A", "a_type", "1", "2", ""]) | st.text(
    max_size=4
)
LEAVES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-3, 3),
    st.integers(-(2**70), 2**70),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=6),
)
DOCUMENTS = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=14,
)


def essence(value):
    """A document without what may trade places in a record. It shares no code with `fidelity`."""
    if isinstance(value, dict):
        return {k: essence(v) for k, v in value.items() if v not in (None, [], {})}
    if isinstance(value, list):
        return [essence(item) for item in value]
    return ("bool", value) if isinstance(value, bool) else value


def settled(value):
    while (smaller := essence(value)) != value:
        value = smaller
    return value


def as_read(model, type_, value):
    """A decoded value with the defaults that a reader gets for fields without presence."""
    if value is None or isinstance(type_, Scalar):
        return value
    if isinstance(type_, Nullable):
        return as_read(model, type_.inner, value)
    if isinstance(type_, ListOf):
        return [as_read(model, type_.item, item) for item in value]
    if isinstance(type_, MapOf):
        return {key: as_read(model, type_.value, item) for key, item in value.items()}
    return {
        field.name: as_read(model, field.type, value.get(field.name, model.default(field)))
        for field in model.record(type_).fields
        if field.name in value or field.presence == "implicit"
    }


def may_lose(format_, documents):
    values = [value for level in levels(documents) for value in level]
    if format_ == "msgpack":
        return any(type(value) is int and not -(2**63) <= value < 2**64 for value in values)
    texts = [v for v in values if type(v) is str] + [
        k for v in values if type(v) is dict for k in v
    ]
    return format_ == "xml" and bool(NOT_IN_XML.search("".join(texts)))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The recursion limit")
@settings(
    max_examples=int(os.environ.get("PAYLOADBENCH_TEST_EXAMPLES", 150)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(DOCUMENTS, min_size=1, max_size=3))
def test_every_format_gives_the_document_back(documents):
    prepared = prepare_files({"any.jsonl": "\n".join(map(json.dumps, documents))})
    assert prepared.skipped == []
    for found in prepared.encoded:
        format_, schema = FORMATS[found.size.format], prepared.schemas[found.size.format]
        if found.size.fidelity == "lossy":
            assert may_lose(format_.id, documents), (format_.id, found.size.changes)
            continue
        coder = format_.coder(schema)
        back = coder.decode(found.bundle.messages)
        if format_.language:
            back = render(
                schema.model, [as_read(schema.model, schema.model.root, v) for v in back], coder
            )
        assert settled(back) == settled(documents), format_.id
        assert len(msgspec.msgpack.decode(found.bundle.values)) == len(documents)
        if found.breakdown:
            assert sum(r.key_bytes + r.value_bytes for r in found.breakdown) == found.size.bytes
