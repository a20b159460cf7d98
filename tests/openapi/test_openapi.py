"""OpenAPI and JSON Schema as a run's schema."""

import io
import json
import zipfile
from datetime import date
from pathlib import Path

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.openapi.operations import Operation, is_spec
from payloadbench.formats.protobuf.writing import derive
from payloadbench.limits import Limits
from payloadbench.prepare.events import Job
from payloadbench.prepare.inputs import read_inputs
from payloadbench.prepare.schema_files import read_operations
from payloadbench.results import RunOptions
from payloadbench_cli.client.files import find_files, is_schema
from tests.support.prepared import USUAL_FORMATS, prepare_files, uploads

SHOP = {"shop.yaml": (Path(__file__).parent / "shop.yaml").read_text()}
ORDER = {
    "id": 7,
    "country": "NO",
    "note": None,
    "placedAt": "2024-03-05T10:00:00Z",
    "due": "2024-03-05",
    "trace": "123e4567-e89b-12d3-a456-426614174000",
    "stock": {"oslo": 3},
    "payment": {"kind": "Voucher", "code": "0123"},
    "parent": {"id": 6, "country": "SE", "payment": {"kind": "card", "code": 123}},
}
TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def read(schemas, *documents, **options):
    payloads = {"a.jsonl": "\n".join(map(json.dumps, documents))} if documents else {}
    return read_inputs(Job(uploads(payloads), uploads(schemas), RunOptions(**options)))


def with_x(schema, **more):
    return {"s.json": json.dumps({"type": "object", "properties": {"x": schema}, **more})}


def exact(prepared):
    return [found.size.format for found in prepared.encoded if found.size.fidelity == "exact"]


def test_every_format_is_derived_from_the_type_that_fits():
    prepared = prepare_files({"a.json": json.dumps(ORDER)}, SHOP)
    assert exact(prepared) == USUAL_FORMATS
    assert prepared.schemas["protobuf"].origin == "derived"
    for line in (
        "  int32 id = 1;",
        "  OrderCountry country = 2;",
        "  optional string note = 3;",
        "  google.protobuf.Timestamp placed_at = 4;",
        "  optional bytes trace = 6;",
        "  map<string, int32> stock = 7;",
        "    Voucher voucher = 2;",
        "  Order parent = 9;",
    ):
        assert line in prepared.schema_text("protobuf")
    assert b"0123" in prepared.of("protobuf").bundle.messages[0]
    assert prepared.read.notes == ["The JSON root type is taken to be Order."]


def test_operations_give_their_routes_and_the_names_of_their_bodies():
    assert read_operations(uploads(SHOP), Limits()) == [
        Operation("GET", "/v1/orders", None, "GET /orders"),
        Operation("POST", "/v1/orders", "POST /orders request", None),
        Operation("GET", "/v1/orders/{orderId}", None, "GET /orders/{orderId}"),
    ]
    assert read(SHOP, [ORDER] * 2).schemas["openapi"].model.root.name == "GET /orders"
    with pytest.raises(InputError, match="Order requires country"):
        prepare_files({"a.json": '{"id":1}'}, SHOP, message="get /orders/{orderId}")


def test_without_a_payload_examples_are_measured_or_else_filled_in():
    with pytest.raises(InputError, match="GET /orders, POST /orders request"):
        read(SHOP)
    inputs = read(SHOP, message="GET /orders/{orderId}")
    assert inputs.payloads[0].documents == [
        {"id": 1, "country": "NO"},
        {"id": 2, "country": "SE", "due": "2024-03-05"},
    ]
    assert "left out: 1" in inputs.notes[0]
    (made,) = read(SHOP, message="POST /orders request").payloads[0].documents
    assert made["coupon"] == "SPRING"
    assert date.fromisoformat(made["day"]).year > 2000
    assert exact(prepare_files({}, SHOP, message="GET /orders")) == USUAL_FORMATS


@pytest.mark.parametrize(
    ("schema", "value", "line", "note"),
    [
        (WHOLE, 1, "optional int64 x", None),
        (WHOLE | {"minimum": 0, "maximum": 99}, 1, "optional int32 x", None),
        ({"type": ["number", "null"], "format": "float"}, 1.5, "optional float x", None),
        ({"anyOf": [TEXT, {"type": "null"}]}, "a", "optional string x", None),
        ({"oneOf": [{"const": "a"}, {"const": "b"}]}, "b", '_B = 2;  // json_name: "b"', None),
        ({"type": ["string", "integer"]}, 1, "int64 integer_value", None),
        (TEXT | {"contentEncoding": "base64"}, "YQ==", "optional bytes x", None),
        ({"patternProperties": {"^a": WHOLE}}, {"a": 1}, "map<string, int64> x", None),
        ({"properties": {"a": TEXT}, "oneOf": [{"required": ["a"]}]}, {}, "string a = 1", None),
        ({"items": {"$ref": "#"}}, [{}], "repeated S x", None),
        ({}, [1], "JsonValue x", "dynamic JSON value"),
        ({"type": "object"}, {}, "map<string, JsonValue> x", "S.x.*"),
        ({"items": {"$ref": "#/properties/x"}}, [[]], "repeated JsonValue x", "dynamic"),
        ({"prefixItems": [TEXT, WHOLE]}, ["a", 1], "string string_value", "each position"),
        (TEXT | {"not": {"const": "a"}}, "b", "string x", "no equivalent"),
        ({"properties": {"a": TEXT}, "additionalProperties": TEXT}, {}, "string a", "no field"),
        (TEXT | {"format": "uuid"}, "u-1", "optional string x", "stay text"),
        (TEXT | {"format": "date-time"}, "2024-03-05T10:00:00+02:00", "string x", "stay text"),
    ],
)
def test_each_keyword_has_its_type_or_a_note(schema, value, line, note):
    inputs = read(with_x(schema), {"x": value})
    assert line in derive(inputs.schemas["openapi"].model).files["schema.proto"]
    assert note in "".join(inputs.notes) if note else not inputs.notes


