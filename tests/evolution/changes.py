"""Changes of schemas, each with what it does to old readers and to new ones."""

# ruff: noqa: E501  # A row reads best on one line.

import json
from typing import NamedTuple

from payloadbench.formats.registry import LANGUAGES
from payloadbench.prepare.root_type import named_root, rooted

FINE, LOSES, MISREADS, FAILS = "fine", "loses", "misreads", "fails"


class Change(NamedTuple):
    language: str
    name: str
    before: str
    after: str
    old: str
    new: str
    # Where the language's own checker answers otherwise: the docs' words for the difference.
    differs: str | None = None

    @property
    def id(self):
        return f"{self.language}: {self.name}"


def schema(language, text):
    found = LANGUAGES[language].read({f"m{LANGUAGES[language].suffixes[0]}": text.encode()})
    root = named_root(found, "M")
    return rooted(found, root) if root else found


def proto(fields, rest="", syntax="proto3"):
    return f'syntax = "{syntax}"; package p; message M {{ {fields} }} {rest}'


def proto2(fields, rest=""):
    return proto(fields, rest, "proto2")


def proto_enum(values, make=proto, label=""):
    return make(f"{label} State state = 1;", f"enum State {{ {values} }}")


def typed(type_):
    return proto(f"{type_} a = 1;", "message N { string s = 1; } enum E { X = 0; Y = 1; }")


_STATES = "NEW = 0; PAID = 1; REFUNDED = 2;"
_TWO = "string a = 1; string b = 2;"
_ENTRIES = proto("repeated P a = 1;", "message P { string key = 1; int32 value = 2; }")

# fmt: off
_PROTOBUF = [
    ("add a field", proto("string a = 1;"), proto(_TWO), FINE, FINE),
    ("rename a field", proto(_TWO), proto("string a = 1; string c = 2;"), FINE, FINE),
    ("reorder the declarations", proto(_TWO), proto("string b = 2; string a = 1;"), FINE, FINE),
    ("remove and reserve", proto(_TWO), proto("string a = 1; reserved 2;"), FINE, FINE),
    ("remove without reserving", proto(_TWO), proto("string a = 1;"), FINE, LOSES),
    ("renumber", proto(_TWO), proto("string a = 1; string b = 3;"), LOSES, LOSES),
    ("renumber and reserve", proto(_TWO), proto("string a = 1; string b = 3; reserved 2;"), LOSES, LOSES, "keeps its name and moves"),
    ("swap two numbers", proto(_TWO), proto("string a = 2; string b = 1;"), MISREADS, MISREADS, "keeps its name and moves"),
    ("reuse a number", proto(_TWO), proto("string a = 1; int32 c = 2;"), LOSES, LOSES),
    ("int32 to sint32", typed("int32"), typed("sint32"), MISREADS, MISREADS),
    ("int32 to fixed32", typed("int32"), typed("fixed32"), LOSES, LOSES),
    ("int32 to int64", typed("int32"), typed("int64"), MISREADS, FINE, "width or sign"),
    ("int32 to uint32", typed("int32"), typed("uint32"), MISREADS, MISREADS, "width or sign"),
    ("int32 to bool", typed("int32"), typed("bool"), FINE, MISREADS, "width or sign"),
    ("float to double", typed("float"), typed("double"), LOSES, LOSES),
    ("string to bytes", typed("string"), typed("bytes"), FAILS, FINE, "`string` becomes `bytes`"),
    ("bytes to string", typed("bytes"), typed("string"), FINE, FAILS),
    ("string to a message", typed("string"), typed("N"), MISREADS, FAILS),
    ("an enum to int32", typed("E"), typed("int32"), FINE, FINE, "enum becomes `int32`"),
    ("one to repeated", typed("string"), typed("repeated string"), LOSES, FINE),
    ("one number to packed", typed("int32"), typed("repeated int32"), LOSES, FINE),
    ("add presence", typed("int32"), typed("optional int32"), FINE, FINE),
    ("stop packing", typed("repeated int32"), typed("repeated int32").replace("a = 1", "a = 1 [packed = false]"), FINE, FINE),
    ("a map's key to sint32", typed("map<int32, string>"), typed("map<sint32, string>"), MISREADS, MISREADS),
    ("a map's value to fixed32", typed("map<string, int32>"), typed("map<string, fixed32>"), LOSES, LOSES),
    ("entries to a map", _ENTRIES, typed("map<string, int32>") + "message P { string key = 1; int32 value = 2; }", FINE, LOSES),
    ("rename a message", proto("N n = 1;", "message N { int32 x = 1; }"), proto("O n = 1;", "message O { int32 x = 1; }"), FINE, FINE, "type is renamed"),
    ("change a nested field", proto("repeated N n = 1;", "message N { int32 x = 1; }"), proto("repeated N n = 1;", "message N { sint32 x = 1; }"), MISREADS, MISREADS),
    ("add an enum value", proto_enum(_STATES), proto_enum(f"{_STATES} LOST = 3;"), FINE, FINE),
    ("rename an enum value", proto_enum(_STATES), proto_enum(_STATES.replace("PAID", "SETTLED")), FINE, FINE),
    ("swap enum values", proto_enum(_STATES), proto_enum("NEW = 0; REFUNDED = 1; PAID = 2;"), MISREADS, MISREADS, "keeps its name and moves"),
    ("remove an enum value", proto_enum(_STATES), proto_enum("NEW = 0; PAID = 1;"), FINE, LOSES),
    ("reserve an enum value", proto_enum(_STATES), proto_enum("NEW = 0; PAID = 1; reserved 2;"), FINE, FINE),
    ("add to a closed enum", proto_enum(_STATES, proto2, "repeated"), proto_enum(f"{_STATES} LOST = 3;", proto2, "repeated"), FINE, FINE),
    ("add to a required enum", proto_enum(_STATES, proto2, "required"), proto_enum(f"{_STATES} LOST = 3;", proto2, "required"), FAILS, FINE, "`required` enum"),
    ("add a branch", proto("oneof o { string a = 1; }"), proto(f"oneof o {{ {_TWO} }}"), FINE, FINE),
    ("put two in a oneof", proto(_TWO), proto(f"oneof o {{ {_TWO} }}"), FINE, LOSES),
    ("put one in a oneof", proto(_TWO), proto("string a = 1; oneof o { string b = 2; }"), FINE, FINE, "into a new `oneof`"),
    ("add a required field", proto2("optional int32 a = 1;"), proto2("optional int32 a = 1; required int32 b = 2;"), FINE, FAILS),
    ("required to optional", proto2("required int32 a = 1;"), proto2("optional int32 a = 1;"), FAILS, FINE),
    ("change a default", proto2("optional int32 a = 1 [default = 5];"), proto2("optional int32 a = 1 [default = 7];"), MISREADS, MISREADS),
    ("a group to a message", proto2("optional group G = 1 { optional int32 x = 1; }"), proto2("optional G g = 1; message G { optional int32 x = 1; }"), LOSES, LOSES),
]
# fmt: on


