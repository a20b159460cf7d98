import pytest

from payloadbench.errors import InputError
from payloadbench.formats.protobuf import FORMATS
from payloadbench.formats.protobuf.bundled import bundled_files, bundled_text
from payloadbench.model.types import Scalar
from tests.support import awkward
from tests.support.schemas import encode_exactly, read

PROTOBUF = FORMATS[0]
HEAD = 'syntax = "proto3";\n'
ORDER = (
    HEAD + 'package shop;\nimport "acme/v1/money.proto";\nmessage Order { acme.v1.Money m = 1; }'
)
MONEY = HEAD + "package acme.v1;\nmessage Money { int32 cents = 1; }"
PROTO2 = """
package old;
message Item {
  required int32 id = 1 [default = 7];
  optional group Part = 2 { repeated sint32 sizes = 3 [packed = true]; }
  optional bytes raw = 4 [default = "\\000\\"", json_name = "blob"];
  oneof only { string one = 5; }
  extensions 100 to max;
}
"""
EXTENSION = """
package ext;
import "item.proto";
message Tag { optional string text = 1; }
extend old.Item { repeated Tag tags = 100; optional int32 id = 101; }
"""
EDITION = """
edition = "2023";
option features.field_presence = IMPLICIT;
message M {
  int32 a = 1;
  int32 b = 2 [features.field_presence = EXPLICIT];
  repeated int32 c = 3 [features.repeated_field_encoding = EXPANDED];
  M d = 4 [features.message_encoding = DELIMITED];
}
"""


@pytest.mark.parametrize(
    ("order", "money"),
    [
        ("shop/order.proto", "acme/v1/money.proto"),
        ("order.proto", "money.proto"),
        ("repo-main/proto/shop/order.proto", "repo-main/proto/acme/v1/money.proto"),
        ("modules/shop/order.proto", "modules/common/acme/v1/money.proto"),
        ("Mes schémas/Ma commande.PROTO", "Mes schémas/MONEY.PROTO"),
        ("--python_out=x.proto", "money (1).proto"),
        ("@order:1.proto", "C:\\protos\\money.proto"),
        ("../../order.proto", "/money.proto"),
    ],
)
def test_imports_resolve_whatever_became_of_the_folders(order, money):
    schema = read(PROTOBUF, {order: ORDER, money: MONEY})

    assert schema.roots == ("shop.Order", "acme.v1.Money")
    assert schema.files["acme/v1/money.proto"] == MONEY
    assert not any(path.startswith(("/", "..")) for path in schema.files)


def test_one_file_imported_by_two_paths_is_defined_once():
    refund = HEAD + 'import "money.proto";\nmessage Refund { acme.v1.Money m = 1; }'

    schema = read(PROTOBUF, {"order.proto": ORDER, "refund.proto": refund, "money.proto": MONEY})

    assert set(schema.roots[:2]) == {"shop.Order", "Refund"}
    assert read(PROTOBUF, schema.files).model.definitions == schema.model.definitions


def test_files_of_one_name_are_told_apart_by_package():
    other = HEAD + "package other;\nmessage Money { string text = 1; }"

    schema = read(PROTOBUF, {"order.proto": ORDER, "money.proto": other, "money-2.proto": MONEY})

    assert schema.files["acme/v1/money.proto"] == MONEY


def test_a_buf_workspace_sets_roots_and_excludes():
    files = {
        "ws/buf.yaml": "version: v2\nmodules:\n- path: a\n  excludes: [a/old]\n- path: b\n",
        "ws/a/shop/order.proto": ORDER,
        "ws/a/old/order.proto": "not even a schema",
        "ws/b/acme/v1/money.proto": MONEY,
    }

    assert set(read(PROTOBUF, files).files) == {"shop/order.proto", "acme/v1/money.proto"}


def test_bundled_files_may_be_uploaded_too_and_are_not_confused_with_namesakes():
    files = {
        "m.proto": HEAD + 'import "google/rpc/status.proto";\n'
        'import "google/api/annotations.proto";\nmessage M { google.rpc.Status s = 1; }',
        "status.proto": HEAD + "package mine;\nenum Status { OK = 0; }",
        "http.proto": bundled_text("google/api/http.proto"),
        "include/google/protobuf/any.proto": bundled_text("google/protobuf/any.proto"),
        "empty.proto": bundled_text("google/protobuf/empty.proto"),
    }

    schema = read(PROTOBUF, files)

    assert schema.roots == ("M",)
    assert {"mine.Status", "google.rpc.Status"} <= schema.model.definitions.keys()