@pytest.mark.parametrize("listed", [True, False])
def test_a_discriminator_picks_among_a_parent_s_heirs(listed):
    def ref(name):
        return {"$ref": f"#/$defs/{name}"}

    kinds = {f"K{n}": {"allOf": [ref("Pet"), {"properties": {"n": WHOLE}}]} for n in range(4)}
    pet = {"properties": {"kind": TEXT}, "discriminator": {"propertyName": "kind"}}
    pet |= {"oneOf": list(map(ref, kinds))} if listed else {}
    schemas = with_x(ref("Pet"), **{"$defs": {"Pet": pet, **kinds}})
    prepared = prepare_files({"a.json": '{"x":{"kind":"K3","n":5}}'}, schemas)
    assert prepared.of("protobuf").bundle.messages == [bytes.fromhex("0a06 2204 0801 1005")]
    assert exact(prepared) == USUAL_FORMATS


def test_references_reach_other_uploaded_files_also_in_a_zip():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("api/s.json", with_x({"$ref": "parts/a%20b.yaml#/Name"})["s.json"])
        packed.writestr("api/parts/a b.yaml", "\ufeffName:\r\n  type: boolean\r\n")
        packed.writestr("api/broken.json", "{")
    model = read({"api.zip": archive.getvalue()}, {"x": True}).schemas["openapi"].model
    assert model.record(model.root).fields[0].type.kind == "bool"


def chain(length, link):
    links = {f"a{n}": link({"$ref": f"#/$defs/a{n + 1}"}) for n in range(length)}
    return with_x({"$ref": "#/$defs/a0"}, **{"$defs": links | {f"a{length}": TEXT}})


def laughs(levels):
    lines = [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(levels)]
    return {"s.yaml": "\n".join(["openapi: 3.1.0", "a0: &a0 x", *lines])}


@pytest.mark.parametrize(
    ("schemas", "kind", "words"),
    [
        (with_x({"$ref": "https://example.invalid/a.json"}), InputError, "not among the uploaded"),
        (with_x({"$ref": "#/$defs/Gone"}), InputError, '"#/$defs/Gone", which s.json lacks'),
        (with_x({"$ref": "#/properties/x"}), LimitError, "in a circle"),
        (chain(70, lambda ref: ref), LimitError, "over 64 deep"),
        (chain(70, lambda ref: {"items": ref}), LimitError, "over 64 deep"),
        (chain(10, lambda ref: {"oneOf": [ref, ref]}), LimitError, "1,000 shapes"),
        (laughs(9), LimitError, "YAML aliases"),
        ({"s.yaml": "openapi: 3.1.0\na: &a [*a]"}, InputError, "inside its anchor"),
        ({"s.yaml": "openapi: 3.1.0\na: " + "[" * 999}, LimitError, "200 levels"),
        ({"s.yaml": "openapi: 3.1.0\na: b: c"}, InputError, "s.yaml, line 2"),
        ({"s.yaml": "openapi: 3.1.0\na:\n\tb: c"}, InputError, "line 3: it is indented with a tab"),
        ({"s.json": '{"openapi": "3.1.0", "paths": {}}'}, InputError, "holds no schema"),
    ],
)
def test_a_fault_or_a_limit_is_named(schemas, kind, words):
    with pytest.raises(kind) as raised:
        read(schemas, {"x": "a"})
    assert words in raised.value.detail


def test_the_command_line_tells_a_spec_from_a_payload(tmp_path):
    assert not is_spec(
        "a.json", b'{"$schema": "https://example.com/config", "a": {"openapi": "3.0"}}'
    )
    assert is_spec("a", b'{"a": 1, "$schema": "https://json-schema.org/draft/2020-12/schema"}')
    (tmp_path / "shop.yaml").write_text(SHOP["shop.yaml"])
    assert is_schema(tmp_path / "shop.yaml")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "far.yaml").write_text("Far: {type: string}")
    assert list(find_files(tmp_path, [], ["."]).schemas) == ["parts/far.yaml", "shop.yaml"]