def field(name, type_, **more):
    return {"name": name, "type": type_, **more}


def record(*fields, name="M", **more):
    return {"type": "record", "name": name, "fields": list(fields), **more}


def holding(type_):
    return record(field("a", type_))


def symbols(names, **more):
    return holding({"type": "enum", "name": "State", "symbols": names.split(), **more})


def logical(type_, name, **more):
    return holding({"type": type_, "logicalType": name, **more})


_A, _B = field("a", "string"), field("b", "int", default=0)
_N, _O = record(_A, name="N"), record(_A, name="O")
_EVENTS = [record(_A, name="v1.Event"), record(field("n", "int"), name="v2.Event")]

# fmt: off
_AVRO = [
    ("add a field with a default", record(_A), record(_A, _B), FINE, FINE),
    ("add a field without one", record(_A), record(_A, field("b", "int")), FINE, FAILS),
    ("add a field whose null comes last", record(_A), record(_A, field("b", ["double", "null"], default=None)), FINE, FINE),
    ("add a nullable field without a default", record(_A), record(_A, field("b", ["null", "int"])), FINE, FAILS),
    ("remove a field with a default", record(_A, _B), record(_A), FINE, FINE),
    ("remove a field without one", record(_A, _B), record(_B), FAILS, FINE),
    ("reorder the fields", record(_A, _B), record(_B, _A), FINE, FINE),
    ("change a default", record(_B), record(_B | {"default": 5}), FINE, FINE),
    ("rename a field", record(_A), record(field("c", "string")), FAILS, FAILS),
    ("rename a field with an alias", record(_A), record(field("c", "string", aliases=["a"])), FAILS, FINE),
    ("rename a field that has a default", record(_B), record(_B | {"name": "c"}), LOSES, LOSES, "renamed in place"),
    ("rename a record", holding(_N), holding(_O), FAILS, FAILS),
    ("rename a record with an alias", holding(_N), holding(_O | {"aliases": ["N"]}), FAILS, FINE),
    ("rename the root", record(_A), record(_A, name="Other"), FAILS, FAILS),
    ("move to a namespace", record(_A), record(_A, namespace="shop"), FINE, FINE),
    ("int to long", holding("int"), holding("long"), FAILS, FINE),
    ("int to double", holding("int"), holding("double"), FAILS, FINE),
    ("long to double", holding("long"), holding("double"), FAILS, MISREADS, "too few digits"),
    ("int to string", holding("int"), holding("string"), FAILS, FAILS),
    ("string to bytes", holding("string"), holding("bytes"), FAILS, FINE, "`string` becomes `bytes`"),
    ("allow null", holding("string"), holding(["null", "string"]), FAILS, FINE),
    ("add a branch", holding(["null", "int"]), holding(["null", "int", _N]), FAILS, FINE),
    ("reorder the branches", holding(["double", "long", "string", "bytes"]), holding(["bytes", "string", "long", "double"]), FINE, FINE),
    ("add a field beside namesakes", holding(_EVENTS), record(field("a", _EVENTS), _B), FINE, FINE),
    ("change a record in a union", holding([_N, _O]), holding([_N, record(_A, field("b", "int"), name="O")]), FINE, FAILS),
    ("add a symbol", symbols("NEW PAID"), symbols("NEW PAID LOST"), FAILS, FINE),
    ("add a symbol with a default", symbols("NEW PAID", default="NEW"), symbols("NEW LOST PAID", default="NEW"), FINE, FINE),
    ("swap symbols", symbols("NEW PAID"), symbols("PAID NEW"), FINE, FINE),
    ("resize a fixed", holding({"type": "fixed", "name": "F", "size": 4}), holding({"type": "fixed", "name": "F", "size": 8}), FAILS, FAILS),
    ("widen an array's items", holding({"type": "array", "items": "int"}), holding({"type": "array", "items": "long"}), FAILS, FINE),
    ("an array to a map", holding({"type": "array", "items": "int"}), holding({"type": "map", "values": "int"}), FAILS, FAILS),
    ("millis to micros", logical("long", "timestamp-millis"), logical("long", "timestamp-micros"), MISREADS, MISREADS, "unit or scale"),
    ("change a decimal's scale", logical("bytes", "decimal", precision=12, scale=2), logical("bytes", "decimal", precision=12, scale=3), MISREADS, MISREADS, "unit or scale"),
    ("name a long's unit", holding("long"), logical("long", "timestamp-millis"), FINE, FINE),
]
# fmt: on


