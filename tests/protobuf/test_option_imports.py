import pytest

from payloadbench.errors import InputError
from payloadbench.formats.protobuf import FORMATS
from payloadbench_worker.adoption.generators import protoc
from tests.support.awkward import WITH_OPTIONS
from tests.support.prepared import prepare_files
from tests.support.schemas import encode_exactly, read

PROTOBUF = FORMATS[0]
HEAD = 'syntax = "proto3";\n'


def test_an_import_that_gives_only_options_need_not_be_uploaded():
    text = (
        HEAD + 'import "buf/validate/validate.proto";\n'
        "message M { string id = 1 [(buf.validate.field).string.min_len = 1]; }\n"
    )
    prepared = prepare_files({"p.json": '{"id":"a"}'}, {"m.proto": text})

    assert (prepared.size("protobuf").bytes, prepared.size("protobuf").fidelity) == (3, "exact")
    assert prepared.schema_text("protobuf") == text
    (note,) = prepared.read.notes
    assert "buf/validate/validate.proto" in note


def test_options_that_bear_on_the_bytes_stay():
    schema = read(PROTOBUF, {"order.proto": WITH_OPTIONS})
    document = {"ID": "a", "sizes": [1, 2], "state": "option", "blob": "ff00ff00ff00ff00"}

    (message,) = encode_exactly(PROTOBUF, schema, [document])

    assert message == bytes.fromhex("0a0161 10011002 1801 2208ff00ff00ff00ff00")
    assert "order_pb2.py" in protoc(schema, "python")


def test_a_file_of_options_may_be_imported_and_never_used():
    schema = read(PROTOBUF, {"m.proto": HEAD + 'import "gogoproto/gogo.proto"; message M {}'})
    assert schema.roots == ("M",)


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("acme.Money m = 1 [(rules).a = 1];", 3, 'needs "acme/money.proto", which is not'),
        ("Amount m = 1 [(rules).a = 1];", 3, 'defines "Amount" (m.proto, line 5)'),
        ("int32 m = 1;", 3, 'needs "acme/money.proto", which is not'),
        ("int32 m = 1 [(rules) = {\n a: 1\n}]", 8, 'Expected ";"'),
    ],
)
def test_a_missing_import_that_may_give_a_type_still_fails(body, line, words):
    imports = 'import "validate/validate.proto";\nimport "acme/money.proto";\n'
    with pytest.raises(InputError) as caught:
        read(PROTOBUF, {"m.proto": f"{HEAD}{imports}message M {{\n{body}\n}}"})
    assert (caught.value.file, caught.value.line) == ("m.proto", line)
    assert words in caught.value.detail
