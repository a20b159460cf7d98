"""From a capture to its parts, in this process."""

import base64
import gzip
import json

import msgpack
import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.prepare.events import Job
from payloadbench.results import RunOptions
from payloadbench.splitting.parts import split
from tests.support.captures import SECRET, call, har
from tests.support.prepared import prepare_files, uploads

ORDER = {"id": 7, "total": 12, "state": "paid"}
SHOP = """syntax = "proto3"; package shop;
message Ask { int32 id = 1; }
message Cart { int32 id = 1; }
message Order { int32 id = 1; int32 total = 2; string state = 3; }
service Carts { rpc Get(Ask) returns (Cart); }"""


def split_files(files, schemas=None, limits=None, **options):
    asked = RunOptions(**{"split": "endpoint", **options})
    *pieces, rest = split(Job(uploads(files), uploads(schemas), asked, limits or Limits()))
    assert SECRET not in repr([pieces, rest])
    return {piece.name: piece for piece in pieces}, rest


def split_calls(*calls, **options):
    return split_files({"app.har": har(*calls)}, **options)


def left_out(rest):
    return {(row.reason, row.route): row.calls for row in rest.left_out}


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/orders/17", "/orders/{id}"),
        ("/orders/17/", "/orders/{id}"),
        ("/v2/users/3f2b8c1e-9d4a-4f6b-8a7c-1e2d3c4b5a69/orders/4", "/v2/users/{id}/orders/{id}"),
        ("/doc/507f1f77bcf86cd799439011", "/doc/{id}"),
        ("/event/01ARZ3NDEKTSV4RRFFQ69G5FAV", "/event/{id}"),
        ("/charge/ch_NffrFeUfNV2HibQw", "/charge/{id}"),
        ("/products/SKU-7", "/products/{id}"),
        ("/user/ada%40example.com/keys", "/user/{id}/keys"),
        ("/reports/2024-05-01", "/reports/{id}"),
        ("/orders/17.json", "/orders/{id}.json"),
        ("/jobs/17:cancel", "/jobs/{id}:cancel"),
        (f"/cart;jsessionid={SECRET}", "/cart"),
        (f"https://ada:{SECRET}@api.shop.test/cart", "/cart"),
        ("/users/me", "/users/me"),
        ("/2/tweets", "/2/tweets"),
        ("/api/1.1/statuses/home_timeline", "/api/1.1/statuses/home_timeline"),
        ("/apis/v1beta1/oauth2/2fa", "/apis/v1beta1/oauth2/2fa"),
        ("/api/report12/getAllUserPreferences", "/api/report12/getAllUserPreferences"),
        ("/", "/"),
    ],
)
def test_ids_become_one_word(path, route):
    [piece] = split_calls(call(path, ORDER))[0].values()
    assert piece.part.route == route


def test_a_word_is_an_id_where_the_response_has_it_as_its_own():
    pieces, _ = split_calls(
        call("/users/ada", {"login": "ada"}),
        call("/users/bo", {"login": "bo"}),
        call("/users/me", {"login": "ada"}),
        call("/users/bo/repos", []),
        call("/api/orders", {"name": "orders"}),
    )
    assert {piece.part.route: piece.part.calls for piece in pieces.values()} == {
        "/users/{id}": 2,
        "/users/me": 1,
        "/users/{id}/repos": 1,
        "/api/orders": 1,
    }


def test_graphql_and_json_rpc_split_by_operation():
    def ask(sent, answer=None):
        return call("/q", answer or {"data": {"n": 1}}, method="POST", sent=sent)

    pieces, rest = split_calls(
        ask({"operationName": "Cart", "query": "query Other { a } query Cart { b }"}),
        ask({"query": "fragment F on U { id }\nquery Cart($id: ID) { cart }"}),
        ask({"query": "query Cart { cart }"}, {"data": None, "errors": [{"message": "no"}]}),
        ask({"query": "{ viewer { id } }"}),
        ask([{"query": "mutation Pay { pay }"}, {"operationName": "Cart"}], [{"data": {}}]),
        ask({"jsonrpc": "2.0", "method": "cart.add"}, {"result": 1}),
        ask({"query": "red shoes"}),
        call("/q?operationName=Feed&variables={}", {"data": {}}),
    )
    responses = [piece.part for piece in pieces.values() if piece.part.direction == "response"]
    assert {part.route: part.calls for part in responses} == {
        "/q#Cart": 2,
        "/q#viewer": 1,
        "/q#Cart+Pay": 1,
        "/q#cart.add": 1,
        "/q": 1,
        "/q#Feed": 1,
    }
    assert left_out(rest) == {("error", "/q#Cart"): 1}