def struct(fields, rest="", kind="struct"):
    return f"{rest} {kind} M {{ {fields} }}"


def thrift_enum(values):
    return struct("1: State state", f"enum State {{ {values} }}")


_PAIR = "1: string a, 2: string b"

# fmt: off
_THRIFT = [
    ("add a field", struct("1: string a"), struct(_PAIR), FINE, FINE),
    ("remove a field", struct(_PAIR), struct("1: string a"), FINE, FINE),
    ("rename a field", struct(_PAIR), struct("1: string a, 2: string c"), FINE, FINE),
    ("change a default", struct("1: i32 a = 1"), struct("1: i32 a = 2"), FINE, FINE),
    ("add a required field", struct("1: string a"), struct("1: string a, 2: required i32 b"), FINE, FAILS),
    ("remove a required field", struct("1: string a, 2: required i32 b"), struct("1: string a"), FAILS, FINE),
    ("optional to required", struct("1: optional i32 a"), struct("1: required i32 a"), FINE, FAILS),
    ("renumber", struct(_PAIR), struct("1: string a, 3: string b"), LOSES, LOSES),
    ("swap two ids", struct(_PAIR), struct("2: string a, 1: string b"), MISREADS, MISREADS),
    ("i32 to i64", struct("1: i32 a"), struct("1: i64 a"), LOSES, LOSES),
    ("a list to a set", struct("1: list<i32> a"), struct("1: set<i32> a"), LOSES, LOSES),
    ("a list's items", struct("1: list<i32> a"), struct("1: list<string> a"), FAILS, FAILS),
    ("string to binary", struct("1: string a"), struct("1: binary a"), FAILS, FINE),
    ("use a typedef", struct("1: i64 a"), struct("1: Id a", "typedef i64 Id"), FINE, FINE),
    ("rename a struct", struct("1: map<double, N> a", "struct N { 1: i32 x }"), struct("1: map<double, O> a", "struct O { 1: i32 x }"), FINE, FINE),
    ("append an enum value", thrift_enum("NEW, PAID"), thrift_enum("NEW, PAID, LOST"), FINE, FINE),
    ("insert an enum value", thrift_enum("NEW, PAID"), thrift_enum("NEW, LOST, PAID"), MISREADS, MISREADS),
    ("remove an enum value", thrift_enum("NEW, PAID"), thrift_enum("NEW"), FINE, LOSES),
    ("a struct to a union", struct(_PAIR), struct(_PAIR, kind="union"), FINE, FAILS),
]
# fmt: on


