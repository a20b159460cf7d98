import json

import pytest

from tests.support.awkward import HIDING_DOCUMENT, HIDING_PROTO
from tests.support.prepared import USUAL_FORMATS, prepare_files

MESSAGE = bytes.fromhex("0801 12022802 1a09") + b"HasField:" + bytes.fromhex("2001 3003 7a00")
TEXT = """ListFields: 1 HasField { DESCRIPTOR: 2 }  # ListFields: '
SerializeToString: "HasField:" WhichOneof: true Extensions: 3 [more] {}"""


@pytest.mark.parametrize(
    "payload", [{"m.json": json.dumps(HIDING_DOCUMENT)}, {"m.bin": MESSAGE}, {"m.txtpb": TEXT}]
)
def test_a_field_may_have_the_name_of_one_of_the_library_s_methods(payload):
    prepared = prepare_files(payload, {"m.proto": HIDING_PROTO})

    assert list(prepared.of("protobuf").bundle.messages) == [MESSAGE]
    assert json.loads(prepared.of("json").bundle.messages[0]) == HIDING_DOCUMENT
    assert [each.size.fidelity for each in prepared.encoded] == ["exact"] * len(USUAL_FORMATS)


def test_unknown_fields_beside_them_are_kept():
    prepared = prepare_files({"m.bin": MESSAGE + b"\x70\x01"}, {"m.proto": HIDING_PROTO})
    assert prepared.size("protobuf").bytes == len(MESSAGE) + 2
    assert [change.path for change in prepared.size("json").changes] == ["(field 14)"]