def test_what_is_not_the_apis_data_is_listed():
    unsaved = call("/orders/4")
    unsaved["response"]["content"]["size"] = 900
    pieces, rest = split_calls(
        call("https://www.shop.test/", "<html>", media="text/html"),
        call("/orders/1", ORDER),
        call("/orders/2", {"error": "expired"}, status=401),
        call("/orders/3", '{"id": 3, "tot'),
        unsaved,
        call("/orders/5", ORDER, status=304),
        call("/orders", method="OPTIONS", status=204),
        call("/orders", method="POST", sent=ORDER, status=204),
        call("/app.js.map", {"version": 3, "sources": []}),
        call("/login", method="POST", sent=f"password={SECRET}", media="text/plain"),
        *(call(f"https://stats.test/{name}", ["x" * 500]) for name in "abc"),
    )
    assert {name: piece.part.calls for name, piece in pieces.items()} == {
        "GET /orders/{id} response": 1,
        "POST /orders request": 1,
    }
    assert left_out(rest) == {
        **{("host", f"/{name}"): 1 for name in "abc"},
        ("error", "/orders/{id}"): 1,
        ("unrecorded", "/orders/{id}"): 2,
        ("cached", "/orders/{id}"): 1,
        ("source-map", "/app.js.map"): 1,
        ("not-data", "/"): 1,
        ("not-data", "/login"): 1,
    }


def test_the_user_corrects_the_grouping():
    calls = [
        call(path, ORDER) for path in ("/tag/red", "/tag/blue", "/tag/all", "/top/100", "/ping")
    ]
    pieces, rest = split_calls(
        *calls,
        call("https://auth.shop.test:8443/keys", ORDER),
        routes=["/tag/{name}", "/tag/all", "/top/100", "/gone/{id}"],
        hosts=["*.shop.test"],
        skip=["GET /ping"],
    )
    assert {name: piece.part.calls for name, piece in pieces.items()} == {
        "GET /tag/{name} response": 2,
        "GET /tag/all response": 1,
        "GET /top/100 response": 1,
        "GET auth.shop.test:8443/keys response": 1,
    }
    assert left_out(rest) == {("skipped", "/ping"): 1}
    assert rest.notes == ["No call matches the route /gone/{id}."]
    with pytest.raises(InputError, match=r"hosts are api\.shop\.test"):
        split_calls(*calls, hosts=["typo.test"])


def test_a_part_has_the_compression_that_carried_most_of_it():
    large = {"text": "words " * 200}
    pieces, _ = split_calls(call("/a", ORDER), call("/a", large, coding="gzip"), call("/b", ORDER))
    a, b = pieces.values()
    assert (a.options.sent_with, b.options.sent_with) == ("gzip", "none")
    small, packed = a.content.split(b"\n")
    assert a.part.captured_bytes == len(small) + len(gzip.compress(packed, 6))


def frame(message, flag=0):
    return bytes([flag]) + len(message).to_bytes(4) + message


def test_grpc_splits_by_method_with_its_own_types():
    answer = [frame(b"\x08\x01"), frame(b"\x08\x02"), frame(f"x-key: {SECRET}".encode(), 0x80)]
    calls = [
        call(
            "/shop.Carts/Get",
            b"".join(map(base64.b64encode, answer)).decode(),
            method="POST",
            sent=base64.b64encode(frame(b"\x08\x05")).decode(),
            media="application/grpc-web-text",
        ),
        call("/orders/1", ORDER),
        call("/config", {"id": 1, "theme": "dark", "beta": True}),
    ]
    pieces, rest = split_calls(*calls, schemas={"shop.proto": SHOP})
    assert {name: (piece.described, piece.options.message) for name, piece in pieces.items()} == {
        "POST /shop.Carts/Get request": (True, "shop.Ask"),
        "POST /shop.Carts/Get response": (True, "shop.Cart"),
        "GET /orders/{id} response": (True, "shop.Order"),
        "GET /config response": (False, None),
    }
    assert "No uploaded type fits GET /config response" in rest.notes[0]
    cart = pieces["POST /shop.Carts/Get response"]
    prepared = prepare_files({cart.name: cart.content}, {"shop.proto": SHOP}, message="shop.Cart")
    assert prepared.of("protobuf").bundle.messages == [b"\x08\x01", b"\x08\x02"]
    assert left_out(split_calls(*calls)[1]) == {("schema", "/shop.Carts/Get"): 1}