def table(fields, rest=""):
    return f"{rest} table M {{ {fields} }} root_type M;"


def union(branches):
    return table("u: U;", f"table A {{ x: int; }} table B {{ x: int; }} union U {{ {branches} }}")


def fbs_enum(values, type_="byte"):
    return table("state: State;", f"enum State: {type_} {{ {values} }}")


def points(fields):
    return table("p: [P];", f"struct P {{ {fields} }}")


def nesting(fields):
    return table('n: [ubyte] (nested_flatbuffer: "N");', f"table N {{ {fields} }}")


_AB = "a: int; b: int;"

# fmt: off
_FLATBUFFERS = [
    ("append a field", table("a: int;"), table(_AB), FINE, FINE),
    ("insert a field", table("b: int;"), table(_AB), MISREADS, MISREADS),
    ("reorder with ids", table(_AB), table("b: int (id: 1); a: int (id: 0);"), FINE, FINE),
    ("rename a field", table(_AB), table("a: int; c: int;"), FINE, FINE),
    ("deprecate a field", table(_AB), table("a: int (deprecated); b: int;"), FINE, FINE),
    ("remove the first field", table(_AB), table("b: int;"), MISREADS, MISREADS),
    ("remove the last field", table(_AB), table("a: int;"), FINE, LOSES),
    ("change a default", table("a: int = 1;"), table("a: int = 2;"), MISREADS, MISREADS),
    ("make a scalar optional", table("a: int;"), table("a: int = null;"), MISREADS, MISREADS),
    ("int to uint", table("a: int;"), table("a: uint;"), MISREADS, MISREADS),
    ("ubyte to ushort", table("a: ubyte;"), table("a: ushort;"), MISREADS, MISREADS),
    ("int to string", table("a: int;"), table("a: string;"), MISREADS, FAILS),
    ("require a field", table("a: string;"), table("a: string (required);"), FINE, FAILS),
    ("append an enum value", fbs_enum("NEW, PAID"), fbs_enum("NEW, PAID, LOST"), FINE, FINE),
    ("swap enum values", fbs_enum("NEW, PAID, LOST"), fbs_enum("NEW, LOST, PAID"), MISREADS, MISREADS),
    ("append a branch", union("A"), union("A, B"), FINE, FINE),
    ("swap branches", union("A, B"), union("B, A"), MISREADS, MISREADS),
    ("remove a branch", union("A, B"), union("A"), FINE, LOSES),
    ("grow a struct", points("x: int;"), points("x: int; y: int;"), MISREADS, MISREADS),
    ("reorder a struct", points("x: int; y: int;"), points("y: int; x: int;"), MISREADS, MISREADS),
    ("change a nested buffer", nesting(_AB), nesting("b: int; a: int;"), MISREADS, MISREADS),
    ("add a file identifier", table(_AB), table(_AB) + 'file_identifier "SHOP";', FINE, FAILS),
]
# fmt: on


def capnp(fields, rest=""):
    return f"struct M {{ {fields} }} {rest}"


def capnp_enum(*names):
    members = " ".join(f"{name} @{number};" for number, name in enumerate(names))
    return capnp("state @0 :State;", f"enum State {{ {members} }}")


def lines(fields):
    return capnp("a @0 :List(Line);", f"struct Line {{ {fields} }}")


_A, _TWO = "a @0 :Int32;", "a @0 :Int32; b @1 :Int32;"
_EITHER = "a @0 :Int32; b @1 :Text;"
_UNIONS = "u :union { no @0 :Void; a @1 :Text; } v :union { no @2 :Void; yes @3 :Void; }"

