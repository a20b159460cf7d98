from io import BytesIO

import avro.io
import avro.schema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from payloadbench.formats import protobuf
from payloadbench.formats.avro import FORMATS
from payloadbench.model.inference import infer
from payloadbench.model.types import Enum, Field, Member, Model, Record, Ref, Scalar
from tests.support import awkward
from tests.support.schemas import encode_exactly, read

AVRO = FORMATS[0]


def through_apache(model, documents):
    """What Apache's library reads, having checked that the text binds as the Model did."""
    derived = AVRO.language.derive(model)
    messages = encode_exactly(AVRO, derived, documents)
    assert encode_exactly(AVRO, read(AVRO, derived.files), documents) == messages
    reader = avro.io.DatumReader(avro.schema.parse(derived.files["schema.avsc"]))
    data = []
    for message in messages:
        stream = BytesIO(message)
        data.append(reader.read(avro.io.BinaryDecoder(stream)))
        assert stream.read() == b""
    return data


@pytest.mark.parametrize("name", awkward.DOCUMENTS)
def test_a_derived_schema_uploaded_again_gives_the_same_bytes(name):
    through_apache(infer(awkward.DOCUMENTS[name]), awkward.DOCUMENTS[name])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(awkward.ANY_JSON, min_size=1, max_size=3))
def test_any_json_survives(documents):
    through_apache(infer(documents), documents)


def test_apache_reads_the_same_values():
    documents = [{"User-Agent": "x", "rows": [[1, None], [-2]], "mixed": [1, "a"]}]

    assert through_apache(infer(documents), documents) == [
        {"user_agent": "x", "rows": [[1, None], [-2]], "mixed": [1, "a"]}
    ]


def test_a_protobuf_schema_carries_over():
    model = read(protobuf.FORMATS[0], {"m.proto": awkward.PROTO}).model

    (datum,) = through_apache(model, [awkward.PROTO_DOCUMENT])

    assert datum["placed_at"] == {"seconds": 1715938200, "nanos": 500_000_000}
    assert (datum["token"], datum["serial"], datum["colours"]) == (b"\x00\xff", -1, {"true": 5})


def test_tagged_unions_and_renumbered_enums_keep_their_spelling():
    branches = (Field("left", Scalar("int32"), 1), Field("right", Scalar("int32"), 2))
    fields = (Field("side", Ref("Side"), 1), Field("tone", Ref("Tone"), 2, "required"))
    definitions = {
        "M": Record("M", fields),
        "Side": Record("Side", branches, "union"),
        "Tone": Enum("Tone", (Member("light", 10), Member("dark", 20))),
    }
    documents = [{"side": {"right": 1}, "tone": "dark"}, {"side": {"left": 1}, "tone": 10}]

    assert through_apache(Model(Ref("M"), definitions), documents) == [
        {"side": {"value": 1}, "tone": "DARK"},
        {"side": 1, "tone": "LIGHT"},
    ]
