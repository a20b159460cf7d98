"""A derived .fbs, .thrift or .capnp that is uploaded again must behave as it did."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from payloadbench.formats import capnproto, flatbuffers, thrift
from payloadbench.limits import Limits
from payloadbench.model.inference import infer
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Member, Model, Record, Ref, Scalar
from tests.support.coding import AWKWARD, encode, read

each_format = pytest.mark.parametrize(
    "format_",
    [*flatbuffers.FORMATS, *thrift.FORMATS, capnproto.FORMATS[0]],
    ids=lambda each: each.id,
)

KEYS = st.sampled_from(["value", "key", "items", "a", "a_type", "A", "1001", "1002"]) | st.text()
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=15,
)


def uploaded_again(format_, derived):
    (text,) = derived.files.values()
    return read(format_, text)


@each_format
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(documents=st.lists(DOCUMENTS, min_size=1, max_size=3))
def test_gives_the_same_bytes(format_, documents):
    derived = format_.language.derive(infer(documents))
    again = uploaded_again(format_, derived)
    assert again.model.root == derived.model.root
    assert encode(format_, again, documents) == encode(format_, derived, documents)


@each_format
def test_a_list_of_objects_is_not_taken_for_a_map_s_entries(format_):
    fields = (
        Field("counts", MapOf(Scalar("string"), Scalar("int32")), 1),
        Field("items", ListOf(Ref("Item")), 2),
    )
    definitions = {
        "Root": Record("Root", (Field("either", Ref("Either"), 1),)),
        "Either": Record("Either", fields, "choice"),
        "Item": Record("Item", (Field("id", Scalar("int32"), 1),)),
    }
    derived = format_.language.derive(Model(Ref("Root"), definitions))
    documents = [{"either": [{"id": 7}]}]
    again = uploaded_again(format_, derived)
    assert encode(format_, again, documents) == encode(format_, derived, documents)


@each_format
def test_turns_the_bytes_back_into_the_document(format_):
    derived = format_.language.derive(infer([AWKWARD]))
    (message,) = encode(format_, derived, [AWKWARD])
    again = uploaded_again(format_, derived)
    decoded = format_.language.read_payload("a.bin", message, again, Limits())
    assert (decoded.format, decoded.documents) == (format_.id, [AWKWARD])


@each_format
def test_keeps_the_spellings_of_other_languages(format_):
    moment = (Field("seconds", Scalar("int64"), 1), Field("nanos", Scalar("int32"), 2))
    fields = (
        Field("at", Ref("Timestamp"), 1),
        Field("days", ListOf(Scalar("int32", logical="date")), 2),
        Field("ids", ListOf(Scalar("bytes", logical="hex")), 3),
        Field("level", Ref("Level"), 5, "implicit"),
        Field("counts", MapOf(Scalar("string"), MapOf(Scalar("uint64"), Scalar("uint64"))), 4),
    )
    model = Model(
        Ref("Event"),
        {
            "Event": Record("Event", fields),
            "Level": Enum("Level", (Member("HIGH", 2),)),
            "Timestamp": Record("Timestamp", moment, logical="timestamp"),
        },
    )
    document = {
        "at": "2024-05-17T09:30:00Z",
        "days": ["2024-05-17"],
        "ids": ["00f067aa0ba902b7"],
        "counts": {"a": {str(2**64 - 1): 2**63}},
    }
    derived = format_.language.derive(model)
    again = uploaded_again(format_, derived)
    assert encode(format_, again, [document]) == encode(format_, derived, [document])