def test_an_openapi_document_gives_routes_and_types():
    schema = {"type": "object", "properties": {"id": {"type": "integer"}}}
    answer = {"responses": {"200": {"content": {"application/json": {"schema": schema}}}}}
    paths = {"/tag/{name}": {"get": answer}, "/tag/all": {"get": answer}}
    spec = {"openapi": "3.0.3", "servers": [{"url": "https://shop.test/v1"}], "paths": paths}
    schemas = {"api.json": json.dumps(spec)}
    calls = [call(f"/v1/{path}", {"id": 1}) for path in ("tag/red", "tag/all", "tag/9", "else/9")]
    pieces, _ = split_calls(*calls, schemas=schemas)
    assert {p.part.route: (p.part.calls, p.options.message) for p in pieces.values()} == {
        "/v1/tag/{name}": (2, "GET /tag/{name}"),
        "/v1/tag/all": (1, "GET /tag/all"),
        "/v1/else/{id}": (1, None),
    }
    tag = pieces["GET /v1/tag/{name} response"]
    prepared = prepare_files({tag.name: tag.content}, schemas, message=tag.options.message)
    assert prepared.schemas["protobuf"].origin == "derived"


def test_messagepack_and_websocket_messages_are_parts():
    socket = call("wss://api.shop.test/live", status=101)
    socket["_webSocketMessages"] = [
        {"type": "send", "opcode": 1, "data": '{"join":1}'},
        *({"type": "receive", "opcode": 1, "data": f'42["tick",{n}]'} for n in (1, 2)),
    ]
    packed = call("/feed", msgpack.packb(ORDER), media="application/x-msgpack")
    pieces, _ = split_calls(socket, packed, packed)
    assert pieces["WS /live request"].content == b'{"join":1}'
    assert pieces["WS /live response"].content == b'["tick",1]\n["tick",2]'
    feed = pieces["GET /feed response.msgpack"]
    [info] = prepare_files({feed.name: feed.content}).read.payloads
    assert (info.format, info.messages) == ("msgpack", 2)


def test_files_split_and_a_projects_own_are_left_out():
    files = {
        "order.json": json.dumps(ORDER),
        "user.json.gz": gzip.compress(b'{"name": "Ada"}'),
        "shop/package.json": '{"name": "shop"}',
        "api.json": '{"openapi": "3.1.0", "paths": {}}',
    }
    pieces, rest = split_files(files, split="file")
    assert list(pieces) == ["order.json", "user.json.gz"]
    assert {row.route for row in rest.left_out} == {"shop/package.json", "api.json"}
    notes = " ".join(prepare_files(files).read.notes)
    assert "package.json was measured as a payload, but looks like a project's own file" in notes
    assert "api.json was measured as a payload, but looks like a spec" in notes


def test_too_many_endpoints_name_the_likely_id():
    calls = [call(f"/tag/{name}", ORDER) for name in ("red", "green", "blue")]
    with pytest.raises(LimitError, match=r"MAX_ENDPOINTS.*add the route /tag/\{id\}"):
        split_calls(*calls, limits=Limits(max_endpoints=2))
    assert len(split_calls(*calls, limits=Limits(max_endpoints=3))[0]) == 3


def test_an_unsplit_capture_of_several_endpoints_says_so():
    orders = [call("/orders/1", ORDER), call("/orders/2", ORDER)]
    assert "endpoints" not in " ".join(prepare_files({"a.har": har(*orders)}).read.notes)
    # An entry without its answer must not make the capture a plain document, headers and all.
    prepared = prepare_files({"a.har": har(*orders, call("/me", {}), {"request": {}})})
    assert "a.har has 2 endpoints" in " ".join(prepared.read.notes)
    assert SECRET not in repr(prepared)