def test_every_bundled_file_compiles():
    imports = "".join(f'import "{path}";\n' for path in bundled_files())

    schema = read(PROTOBUF, {"m.proto": imports + "message M {}"})

    assert list(schema.files) == ["m.proto"]
    assert "google.longrunning.Operation" in schema.model.definitions


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (ORDER, 3, "acme/v1/money.proto"),
        (HEAD + '\nimport "../secret.proto";', 3, "../secret.proto"),
        (HEAD + 'import "/tmp/secret.proto";', 2, "/tmp/secret.proto"),
        (HEAD + "message M {\n  Missing a = 1;\n}", 3, '"Missing" is not defined'),
        (HEAD + '// import "no.proto";\nmessage M {\n  int32 a = 1\n}', 5, 'Expected ";"'),
        (HEAD + "option (a) = {" + "a <" * 20_000, None, "100 deep"),
        (HEAD + "enum E { A = 0; }", None, "No message"),
    ],
    ids=["missing import", "parent", "absolute", "type", "syntax", "nesting", "no message"],
)
def test_errors_name_the_uploaded_file_and_line(text, line, words):
    with pytest.raises(InputError) as caught:
        read(PROTOBUF, {"my dir/Mine.PROTO": text})

    assert (caught.value.file, caught.value.line) == ("my dir/Mine.PROTO", line)
    assert words in caught.value.detail
    assert "my dir/Mine.PROTO" in caught.value.detail


def test_groups_and_extensions_from_a_file_that_the_root_does_not_import():
    schema = read(PROTOBUF, {"item.proto": PROTO2, "ext.proto": EXTENSION})
    document = {"id": 0, "part": {"sizes": [-1]}, "[ext.tags]": [{"text": "a"}], "[ext.id]": 2}

    assert schema.roots[0] == "old.Item"
    (message,) = encode_exactly(PROTOBUF, schema, [document])
    assert len(message) == 2 + 5 + 6 + 3
    assert message.startswith(bytes.fromhex("0800 131a010114"))


def test_proto2_fields_may_share_a_json_name():
    text = "message M { optional int32 foo_bar = 1; optional int32 fooBar = 2; }"

    messages = encode_exactly(
        PROTOBUF, read(PROTOBUF, {"m.proto": text}), [{"foo_bar": 1, "fooBar": 2}]
    )

    assert messages == [bytes.fromhex("0801 1002")]


def test_editions_features_decide_the_bytes():
    schema = read(PROTOBUF, {"m.proto": EDITION})

    messages = encode_exactly(PROTOBUF, schema, [{"a": 0, "b": 0, "c": [1, 2], "d": {}}])

    assert messages == [bytes.fromhex("1000 1801 1802 2324")]


def test_only_opentelemetry_ids_are_hex():
    body = "message Span { bytes trace_id = 1; bytes body = 2; }"
    files = {"a.proto": f"{HEAD}package opentelemetry.proto.v1;{body}", "b.proto": HEAD + body}

    definitions = read(PROTOBUF, files).model.definitions

    assert [field.type for field in definitions["opentelemetry.proto.v1.Span"].fields] == [
        Scalar("bytes", logical="hex"),
        Scalar("bytes"),
    ]
    assert definitions["Span"].fields[0].type == Scalar("bytes")


@pytest.mark.parametrize(
    "files",
    [
        {"item.proto": PROTO2, "ext.proto": EXTENSION},
        {"m.proto": EDITION},
        {"m.proto": awkward.PROTO},
    ],
)
def test_a_descriptor_set_gives_text_that_compiles_to_the_same(files):
    original = read(PROTOBUF, files)

    printed = PROTOBUF.language.read({"image.binpb": original.compiled})

    assert printed.files.keys() == files.keys()
    assert printed.compiled == original.compiled


def test_a_message_is_not_a_descriptor_set():
    with pytest.raises(InputError, match="upload it as the payload"):
        PROTOBUF.language.read({"order.pb": b"\x0a\x02\x08\x01"})
