"""Documents, and a schema, that are hard to say in another schema language."""

from hypothesis import strategies as st

DOCUMENTS = {
    "keys that collide": [{"user_id": 1, "userId": 2, "UserID": 3}],
    "keys that are no names": [{"User-Agent": "x", "3d": True, "名前": "y", "": 1, "[a]": 2}],
    "keys that could end a string": [{'"];\n//': 1, "\\": 2, "\0": 3, "*/": 4}],
    "keywords": [{"message": {"optional": 1}, "string": {"map": "x"}, "record": {"null": 2}}],
    "nulls in lists": [{"a": [1, None, 3], "b": [None], "c": [[1], None, []]}],
    "mixed types": [{"a": [1, "x", 2.5, True, None, [1], {"b": 1}]}],
    "zero and absent": [{"a": 0, "b": ""}, {}, {"a": -1, "b": None}],
    "maps": [{"stock": {"1001": 3, "1002": 0}}, {"stock": {"2417": 1}}],
    "wide integers": [{"a": 2**64 - 1, "b": -(2**63), "c": 2**70}],
    "bytes": [{"a": b"\x00\xff"}],
    "a root list": [[{"a": 1}, {"a": 2}]],
    "a root scalar": [1, None, "x"],
    "a tree": [{"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]}],
}

PROTO = """
syntax = "proto3";
package shop;
import "google/protobuf/any.proto";
import "google/protobuf/duration.proto";
import "google/protobuf/field_mask.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";

enum Colour { NONE = 0; RED = 5; }
message Note { string text = 1; }
message Order {
  google.protobuf.Timestamp placed_at = 1;
  google.protobuf.Duration wait = 2;
  google.protobuf.FieldMask mask = 3;
  google.protobuf.Struct extra = 4;
  google.protobuf.Int32Value count = 5;
  repeated google.protobuf.Any details = 6;
  map<int32, Note> notes = 7;
  map<bool, Colour> colours = 8;
  oneof payment { string card = 9; Note voucher = 10; }
  bytes token = 11;
  fixed64 serial = 12;
  optional sint32 offset = 13;
}
"""
PROTO_DOCUMENT = {
    "placedAt": "2024-05-17T09:30:00.500Z",
    "wait": "-1.500s",
    "mask": "placedAt,notes",
    "extra": {"a": [1.5, None, "x", {}, []], "fields": {"fields": True}},
    "count": 0,
    "details": [
        {"@type": "type.googleapis.com/shop.Note", "text": "hi"},
        {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "SOLD_OUT"},
    ],
    "notes": {"-1": {"text": "a"}, "2": {}},
    "colours": {"true": "RED"},
    "voucher": {},
    "token": "AP8=",
    "serial": "18446744073709551615",
    "offset": 0,
}

WITH_OPTIONS = """
syntax = "proto3";
package shop;
import "gogoproto/gogo.proto";
import "google/api/annotations.proto";
import 'nanopb.proto';
import "protoc-gen-openapiv2/options/annotations.proto";
import "acme/house_rules.proto";

option (gogoproto.goproto_getters_all) = false;
option (grpc.gateway.protoc_gen_openapiv2.options.openapiv2_swagger) = {
  info: { title: "a; b ] }"; version: "1" };  // ]
  schemes: [HTTP, HTTPS]
};
option java_multiple_files = true;

message Order {
  option (acme.table).name = "orders";
  string id = 1 [(nanopb).max_size = 8, json_name = "ID", (gogoproto.customname) = "ID"];
  repeated int32 sizes = 2 [(acme.rule) = { in: [1, 2], [acme.more]: 1 }, packed = false];
  oneof choice {
    option (acme.required) = true;
    State state = 3 [(acme.a) = -1.5, (acme.b) = "x" "y"];
  }
  bytes blob = 4 [(gogoproto.nullable) = false];  // json_form: "hex"
}
enum State {
  option (gogoproto.goproto_enum_prefix) = false;
  NONE = 0 [(acme.label) = "none"];
  STATE_OPTION = 1 [(acme.label) = "option (x) = 1;"];  // json_name: "option"
}
service Orders {
  rpc Get(Order) returns (Order) { option (google.api.http) = { get: "/v1/{id}" }; }
}
"""

# Each field hides a method of the Python library's messages.
HIDING_PROTO = """
message M {
  optional int32 ListFields = 1;
  optional M HasField = 2;
  repeated string SerializeToString = 3;
  oneof only { bool WhichOneof = 4; }
  optional int32 DESCRIPTOR = 5;
  optional int32 Extensions = 6;
  optional int32 SetInParent = 7;
  optional int32 CopyFrom = 8;
  optional int32 IsInitialized = 9;
  optional int32 HasExtension = 10;
  optional int32 SerializePartialToString = 11;
  extensions 15;
}
extend M { optional M more = 15; }
"""
HIDING_DOCUMENT = {
    "ListFields": 1,
    "HasField": {"DESCRIPTOR": 2},
    "SerializeToString": ["HasField:"],
    "WhichOneof": True,
    "Extensions": 3,
    "[more]": {},
}

_KEYS = st.sampled_from(["a", "b", "a_b", "aB", "value", "key", "items", "string", "1", ""])
ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**31), 2**31)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=10,
)
