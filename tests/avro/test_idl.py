import io
import json
import zipfile

import pytest

from payloadbench.errors import InputError
from payloadbench.formats.avro import FORMATS
from payloadbench.formats.avro.nodes import root_schema
from payloadbench.limits import Limits
from payloadbench.prepare.schema_files import read_schemas
from payloadbench_cli.client.files import is_schema
from tests.support.prepared import prepare_files, uploads
from tests.support.schemas import read

AVRO = FORMATS[0]
SHOP = """
/** Orders. */
@namespace("shop") @version("1.0")
protocol Orders {
  import idl "../common/money.avdl";
  import schema "tag.avsc";
  enum State { OPEN, /** Paid. */ `error` } = OPEN;
  @namespace("ids") fixed Id(2);
  record Order {
    ids.Id id;
    State state = "OPEN";
    common.Money? total;
    string? @aliases(["memo"]) note = "none", `record` = null;
    array<Tag> tags = [];
    @logicalType("timestamp-micros") long at;
  }
  error Refused { string why; }
  Order find(string id, int tries = 3) throws Refused;
  void ping() oneway;
}
"""
FILES = {
    "shop/orders.avdl": SHOP,
    "common/money.avdl": "namespace common; schema Money; record Money { decimal(6, 2) amount; }",
    "shop/tag.avsc": '{"type": "enum", "name": "shop.Tag", "symbols": ["A", "B"]}',
}


def test_a_zipped_protocol_and_its_imports_give_avro_s_bytes():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, text in FILES.items():
            files.writestr(name, "\ufeff" + text.replace("\n", "\r\n"))
    order = {"id": "ab", "state": "error", "total": {"amount": 19.99}, "note": "x", "tags": ["B"]}
    payload = json.dumps(order | {"at": "1970-01-01T00:00:00.000003Z"})

    prepared = prepare_files({"order.json": payload}, {"schemas.zip": archive.getvalue()})

    avro = prepared.of("avro")
    assert avro.size.fidelity == "exact"
    assert list(avro.bundle.messages) == [bytes.fromhex("6162 02 020407cf 000278 00 020200 06")]
    assert prepared.schemas["avro"].files == FILES


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("date a", {"type": {"type": "int", "logicalType": "date"}}),
        ("time_ms a", {"type": {"type": "int", "logicalType": "time-millis"}}),
        ("timestamp_ms a", {"type": {"type": "long", "logicalType": "timestamp-millis"}}),
        ("uuid? a", {"type": ["null", {"type": "string", "logicalType": "uuid"}]}),
        ("decimal(9) a", {"type": {"type": "bytes", "logicalType": "decimal", "precision": 9}}),
        ('long @logicalType("timestamp-millis") a', {"type": "long"}),
        ('@java-class("x.Y") string a', {"type": "string"}),
        ("int? a = 0", {"type": ["int", "null"], "default": 0}),
        ("union { null, M } a = null", {"type": ["null", "M"], "default": None}),
        ("long a = -0x1FL", {"type": "long", "default": -31}),
        ("int a = 010", {"type": "int", "default": 8}),
        ("double a = 1.5e1d", {"type": "double", "default": 15.0}),
        (r'string a = "\"\101\n\ud83d\ude00//"', {"type": "string", "default": '"A\n😀//'}),
        (
            'map<boolean> a = {"k": true}',
            {"type": {"type": "map", "values": "boolean"}, "default": {"k": True}},
        ),
    ],
)
def test_a_field_means_what_its_json_does(field, expected):
    schema = read(AVRO, {"m.avdl": f"protocol P {{ record M {{ {field}; }} }}"})
    assert root_schema(schema)["fields"] == [{"name": "a"} | expected]


def test_schema_declares_the_root():
    types = "record A { int x; } record B { A a; }"
    named = read(AVRO, {"m.avdl": f"namespace n; schema A; {types}"})
    assert (named.declared_root, named.roots) == ("n.A", ("n.A", "n.B"))
    listed = read(AVRO, {"m.avdl": f"schema array<A>; {types}"})
    assert root_schema(listed)["items"]["name"] == "A"
    assert root_schema(read(AVRO, {"m.avdl": "schema int;"})) == "int"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("record M {\n int a\n}", 3, """expected ";" or ",", but found '}'"""),
        ("record M {\n int a;\n Money b;\n}", 3, 'the type "Money" is not defined'),
        ("record M {\n int a;\n int a;\n}", 3, 'two fields called "a"'),
        ("\nschema Order;", 2, 'the type "Order" is not defined'),
        ('protocol P {\n import idl "money.avdl";\n}', 2, 'needs "money.avdl"'),
        ("protocol P {\n record M {\n", 2, "found the end of the file"),
        ("record M {\n /* int a; }", 2, "found an open comment"),
        ("schema " + "array<" * 50_000, None, "nest too deeply"),
    ],
    ids=range(8),
)
def test_errors_name_the_file_and_line(text, line, words):
    with pytest.raises(InputError) as caught:
        read(AVRO, {"m.avdl": text})
    assert caught.value.line == line
    assert words in caught.value.detail
    assert "m.avdl" in caught.value.detail


def test_idl_is_known_by_its_suffix_or_its_content(tmp_path):
    text = '@namespace("n") protocol P { record M { int a; } }'
    schemas, _ = read_schemas(uploads({"pasted": text}), Limits())
    assert schemas["avro"].files == {"pasted.avdl": text}
    (tmp_path / "m.avdl").write_text(text)
    assert is_schema(tmp_path)