# fmt: off
_CAPNPROTO = [
    ("append fields", capnp(_A), capnp(_TWO + "c @2 :Text; d @3 :Float64 = 2;"), FINE, FINE),
    ("append to a list's struct", lines(_A), lines(_A + "b @1 :Int64; c @2 :Text;"), FINE, FINE),
    ("reorder the source", capnp(_TWO), capnp("b @1 :Int32; a @0 :Int32;"), FINE, FINE),
    ("rename a field", capnp(_TWO), capnp("a @0 :Int32; c @1 :Int32;"), FINE, FINE),
    ("swap ordinals", capnp(_TWO), capnp("a @1 :Int32; b @0 :Int32;"), MISREADS, MISREADS),
    ("swap ordinals of a number and a pointer", capnp(_EITHER), capnp("a @1 :Int32; b @0 :Text;"), FINE, FINE),
    ("insert a field", capnp("b @0 :Int32;"), capnp(_TWO), MISREADS, MISREADS),
    ("remove the last field", capnp(_TWO), capnp(_A), FINE, LOSES),
    ("change a default", capnp("a @0 :Int32 = 1;"), capnp("a @0 :Int32 = 2;"), MISREADS, MISREADS),
    ("change a text's default", capnp('a @0 :Text = "x";'), capnp('a @0 :Text = "y";'), MISREADS, MISREADS),
    ("Int32 to Int64", capnp(_A), capnp("a @0 :Int64;"), MISREADS, MISREADS),
    ("UInt16 to UInt32, with room", capnp("a @0 :UInt16;"), capnp("a @0 :UInt32;"), MISREADS, FINE),
    ("widen a field before another", capnp("a @0 :UInt32; b @1 :UInt32;"), capnp("a @0 :UInt64; b @1 :UInt32;"), MISREADS, MISREADS),
    ("Text to Data", capnp("a @0 :Text;"), capnp("a @0 :Data;"), FAILS, MISREADS),
    ("Text to a struct", capnp("a @0 :Text;"), capnp("a @0 :M;"), FAILS, FAILS),
    ("append an enum value", capnp_enum("new", "paid"), capnp_enum("new", "paid", "lost"), FINE, FINE),
    ("swap enum values", capnp_enum("new", "paid", "lost"), capnp_enum("new", "lost", "paid"), MISREADS, MISREADS),
    ("append to a union", capnp(f"union {{ {_EITHER} }}"), capnp(f"union {{ {_EITHER} c @2 :Int32; }}"), FINE, FINE),
    ("append beside two unions", capnp(_UNIONS), capnp(_UNIONS + "c @4 :Bool;"), FINE, FINE),
    ("remove from a union", capnp(f"union {{ {_EITHER} c @2 :Void; }}"), capnp(f"union {{ {_EITHER} }}"), FINE, LOSES),
    ("move fields into a group", capnp(_EITHER), capnp(f"g :group {{ {_EITHER} }}"), FINE, FINE),
    ("a union's member to a group", capnp(f"union {{ {_EITHER} }}"), capnp("union { a @0 :Int32; g :group { b @1 :Text; c @2 :Bool; } }"), FINE, FINE),
    ("move a field into a new union", capnp(_A), capnp(f"union {{ {_TWO} }}"), MISREADS, FINE),
    ("move two fields into a union", capnp(_EITHER), capnp(f"union {{ {_EITHER} }}"), FINE, LOSES),
    ("a list's numbers to structs", capnp("a @0 :List(Int32);"), lines(_EITHER), FINE, FINE),
    ("a list's texts to structs", capnp("a @0 :List(Text);"), lines("a @0 :Text; b @1 :Bool;"), FINE, FINE),
    ("a list's numbers to structs of another", capnp("a @0 :List(Int32);"), lines("a @0 :Float32;"), FINE, MISREADS),
    ("a list's bits to structs", capnp("a @0 :List(Bool);"), lines("a @0 :Bool;"), FAILS, FAILS),
    ("make a struct generic", capnp("a @0 :Box;", "struct Box { v @0 :Text; }"), capnp("a @0 :Box(Text);", "struct Box(T) { v @0 :T; }"), FINE, FINE),
]
# fmt: on

CHANGES = [
    *(Change("protobuf", *row) for row in _PROTOBUF),
    *(Change("avro", name, json.dumps(a), json.dumps(b), *rest) for name, a, b, *rest in _AVRO),
    *(Change("thrift", *row) for row in _THRIFT),
    *(Change("flatbuffers", *row) for row in _FLATBUFFERS),
    *(Change("capnproto", *row) for row in _CAPNPROTO),
]
